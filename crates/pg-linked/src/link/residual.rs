//! The grid of sizes of the residual that the link averages over.
//!
//! A size is the class's mean. In learning the link, each grade's own is larger where its peers disagree and away from
//! the end of the scale where marks crowd. So the odd cases that a teacher grades first do not settle the line for all.

use crate::constants::Constants;

/// The degrees of freedom of the Student's t prior on the logarithm of the residual's standard deviation.
const PRIOR_DEGREES_OF_FREEDOM: f64 = 4.0;
/// The grid's smallest standard deviation, as a share of the scale.
const GRID_SMALLEST_SD: f64 = 0.008;
/// The ratio of each standard deviation of the grid to the one before.
const GRID_RATIO: f64 = 1.2;
/// The number of standard deviations in the grid, which so reaches nearly half the scale.
const GRID_POINTS: i32 = 23;

/// One size of the residual.
#[derive(Clone, Copy)]
pub(super) struct GridPoint {
    /// In squared shares of the scale. A submission's `review_variance` comes on top.
    pub variance: f64,
    /// The logarithm of its prior probability, up to a constant.
    pub ln_probability: f64,
}

pub(super) fn grid(constants: &Constants) -> Vec<GridPoint> {
    let point = |step: i32| {
        let sd = GRID_SMALLEST_SD * GRID_RATIO.powi(step);
        GridPoint { variance: sd * sd, ln_probability: ln_prior_density(sd, constants) }
    };
    (0..GRID_POINTS).map(point).collect()
}

/// The log density of Student's t at ln sd, up to a constant: −(ν + 1)/2 · ln(1 + t²/ν).
fn ln_prior_density(sd: f64, constants: &Constants) -> f64 {
    let t = (sd / constants.residual_sd).ln() / constants.residual_ln_sd;
    -(PRIOR_DEGREES_OF_FREEDOM + 1.0) / 2.0 * (t.powi(2) / PRIOR_DEGREES_OF_FREEDOM).ln_1p()
}
