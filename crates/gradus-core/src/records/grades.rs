//! The grades that no model changes: the staff's, and those that students have seen.

use std::sync::Arc;

use super::person::Id;
use super::review::Points;
use crate::diagnostic::Place;

/// A grade of the teacher's or an assistant's. It is final: no model changes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StaffGrade {
    /// On the teacher's scale.
    pub grade: f64,
    /// Who gave it, if the file says.
    pub grader: Option<Id>,
    /// By criterion, in the file's order.
    pub points: Box<[Points]>,
    /// What the grader wrote about the whole.
    pub comment: Option<Arc<str>>,
    /// Seconds since 1970, if known.
    pub time: Option<i64>,
    /// Where it was read. Nothing for a grade that was typed.
    pub place: Option<Place>,
    /// Set on a grade that is not about the work's quality alone, as after an appeal. No model learns from it.
    pub exception: Option<Exception>,
    /// The grade as its marker gave it, if it has been moved to another marker's standard.
    pub unmoderated: Option<f64>,
    /// What others of the staff gave the same work. They show how markers differ, and change no grade.
    pub second_marks: Vec<SecondMark>,
}

/// A mark by one of the staff of work that another has graded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SecondMark {
    /// Who gave it.
    pub marker: Id,
    /// On the teacher's scale.
    pub grade: f64,
}

impl SecondMark {
    /// A marker's second mark.
    pub fn new(marker: impl Into<Id>, grade: f64) -> Self {
        Self { marker: marker.into(), grade }
    }
}

/// What models are told of a submission whose grade is an exception.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exception {
    /// The staff's ordinary grade that it replaced. Models go on learning from that, so that no other grade moves.
    pub replaced: Option<f64>,
}

impl Exception {
    /// An exception in place of an ordinary grade, or of none.
    pub fn replacing(replaced: Option<f64>) -> Self {
        Self { replaced }
    }
}

impl StaffGrade {
    /// The [`marker`](Self::marker) of a grade that names nobody.
    pub const TEACHER: &str = "teacher";

    /// Who gave it.
    pub fn marker(&self) -> &str {
        self.grader.as_deref().unwrap_or(Self::TEACHER)
    }

    /// The grade as its marker gave it.
    pub fn as_given(&self) -> f64 {
        self.unmoderated.unwrap_or(self.grade)
    }

    /// A grade of which nothing else is known.
    pub fn new(grade: f64) -> Self {
        Self {
            grade,
            grader: None,
            points: Box::default(),
            comment: None,
            time: None,
            place: None,
            exception: None,
            unmoderated: None,
            second_marks: Vec::new(),
        }
    }

    /// The grade that models learn from: this one, unless it is an exception.
    pub fn teaching_grade(&self) -> Option<f64> {
        self.exception.map_or(Some(self.grade), |exception| exception.replaced)
    }
}

/// A grade that its student has seen. No model learns from it, or moves it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PublishedGrade {
    /// On the teacher's scale.
    pub grade: f64,
    /// The 90% interval that it had, if that is known.
    pub interval: Option<(f64, f64)>,
    /// The text that explained it to the student, if that was kept.
    pub explanation: Option<Arc<str>>,
    /// The grade before its adjustments, if it had any. The interval is that one's.
    pub before: Option<f64>,
    /// Whether it is a zero for work that had no grade. It then says nothing of the work, and stands only with the zero.
    pub is_bare_zero: bool,
    /// The marker's own grade, if the published one was moderated from it.
    pub unmoderated: Option<f64>,
}

impl PublishedGrade {
    /// A published grade whose explanation was not kept.
    pub fn new(grade: f64, interval: Option<(f64, f64)>) -> Self {
        Self { grade, interval, explanation: None, before: None, is_bare_zero: false, unmoderated: None }
    }
}
