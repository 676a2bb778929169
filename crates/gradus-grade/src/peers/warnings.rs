//! What the teacher must know about a peer-reviewed assignment, whatever the model.

use std::collections::BTreeMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::rounding::{hundredths, two_decimals};

use crate::assignment::{AssignmentResult, SubmissionRef};

/// A warning names this many parts of a class, or grades that may be slips, and counts the rest.
const MAX_NAMED: usize = 8;

/// `parts` has the part of each submission of the whole class.
pub(crate) fn about_assignment(assignment: &AssignmentResult, parts: &[Option<usize>]) -> Vec<Diagnostic> {
    let all = [
        slips(assignment),
        unreviewed(assignment),
        ungraded_parts(assignment, parts),
        all_the_same(assignment),
        struck(assignment),
    ];
    all.into_iter().flatten().collect()
}

/// The first few, between semicolons, and how many more there are.
fn first_few(items: &[String]) -> String {
    let named = items[..items.len().min(MAX_NAMED)].join("; ");
    match items.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named}; and {more} more"),
    }
}

fn slips(assignment: &AssignmentResult) -> Option<Diagnostic> {
    let describe = |work: SubmissionRef<'_>| {
        let grade = hundredths(work.submission.fresh.filter(|_| work.submission.is_teachers())?.value);
        let expected = work.expected_if_slip()?;
        Some(format!("{} has {grade}, and would have {}", quoted(work.submission.name_or_id()), two_decimals(expected)))
    };
    let slips: Vec<String> = assignment.iter().filter_map(describe).collect();
    let subject = match slips.len() {
        0 => return None,
        1 => "a grade of yours is far from what the reviews suggest, and may be a slip",
        _ => "some grades of yours are far from what the reviews suggest, and may be slips",
    };
    Some(Diagnostic::warning(Kind::Slip, format!("{subject} ({})", first_few(&slips))).with_remedy(Remedy::CheckGrade))
}

fn unreviewed(assignment: &AssignmentResult) -> Option<Diagnostic> {
    let mut ungraded =
        assignment.submissions.iter().filter(|submission| submission.fresh.is_none() && submission.is_open());
    let first = ungraded.next()?.name_or_id();
    let others = match ungraded.count() {
        0 => String::new(),
        more => format!(" or {more} more"),
    };
    let message = format!("there is no peer review of {first}{others}, and so no grade");
    Some(Diagnostic::warning(Kind::NoGrade, message).with_remedy(Remedy::GradeNext))
}

/// It goes once the teacher has graded work in every part.
fn ungraded_parts(assignment: &AssignmentResult, parts: &[Option<usize>]) -> Option<Diagnostic> {
    let mut members: BTreeMap<usize, Vec<SubmissionRef<'_>>> = BTreeMap::new();
    for work in assignment.iter() {
        if let Some(part) = work.class_id().and_then(|id| parts[id.index()]) {
            members.entry(part).or_default().push(work);
        }
    }
    let ungraded = members.values().filter(|works| works.iter().all(|work| !work.submission.is_teachers()));
    let ungraded: Vec<String> =
        ungraded.map(|works| listed(works.iter().map(|work| work.submission.name_or_id()))).collect();
    if members.len() < 2 || ungraded.is_empty() {
        return None;
    }
    let message = format!(
        "the class falls into {} parts with no grader in common, so a kind part cannot be told from a strong one",
        members.len()
    );
    let which = if ungraded.len() == 1 { "this part" } else { "each of these parts" };
    Some(
        Diagnostic::warning(Kind::Model, message)
            .with_advice(format!("grade some work in {which} ({})", first_few(&ungraded))),
    )
}

fn all_the_same(assignment: &AssignmentResult) -> Option<Diagnostic> {
    let mut marks = assignment.iter().flat_map(SubmissionRef::peer_grades);
    let first = marks.next()?;
    let are_same = marks.next()? == first && marks.all(|mark| mark == first);
    let message = "every review gives the same mark, so the peers tell no submission from another";
    are_same.then(|| Diagnostic::warning(Kind::Model, message))
}

fn struck(assignment: &AssignmentResult) -> Option<Diagnostic> {
    let count: usize = assignment.record().submissions.values().map(|submission| submission.struck_reviews.len()).sum();
    (count > 0).then(|| {
        Diagnostic::note(Kind::NoGrade, format!("you have struck out {count} of the reviews, and those do not count"))
    })
}
