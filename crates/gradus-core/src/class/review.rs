//! The grades that students give.

use crate::{GraderId, SubmissionId};

/// One student's grade for another's submission.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The submission that was graded.
    pub submission: SubmissionId,
    /// The student who graded it.
    pub grader: GraderId,
    /// The grade, on the peers' scale.
    pub grade: f64,
    /// The grade as a share of the peers' scale, from 0 to 1.
    pub share: f64,
    /// When the review was given, in seconds since 1970, if known.
    pub time: Option<i64>,
}

/// An author's grade for their own submission. Models do not see it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfReview {
    /// The submission that was graded.
    pub submission: SubmissionId,
    /// The grade, on the peers' scale.
    pub grade: f64,
}
