//! One grade as a format hands it over.

use gradus_core::Scale;
use gradus_core::diagnostic::quoted;
use gradus_core::records::{Criterion, Points};

use super::row::Role;
use crate::cells::{Number, one_line};

/// A grade, or the reason why a row has none.
pub(crate) type Grade = Result<Number, String>;

pub(crate) fn no_grade() -> String {
    "it has no grade".to_owned()
}

/// One grade as a format has it. What the format lacks is empty.
pub(crate) struct Entry<'a> {
    /// 0 in a format that has no rows.
    pub row: u32,
    pub assignment: &'a str,
    pub submission: &'a str,
    pub grader: &'a str,
    pub author: &'a str,
    pub role: Role,
    pub grade: Grade,
    pub time: &'a str,
    /// Which of two is later, where no time says so.
    pub sequence: i64,
    pub points: Vec<Points>,
    /// As plain text.
    pub comment: &'a str,
}

impl<'a> Entry<'a> {
    /// A peer's review.
    pub fn new(row: u32, submission: &'a str, grader: &'a str, grade: Grade) -> Self {
        Self {
            row,
            assignment: "",
            submission,
            grader,
            author: "",
            role: Role::Peer,
            grade,
            time: "",
            sequence: 0,
            points: Vec::new(),
            comment: "",
        }
    }

    /// Adds the points of the criteria whose sum is the grade. A student's review with a blank one is then no grade.
    pub fn with_summed_points(mut self, points: impl IntoIterator<Item = Points>) -> Self {
        self.points.extend(points);
        let blank = self.points.iter().find(|points| points.points.is_none());
        if let Some(blank) = blank.filter(|_| !self.role.is_teachers() && self.grade.is_ok()) {
            self.grade = Err(format!("{} was left blank, so the total is too low", quoted(&blank.criterion)));
        }
        self
    }
}

/// The points on one criterion, with what was written about it, which may be empty.
pub(crate) fn points_on(criterion: &str, points: Option<f64>, comment: &str) -> Points {
    let mut points = Points::new(one_line(criterion), points);
    points.comment = Some(comment.trim()).filter(|comment| !comment.is_empty()).map(Into::into);
    points
}

/// A criterion with points from 0 to `top`, if that is known.
pub(crate) fn criterion_out_of(name: &str, top: Option<f64>) -> Criterion {
    let mut criterion = Criterion::new(one_line(name));
    criterion.scale = top.and_then(|top| Scale::new(0.0, top).ok());
    criterion
}
