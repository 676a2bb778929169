//! The tables of one assignment that is graded from its text.

use gradus_core::records::ScoredExample;
use gradus_grade::{AssignmentResult, Queued, Source, SubmissionRef};
use gradus_io::{Cell, Table};

/// The name under which the scorer reviews.
const SCORER: &str = "essay-scorer";
const GRADE_COLUMNS: [&str; 9] =
    ["id", "grade", "low", "high", "flags", "source", "evidence", "reasons", "participants"];

/// `id,grade,low,high,flags,source,evidence,reasons,participants`: a row for each submission.
pub fn grades(assignment: &AssignmentResult) -> Table<'_> {
    Table::new(GRADE_COLUMNS, assignment.iter().map(submission_row))
}

/// The table of [`grades`], followed by the scored examples, which may be students of the class too.
pub fn grades_with_examples(assignment: &AssignmentResult) -> Table<'_> {
    let examples = examples_apart(assignment).map(example_row);
    Table::new(GRADE_COLUMNS, assignment.iter().map(submission_row).chain(examples))
}

/// `id,reason,grade`: the first `count` of the queue, to fill in and give back as scored essays.
pub fn queue<'a>(assignment: &'a AssignmentResult, count: usize) -> Table<'a> {
    let row = |entry: Queued<'a>| [(*entry.work.submission.id).into(), Cell::Text(entry.reason), Cell::Empty];
    Table::new(["id", "reason", "grade"], assignment.queue().take(count).map(row))
}

/// `assignment,submission,grader,grade,role`: the scorer as one more grader, and the teacher's grades, under `name`.
///
/// A scored essay has the grade that the scorer gave without seeing the teacher's, so its bias is learned fairly.
/// An essay with a flag has no review.
pub fn reviews<'a>(assignment: &'a AssignmentResult, name: &'a str) -> Table<'a> {
    let held_out_grade = |id: &str| {
        let index = assignment.held_out.binary_search_by(|case| (*case.id).cmp(id)).ok()?;
        Some(assignment.held_out[index].predicted)
    };
    let mut rows = Vec::new();
    let mut add_essay = |id: &'a str, scorers_grade: Option<f64>, teachers_grade: Option<f64>| {
        rows.push([name.into(), id.into(), SCORER.into(), scorers_grade.into(), "peer".into()]);
        if let Some(grade) = teachers_grade {
            rows.push([name.into(), id.into(), "teacher".into(), grade.into(), "teacher".into()]);
        }
    };
    for work in assignment.iter() {
        let id = &work.submission.id;
        let teachers_grade = work.record().staff_grade.as_ref().map(|staff| staff.grade);
        let suggested = work.suggestion().and_then(|suggestion| suggestion.grade);
        let scorers_grade = teachers_grade.and_then(|_| held_out_grade(id)).or(suggested);
        add_essay(id, scorers_grade.filter(|_| work.submission.flags.is_empty()), teachers_grade);
    }
    for example in examples_apart(assignment) {
        add_essay(&example.id, held_out_grade(&example.id), Some(example.grade));
    }
    Table::new(["assignment", "submission", "grader", "grade", "role"], rows)
}

/// The scored examples that share an id with no submission.
pub(crate) fn examples_apart(assignment: &AssignmentResult) -> impl Iterator<Item = &ScoredExample> {
    assignment.record().examples.iter().filter(|example| assignment.submission(&example.id).is_none())
}

fn submission_row(work: SubmissionRef<'_>) -> [Cell<'_>; 9] {
    let submission = work.submission;
    let evidence: Vec<&str> = submission.flags.iter().map(|flag| flag.evidence.as_str()).collect();
    let reasons = work.suggestion().map(|suggestion| suggestion.reasons.join("; "));
    [
        (*submission.id).into(),
        submission.given.map(|grade| grade.value).into(),
        submission.given.map(|grade| grade.interval.0).into(),
        submission.given.map(|grade| grade.interval.1).into(),
        submission.flag_names().join(";").into(),
        submission.source_name().into(),
        evidence.join("; ").into(),
        reasons.unwrap_or_default().into(),
        work.work().map(|work| work.participants.join(";")).into(),
    ]
}

fn example_row(example: &ScoredExample) -> [Cell<'_>; 9] {
    let grade = || Cell::from(example.grade);
    [
        (*example.id).into(),
        grade(),
        grade(),
        grade(),
        "".into(),
        Source::Teacher.name().into(),
        "".into(),
        "".into(),
        Cell::Empty,
    ]
}
