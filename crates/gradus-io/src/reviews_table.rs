//! Records as the plain table of reviews.

use gradus_core::Records;
use gradus_core::records::Points;

use crate::output::{Cell, Table};

const COLUMNS: [&str; 9] =
    ["assignment", "submission", "grader", "grade", "role", "author", "time", "criteria", "comment"];

/// What a student's review and a grade of the staff's have in common.
struct Given<'a> {
    grader: &'a str,
    grade: f64,
    role: &'static str,
    time: Option<i64>,
    points: &'a [Points],
    comment: Option<&'a str>,
}

/// `assignment,submission,grader,grade,role,author,time,criteria,comment`: a row for each grade that counts.
pub fn reviews_table(records: &Records) -> Table<'static> {
    let mut rows = Vec::new();
    for (name, assignment) in &records.assignments {
        for (id, submission) in &assignment.submissions {
            let authors = (!submission.authors.is_empty()).then(|| submission.authors.join(";"));
            let mut add = |given: Given<'_>| {
                let time = given.time.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
                let row: [Cell<'static>; 9] = [
                    name.clone().into(),
                    id.to_string().into(),
                    given.grader.to_owned().into(),
                    given.grade.into(),
                    given.role.into(),
                    authors.clone().into(),
                    time.map(|time| time.to_string()).into(),
                    Some(Points::summary(given.points)).filter(|summary| !summary.is_empty()).into(),
                    given.comment.map(str::to_owned).into(),
                ];
                rows.push(row);
            };
            if let Some(staff) = &submission.staff_grade {
                let grader = staff.grader.as_deref().unwrap_or("teacher");
                add(Given {
                    grader,
                    grade: staff.grade,
                    role: "teacher",
                    time: staff.time,
                    points: &staff.points,
                    comment: staff.comment.as_deref(),
                });
            }
            for review in &submission.reviews {
                let Some(grade) = review.grade else { continue };
                let role = if submission.is_self_review(id, review) { "self" } else { "peer" };
                add(Given {
                    grader: &review.grader,
                    grade,
                    role,
                    time: review.time,
                    points: &review.points,
                    comment: review.comment.as_deref(),
                });
            }
        }
    }
    Table::new(COLUMNS, rows)
}
