//! The steps from the mean of a submission's reviews to its grade.

use serde::{Deserialize, Serialize};

/// What the link adds to the bias-corrected mean of one submission's reviews, in shares of the scale.
///
/// Format 1 stores it as an array, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub(crate) struct Shifts {
    /// The pull toward the assignment's level.
    pub shrinkage: f64,
    /// The shift for the reviewers' disagreement, which only a fit of format 1 has.
    pub spread: f64,
    /// The shift for the author's other submissions.
    pub history: f64,
    /// The shift from the peers' standard to the teacher's: the offsets and the slopes together.
    pub teacher_standard: f64,
}

impl From<[f64; 4]> for Shifts {
    fn from([shrinkage, spread, history, teacher_standard]: [f64; 4]) -> Self {
        Self { shrinkage, spread, history, teacher_standard }
    }
}

impl From<Shifts> for [f64; 4] {
    fn from(shifts: Shifts) -> Self {
        [shifts.shrinkage, shifts.spread, shifts.history, shifts.teacher_standard]
    }
}
