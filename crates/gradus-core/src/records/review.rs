//! A student's review, and the points by criterion that it or a grade of the staff's gives.

use std::sync::Arc;

use super::person::Id;
use crate::diagnostic::Place;

/// The points that one review or grade gives on one criterion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Points {
    /// The criterion's name, as in the assignment's rubric.
    pub criterion: Arc<str>,
    /// Nothing where the criterion was left blank, or is given only in words.
    pub points: Option<f64>,
    /// What the grader wrote or chose for this criterion.
    pub comment: Option<Arc<str>>,
}

impl Points {
    /// Points on a criterion, with no comment.
    pub fn new(criterion: impl Into<Arc<str>>, points: Option<f64>) -> Self {
        Self { criterion: criterion.into(), points, comment: None }
    }

    /// A list of points on one line, as in `Content: 8; Style: 6`. Blank criteria are left out.
    pub fn summary(all: &[Self]) -> String {
        let mut parts = Vec::new();
        for Self { criterion, points, comment } in all {
            match (points, comment) {
                (Some(points), _) => parts.push(format!("{criterion}: {points}")),
                // A summary that could not be split into criteria is kept whole, under no name.
                (None, Some(summary)) if criterion.is_empty() => parts.push(summary.to_string()),
                (None, _) => {}
            }
        }
        parts.join("; ")
    }

    /// The inverse of [`summary`](Self::summary), for tables that have such a line in a column. A line in any other
    /// form is kept whole, so that its summary is the same line again.
    pub fn from_summary(summary: &str) -> Vec<Self> {
        if summary.is_empty() {
            return Vec::new();
        }
        let parse_part = |part: &str| {
            let (criterion, points) = part.rsplit_once(": ")?;
            let points = points.parse::<f64>().ok().filter(|points| points.is_finite())?;
            Some(Self::new(criterion, Some(points)))
        };
        let parsed: Option<Vec<Self>> = summary.split("; ").map(parse_part).collect();
        match parsed {
            Some(parsed) if Self::summary(&parsed) == summary => parsed,
            _ => vec![Self { criterion: "".into(), points: None, comment: Some(summary.into()) }],
        }
    }
}

/// A student's review of a submission.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// Who gave it.
    pub grader: Id,
    /// On the peers' scale. Nothing for a review that is blank, struck out or only allocated: it does not count.
    pub grade: Option<f64>,
    /// Whether the file calls it a self-review. One by an author of the submission is a self-review in any case.
    pub is_self_review: bool,
    /// By criterion, in the file's order.
    pub points: Box<[Points]>,
    /// What the grader wrote about the whole.
    pub comment: Option<Arc<str>>,
    /// Seconds since 1970, if known.
    pub time: Option<i64>,
    /// Where it was read.
    pub place: Option<Place>,
}

impl Review {
    /// What the grader wrote, each with its criterion or, if it is about the whole, an empty name.
    pub fn comments(&self) -> impl Iterator<Item = (&str, &str)> {
        let named = self.points.iter().filter(|points| !points.criterion.is_empty());
        let by_criterion = named.filter_map(|points| Some((&*points.criterion, points.comment.as_deref()?)));
        self.comment.as_deref().map(|comment| ("", comment)).into_iter().chain(by_criterion)
    }

    /// A peer's review of which only the grade is known.
    pub fn new(grader: impl Into<Id>, grade: Option<f64>) -> Self {
        Self {
            grader: grader.into(),
            grade,
            is_self_review: false,
            points: Box::default(),
            comment: None,
            time: None,
            place: None,
        }
    }
}
