//! The settings that a user may change. The other numbers are in [`Constants`](crate::Constants).

use serde::{Deserialize, Serialize};

/// The settings of [`Linked`](crate::Linked). Change the defaults, and [`check`](Self::check) gives the model.
///
/// The numbers were chosen on the real classes of `docs/accuracy.md`. `cargo xtask study DIR --only priors` chooses
/// them again, for each class on the other classes alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LinkedSettings {
    /// The prior probability of the *plain* link, in which the teacher's grade is little more than the peers' mean
    /// plus an offset. The rest goes to the *line*, which learns every coefficient. Default 0.45.
    pub plain_share: f64,
    /// The prior mean of the slope of the teacher's grade on the peers' consensus, in the line. Default 0.86.
    pub slope: f64,
    /// The share of the class's gap between median and mean that the teacher's level is expected to follow: a few
    /// very low marks pull a mean down more than they do a teacher. Default 0.59.
    pub median_pull: f64,
    /// It has no effect: a term for the reviews' spread would let a higher review lower a grade. A stored fit of format
    /// 1 has the value that it was made with. Default 0.
    pub spread_weight: f64,
    /// Whether an author's other submissions count. That is unfair to one who improves. Default false.
    pub author_history: bool,
}

impl Default for LinkedSettings {
    fn default() -> Self {
        Self { plain_share: 0.45, slope: 0.86, median_pull: 0.59, spread_weight: 0.0, author_history: false }
    }
}
