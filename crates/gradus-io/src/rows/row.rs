//! One grade, in the small form in which a million of them are sorted.

use gradus_core::{Scale, Scales};

use crate::cells::Number;

/// An index into the names of [`Rows`](super::Rows).
pub(crate) type Name = u32;
/// The index of the empty name.
pub(crate) const NO_NAME: Name = 0;

/// Who gave a grade. Among the teacher's, a later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Peer,
    /// An author of the work.
    Author,
    /// A teacher's row among the reviews.
    Teacher,
    /// A teacher's correction of a platform's grade.
    Override,
    /// A row of the teacher's own table.
    TeachersTable,
}

impl Role {
    pub fn is_teachers(self) -> bool {
        self >= Self::Teacher
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// An index into the files of [`Rows`](super::Rows).
    pub file: u32,
    /// 0 in a format that has no rows.
    pub row: u32,
    pub assignment: Name,
    pub submission: Name,
    /// Empty for the teacher, since a submission has one grade of the staff's whoever gave it.
    pub grader: Name,
    /// The grader as the file names them, the teacher too.
    pub given_by: Name,
    /// One id, or several between semicolons.
    pub author: Name,
    /// An index into the points and comments of [`Rows`](super::Rows). 0 is for none.
    pub details: u32,
    pub role: Role,
    pub grade: Option<Number>,
    /// Seconds since 1970.
    pub time: Option<i64>,
    /// Tells which of two rows is later where `time` is unknown: the time under both orders of day and month, or the
    /// entry's sequence twice.
    pub order: [i64; 2],
}

impl Row {
    /// The one of its assignment's scales that its grade is on.
    pub fn scale(&self, scales: Scales) -> Scale {
        if self.role.is_teachers() { scales.teacher } else { scales.peer }
    }

    pub fn work(&self) -> (Name, Name) {
        (self.assignment, self.submission)
    }
}
