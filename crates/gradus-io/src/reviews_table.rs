//! Records as the plain table of reviews.

use gradus_core::records::{Id, Points, Submission};
use gradus_core::{Class, Records, SubmissionId};

use crate::output::{Cell, Table};

const COLUMNS: [&str; 11] = [
    "assignment",
    "submission",
    "grader",
    "grade",
    "role",
    "author",
    "time",
    "criteria",
    "comment",
    "submission_name",
    "grader_name",
];

/// What a student's review and a grade of the staff's have in common.
struct Given<'a> {
    grader: &'a str,
    grade: f64,
    role: &'static str,
    time: Option<i64>,
    points: &'a [Points],
    comment: Option<&'a str>,
}

/// The staff's grade, and then the reviews that count.
fn grades_of<'a>(id: &'a Id, submission: &'a Submission) -> impl Iterator<Item = Given<'a>> {
    let staff_grade = submission.staff_grade.as_ref().map(|staff| Given {
        grader: staff.grader.as_deref().unwrap_or("teacher"),
        grade: staff.grade,
        role: "teacher",
        time: staff.time,
        points: &staff.points,
        comment: staff.comment.as_deref(),
    });
    let reviews = submission.reviews.iter().filter_map(|review| {
        Some(Given {
            grader: &review.grader,
            grade: review.grade?,
            role: if submission.is_self_review(id, review) { "self" } else { "peer" },
            time: review.time,
            points: &review.points,
            comment: review.comment.as_deref(),
        })
    });
    staff_grade.into_iter().chain(reviews)
}

/// `assignment,submission,grader,grade`: the reviews that a model sees, in the order of the class.
pub fn class_table(class: &Class) -> Table<'_> {
    let roster = class.roster();
    let rows = class.reviews().iter().map(|review| {
        let (assignment, submission) = roster.submission_name(review.submission);
        [assignment.into(), submission.into(), roster.grader_name(review.grader).into(), review.grade.into()]
    });
    Table::new(["assignment", "submission", "grader", "grade"], rows)
}

/// `assignment,submission,grade`: the teacher's table, for the first `count` submissions of a class.
pub fn teacher_table(class: &Class, count: usize, grade_of: impl Fn(SubmissionId) -> f64) -> Table<'_> {
    let roster = class.roster();
    let rows = roster.submissions().take(count).map(|id| {
        let (assignment, submission) = roster.submission_name(id);
        [assignment.into(), submission.into(), grade_of(id).into()]
    });
    Table::new(["assignment", "submission", "grade"], rows)
}

/// `assignment,submission,grader,grade,role,author,time,criteria,comment,submission_name,grader_name`: a row for each
/// grade that counts.
pub fn reviews_table(records: &Records) -> Table<'_> {
    let name_of = |id: &str| Cell::from(records.people.get(id).and_then(|person| person.name.as_deref()));
    let mut rows = Vec::new();
    for (name, assignment) in &records.assignments {
        for (id, submission) in &assignment.submissions {
            let authors = (!submission.authors.is_empty()).then(|| submission.authors.join(";"));
            for given in grades_of(id, submission) {
                let time = given.time.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
                rows.push([
                    name.as_str().into(),
                    (&**id).into(),
                    given.grader.into(),
                    given.grade.into(),
                    given.role.into(),
                    authors.clone().into(),
                    time.map(|time| time.to_string()).into(),
                    Some(Points::summary(given.points)).filter(|summary| !summary.is_empty()).into(),
                    given.comment.into(),
                    name_of(id),
                    name_of(given.grader),
                ]);
            }
        }
    }
    Table::new(COLUMNS, rows)
}
