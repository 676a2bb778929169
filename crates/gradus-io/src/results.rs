//! Our own table of grades, read back.

use std::collections::HashSet;
use std::path::Path;

use gradus_core::{Class, SubmissionId};

use crate::cells;
use crate::problem::{Findings, Problem, listed, quoted};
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
    "flags",
    "evidence",
    "reasons",
];
const GRADES: Schema<10> = Schema {
    columns: [
        ASSIGNMENT,
        SUBMISSION,
        GRADE,
        &["low"],
        &["high"],
        &["authors"],
        &["out_of"],
        &["letter"],
        &["flags"],
        &["source"],
    ],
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

impl Published {
    /// With its interval.
    pub fn new(grade: f64, low: f64, high: f64) -> Self {
        Self { grade, interval: Some((low, high)) }
    }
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
    /// An essay with a flag, which the teacher has not graded.
    pub is_flagged: bool,
}

/// The rows that have a grade.
pub(crate) fn read(path: &Path, findings: &mut Findings) -> Vec<Given> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    GRADES.read_file(
        path,
        &[],
        findings,
        |row, [assignment, submission, grade, low, high, authors, out_of, letter, flags, source], _| {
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
            let is_flagged = !flags.is_empty() && source != "teacher";
            all.push(Given { row, assignment, submission, authors, published, out_of, letter, is_flagged });
            Ok(())
        },
    );
    all
}

/// The grades that students have seen, matched to a class.
pub(crate) fn published(path: &Path, class: &Class, findings: &mut Findings) -> Vec<(SubmissionId, Published)> {
    let (roster, mut all, mut strays) = (class.roster(), Vec::new(), Vec::new());
    let only =
        roster.assignments().next().filter(|_| roster.assignments().len() == 1).map(|id| roster.assignment_name(id));
    for given in read(path, findings) {
        let assignment =
            only.filter(|only| given.assignment.is_empty() || only.is_empty()).unwrap_or(&given.assignment);
        match roster.submission(assignment, &given.submission) {
            Some(id) if roster.scales(id).teacher.contains(given.published.grade) => all.push((id, given.published)),
            Some(id) => {
                let message = format!(
                    "grade {} is outside {}: give the scale that it was published on",
                    given.published.grade,
                    roster.scales(id).teacher
                );
                findings.errors.push(Problem::new(path, given.row, message));
            }
            None => strays.push(given.submission),
        }
    }
    all.sort_by_key(|(id, _)| *id);
    if all.windows(2).any(|pair| pair[0].0 == pair[1].0) || (all.is_empty() && !strays.is_empty()) {
        findings.errors.push(Problem::new(
            path,
            None,
            "its assignments and submissions do not match this class's: give the grades that were published for it",
        ));
    } else if !strays.is_empty() {
        findings.warn(
            path,
            format_args!(
                "these are not in the class, so their published grades are not in the result: {}",
                listed(strays)
            ),
        );
    }
    all
}
