//! Our own table of grades, read back.

use std::collections::HashSet;
use std::path::Path;

use crate::cells;
use crate::problem::{Findings, quoted};
use crate::schema::{ASSIGNMENT, GRADE, SUBMISSION, Schema};

/// What gradus writes beside a grade, in a table that may come back as input.
pub(crate) const OUR_COLUMNS: &[&str] = &[
    "low",
    "high",
    "source",
    "reviews",
    "peer_mean",
    "self",
    "authors",
    "out_of",
    "letter",
    "would_be",
    "reason",
    "assistant",
];
const GRADES: Schema<8> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, GRADE, &["low"], &["high"], &["authors"], &["out_of"], &["letter"]],
    required: &["submission", "grade"],
    tolerated: OUR_COLUMNS,
};

/// A grade that a student has seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Published {
    /// On the teacher's scale.
    pub grade: f64,
    /// The interval that it had, if the table gives one.
    pub interval: Option<(f64, f64)>,
}

pub(crate) struct Given {
    pub row: u32,
    pub assignment: String,
    pub submission: String,
    /// The submission's own id, unless the table names a group's members.
    pub authors: Vec<String>,
    pub published: Published,
    pub out_of: Option<f64>,
    pub letter: String,
}

/// The rows that have a grade.
pub(crate) fn read(path: &Path, findings: &mut Findings) -> Vec<Given> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    GRADES.read_file(
        path,
        &[],
        findings,
        |row, [assignment, submission, grade, low, high, authors, out_of, letter], _| {
            let Some(grade) = cells::number(grade)? else { return Ok(()) };
            let (assignment, submission) = (cells::id(assignment)?.into_owned(), cells::id(submission)?.into_owned());
            if submission.is_empty() || !seen.insert((assignment.clone(), submission.clone())) {
                return Err(format!(
                    "the submission {} is empty or has two grades: keep one row for each",
                    quoted(&submission)
                ));
            }
            let authors = if authors.is_empty() {
                vec![submission.clone()]
            } else {
                cells::ids(cells::unguarded(authors)).collect()
            };
            let published = Published { grade: grade.value, interval: cells::value(low).zip(cells::value(high)) };
            let (out_of, letter) = (cells::value(out_of), cells::unguarded(letter).to_owned());
            all.push(Given { row, assignment, submission, authors, published, out_of, letter });
            Ok(())
        },
    );
    all
}
