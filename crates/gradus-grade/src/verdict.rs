//! Whether an assignment's grades can be trusted.

use aea::{Agreement, Strength};
use gradus_core::evaluate::{Check, Status};

/// How the model did in one assignment, on grades of the teacher's that it was not shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The model of peer reviews against one grade for everyone.
    Reviews(Check),
    /// The essay scorer against the teacher.
    Text(Agreement),
    /// No essay scorer could be made, for this reason. Only the teacher's grades and the published ones are given.
    NoScorer(aea::Error),
}

impl Verdict {
    /// The verdict in one word.
    pub fn status(&self) -> Status {
        match self {
            Self::Reviews(check) => check.status(),
            Self::Text(agreement) => match agreement.strength() {
                Strength::Good | Strength::Rough => Status::Checked,
                Strength::Unchecked => Status::Unchecked,
                _ => Status::Uninformative,
            },
            Self::NoScorer(_) => Status::Unchecked,
        }
    }

    /// Whether the grades can be given out unread: they are checked, and more than a rough guide.
    pub fn is_trusted(&self) -> bool {
        match self {
            Self::Reviews(check) => check.is_trusted(),
            Self::Text(agreement) => agreement.strength() == Strength::Good,
            Self::NoScorer(_) => false,
        }
    }
}
