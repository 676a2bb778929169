//! Whether an assignment's grades can be trusted.

use aea::{Agreement, Strength};
use gradus_core::evaluate;

/// How the model did on grades of the teacher's that it was not shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The model of peer reviews against the peer mean, over all peer-reviewed assignments.
    Reviews(evaluate::Verdict),
    /// The essay scorer against the teacher.
    Text(Agreement),
    /// No essay scorer could be made, for this reason. Only the teacher's grades and the published ones are given.
    NoScorer(aea::Error),
}

impl Verdict {
    /// Whether the grades can be given out unread. An essay scorer that is only a rough guide is not trusted.
    pub fn is_trusted(&self) -> bool {
        match self {
            Self::Reviews(verdict) => verdict.is_sound(),
            Self::Text(agreement) => agreement.strength() == Strength::Good,
            Self::NoScorer(_) => false,
        }
    }

    /// Whether the teacher has graded enough for the model to be checked at all.
    pub fn is_checked(&self) -> bool {
        match self {
            Self::Reviews(verdict) => verdict.grades_needed() == 0,
            Self::Text(agreement) => agreement.strength() != Strength::Unchecked,
            Self::NoScorer(_) => false,
        }
    }
}
