//! How far the teacher's grades scatter about the link, and the grid of such sizes that the link averages over.
//!
//! The prior's numbers were chosen by hand, on the real classes of `docs/accuracy.md`.
//! `cargo xtask study DIR --only real` measures how often the intervals then hold.

use crate::predictors::Predictors;

/// The prior median of the residual's standard deviation, as a share of the scale.
const PRIOR_MEDIAN_SD: f64 = 0.11;
/// The scale of the Student's t prior on the logarithm of the residual's standard deviation.
const PRIOR_LN_SD_SCALE: f64 = 0.45;
/// The degrees of freedom of the Student's t prior on the logarithm of the residual's standard deviation.
const PRIOR_DEGREES_OF_FREEDOM: f64 = 4.0;
/// The prior probability that the residual is smaller near the top mark and where the peers agree.
const VARYING_PROBABILITY: f64 = 0.85;
/// The share of a quality's posterior variance that is added to the residual's. The rest cannot be told from it.
const QUALITY_VARIANCE_SHARE: f64 = 0.6;

/// The grid's smallest standard deviation, as a share of the scale.
const GRID_SMALLEST_SD: f64 = 0.005;
/// The ratio of each standard deviation of the grid to the one before.
const GRID_RATIO: f64 = 1.08;
/// The number of standard deviations in the grid, which so reaches nearly half the scale.
const GRID_POINTS: i32 = 60;

/// The residual's variance, in squared shares of the scale, in two parts.
#[derive(Clone, Copy, Default)]
pub(super) struct Residual {
    /// The part that is the same for every submission.
    pub constant: f64,
    /// The part that is multiplied by a submission's [`residual_factor`](Predictors::residual_factor).
    pub varying: f64,
}

impl Residual {
    /// The variance of the teacher's grade for one submission, given the coefficients and the offsets.
    pub fn variance(self, submission: &Predictors) -> f64 {
        self.constant + self.varying * submission.residual_factor + QUALITY_VARIANCE_SHARE * submission.quality_variance
    }
}

/// One residual of the grid.
#[derive(Clone, Copy)]
pub(super) struct GridPoint {
    pub residual: Residual,
    /// The logarithm of its prior probability, up to a constant.
    pub ln_probability: f64,
}

/// Each standard deviation of the grid twice: as a wholly varying residual, and as a wholly constant one.
pub(super) fn grid() -> Vec<GridPoint> {
    let mut points = Vec::new();
    for step in 0..GRID_POINTS {
        let sd = GRID_SMALLEST_SD * GRID_RATIO.powi(step);
        let ln_density = ln_prior_density(sd);
        points.push(GridPoint {
            residual: Residual { constant: 0.0, varying: sd * sd },
            ln_probability: ln_density + VARYING_PROBABILITY.ln(),
        });
        points.push(GridPoint {
            residual: Residual { constant: sd * sd, varying: 0.0 },
            ln_probability: ln_density + (1.0 - VARYING_PROBABILITY).ln(),
        });
    }
    points
}

/// The log density of Student's t at ln sd, up to a constant: −(ν + 1)/2 · ln(1 + t²/ν).
fn ln_prior_density(sd: f64) -> f64 {
    let t = (sd / PRIOR_MEDIAN_SD).ln() / PRIOR_LN_SD_SCALE;
    -(PRIOR_DEGREES_OF_FREEDOM + 1.0) / 2.0 * (t.powi(2) / PRIOR_DEGREES_OF_FREEDOM).ln_1p()
}
