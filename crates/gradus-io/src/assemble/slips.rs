//! Things that are valid, but more often a slip than meant.

use std::collections::{HashMap, HashSet};

use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::{Assignment, Id, Review, Submission};
use gradus_core::{Diagnostic, Records};

use crate::cells::{folded, names_teacher};
use crate::findings::Findings;
use crate::rows::{Role, Rows};

/// On a scale that goes this high, marks that never pass 1 are likely shares.
const MIN_TOP_FOR_SHARES: f64 = 10.0;
/// Where one submission in this many has another's very reviews, the work is likely of groups. Chosen by hand.
const COPIES_ONE_IN: usize = 3;

/// The warning for grades of the teacher's whose submission nothing else has. `more` counts those after the first.
pub(super) fn stray_grade(submission: &str, more: usize) -> Diagnostic {
    let others = if more > 0 { format!(" ({more} more are like it)") } else { String::new() };
    let warning = Diagnostic::warning(Kind::Identity, format!("{} is in no table of reviews", quoted(submission)));
    warning.with_advice(format!("check its spelling{others}"))
}

/// The rows are sorted by submission.
pub(super) fn in_rows(rows: &Rows, findings: &mut Findings) {
    let has_reviews = rows.rows.iter().any(|row| row.role != Role::TeachersTable);
    let submissions = rows.rows.chunk_by(|a, b| a.work() == b.work());
    let mut strays = submissions.filter(|work| has_reviews && work.iter().all(|row| row.role == Role::TeachersTable));
    if let Some([row, ..]) = strays.next() {
        findings.add(rows.about(row, stray_grade(rows.name(row.submission), strays.count())));
    }

    if let Some(row) = rows.rows.iter().find(|row| row.role == Role::Peer && names_teacher(rows.name(row.grader))) {
        let warning = Diagnostic::warning(Kind::Identity, "this grader counts as a student")
            .with_advice("for the teacher's grades, add a `role` column")
            .with_remedy(Remedy::GiveTeachersGrades);
        findings.add(rows.about(row, warning));
    }

    let mut spellings: HashMap<String, &Id> = HashMap::with_capacity(rows.names.len());
    if let Some((first, second)) = rows.ids().find_map(|name| Some((spellings.insert(folded(name), name)?, name))) {
        let warning =
            Diagnostic::warning(Kind::Identity, format!("{} and {} count as two ids", quoted(first), quoted(second)));
        findings.add(warning.with_advice("if they are one, spell them alike"));
    }
}

pub(super) fn in_records(records: &Records, findings: &mut Findings) {
    for (name, assignment) in &records.assignments {
        assignment.doubt_teachers_scale(name).into_iter().for_each(|doubt| findings.add(doubt));
    }
    warn_of_shares(records, findings);
    warn_of_copies(records, findings);
}

fn warn_of_shares(records: &Records, findings: &mut Findings) {
    let mut has_fraction = false;
    for assignment in records.assignments.values() {
        let is_wide = assignment.scales.is_some_and(|scales| scales.peer.max() >= MIN_TOP_FOR_SHARES);
        for grade in
            assignment.submissions.values().flat_map(|submission| &submission.reviews).filter_map(|review| review.grade)
        {
            if grade > 1.0 || !is_wide {
                return;
            }
            has_fraction |= grade.fract() != 0.0;
        }
    }
    if has_fraction {
        let message = "no review is above 1, so if a spreadsheet shows them as percentages, their scale is 0..1";
        findings.add(Diagnostic::warning(Kind::Scale, message).with_remedy(Remedy::GiveScale));
    }
}

/// A platform copies a group's review to each member.
fn warn_of_copies(records: &Records, findings: &mut Findings) {
    let mut labels = Vec::new();
    for (name, assignment) in &records.assignments {
        let label = |id: &Id| if records.assignments.len() == 1 { id.to_string() } else { format!("{name}/{id}") };
        labels.extend(copies(assignment).map(label));
    }
    let submissions: usize = records.assignments.values().map(|assignment| assignment.submissions.len()).sum();
    if labels.len() >= 2 && COPIES_ONE_IN * labels.len() >= submissions {
        let message =
            format!("{} have the very reviews of other work, as the members of a group would", listed(labels));
        findings.add(Diagnostic::warning(Kind::Group, message).with_remedy(Remedy::GiveGroups));
    }
}

/// The submissions with two or more reviews that are exactly those of an earlier one.
fn copies(assignment: &Assignment) -> impl Iterator<Item = &Id> {
    let mut seen = HashSet::new();
    let copied = assignment.submissions.iter().filter(move |(id, submission)| {
        let marks = peer_marks(id, submission);
        marks.len() >= 2 && !seen.insert(marks)
    });
    copied.map(|(id, _)| id)
}

fn peer_marks<'a>(id: &Id, submission: &'a Submission) -> Vec<(&'a str, u64)> {
    let by_peers = submission.reviews.iter().filter(|review| !submission.is_self_review(id, review));
    by_peers.filter_map(|review: &Review| Some((&*review.grader, review.grade?.to_bits()))).collect()
}
