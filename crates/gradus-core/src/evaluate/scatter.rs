//! How far the teacher scatters about a model's grades, beyond the model's own uncertainty.
//!
//! A held-out error is taken as normal with the variance sd² + τ², where sd is the model's own. τ has a log-normal
//! prior, and its posterior is summed on a grid. All are shares of the scale.

use super::folds::Case;
use crate::Estimate;

/// The median of the prior of τ, as a share of the scale. Chosen by hand; `cargo xtask study` measures how often the
/// intervals then hold.
const PRIOR_MEDIAN: f64 = 0.1;
/// The standard deviation of the prior of ln τ: about a factor of two. Chosen by hand.
const PRIOR_LN_SD: f64 = 0.7;
/// The degrees of freedom of a widened distribution before any held-out grade, each of which adds one. Chosen by hand.
const PRIOR_DEGREES_OF_FREEDOM: f64 = 5.0;

/// The least τ on the grid, as a share of the scale. Chosen by hand, with the next two, to reach about 0.66.
const GRID_START: f64 = 0.002;
/// The ratio of neighbouring points of the grid, which is even in ln τ.
const GRID_RATIO: f64 = 1.05;
/// The number of points of the grid.
const GRID_POINTS: i32 = 120;

/// What held-out errors show of τ.
pub(super) struct TeacherScatter {
    /// The root of the posterior mean of τ².
    sd: f64,
    /// The quantiles of a widened distribution with mean 0 and variance 1: Student's t, since τ is uncertain.
    standard_quantiles: [f64; Estimate::LEVELS.len()],
}

struct GridPoint {
    tau: f64,
    ln_posterior: f64,
}

impl TeacherScatter {
    pub fn learn<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let cases: Vec<&Case> = cases.into_iter().collect();
        let grid_point = |index: i32| {
            let tau = GRID_START * GRID_RATIO.powi(index);
            GridPoint { tau, ln_posterior: ln_posterior(tau, &cases) }
        };
        let grid: Vec<GridPoint> = (0..GRID_POINTS).map(grid_point).collect();

        let peak = grid.iter().map(|point| point.ln_posterior).fold(f64::MIN, f64::max);
        let weight = |point: &GridPoint| (point.ln_posterior - peak).exp();
        let total_weight: f64 = grid.iter().map(weight).sum();
        let weighted_squares: f64 = grid.iter().map(|point| point.tau.powi(2) * weight(point)).sum();
        Self {
            sd: (weighted_squares / total_weight).sqrt(),
            standard_quantiles: Estimate::student_quantiles(PRIOR_DEGREES_OF_FREEDOM + cases.len() as f64),
        }
    }

    /// An estimate with the same grade, and with τ² added to its variance.
    pub fn widen(&self, estimate: &Estimate) -> Estimate {
        let scale = estimate.scale();
        let centre = scale.share_of(estimate.grade());
        let sd = (estimate.sd() / scale.range()).hypot(self.sd);
        let quantiles = self.standard_quantiles.map(|quantile| centre + sd * quantile);
        Estimate::from_quantiles(scale, centre, sd, quantiles)
    }
}

/// The logarithm of the posterior density of ln τ, up to a constant.
fn ln_posterior(tau: f64, cases: &[&Case]) -> f64 {
    let case_deviance = |case: &&Case| {
        let model_sd = case.estimate.sd() / case.estimate.scale().range();
        let variance = model_sd.powi(2) + tau * tau;
        variance.ln() + case.error().powi(2) / variance
    };
    let deviance: f64 = cases.iter().map(case_deviance).sum();
    let prior_z_score = (tau / PRIOR_MEDIAN).ln() / PRIOR_LN_SD;
    -0.5 * (prior_z_score.powi(2) + deviance)
}
