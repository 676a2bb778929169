//! How far the teacher's grades scatter about the link, for each submission. It sets the intervals, and no grade.
//!
//! The scatter is even, or smaller where the peers agree and toward the end of the scale where marks crowd. The teacher's
//! grades weigh the two shapes and give each its size. Each group's own grades then scale the result.

use super::average::{Average, normalise};
use super::regression::Anchor;
use crate::constants::Constants;
use crate::predictors::Predictors;

/// A grade counts as if it lay at most this many deviations off, so that a slip does not widen every interval.
const MAX_Z_SCORE: f64 = 3.5;
/// How many grades' worth the link's own residual has in the size of each shape.
const PRIOR_OBSERVATIONS: f64 = 4.0;

/// Factors on the link's residual variance.
pub(super) struct Scatter {
    even: f64,
    /// It is multiplied by a submission's [`crowding_factor`](Predictors::crowding_factor).
    crowded: f64,
    by_group: Vec<f64>,
}

/// A shape's size, and the logarithm of its marginal likelihood up to a constant, under an inverse gamma prior.
fn fit_shape(squares: &[f64], factors: impl Iterator<Item = f64>) -> (f64, f64) {
    let mut scaled_squares = PRIOR_OBSERVATIONS;
    let mut ln_factors = 0.0;
    for (square, factor) in squares.iter().zip(factors) {
        scaled_squares += square / factor;
        ln_factors += factor.ln();
    }
    let observations = squares.len() as f64 + PRIOR_OBSERVATIONS;
    let size = scaled_squares / observations;
    (size, -0.5 * (ln_factors + observations * size.ln()))
}

impl Scatter {
    pub fn learn(average: &Average, anchors: &[Anchor<'_>], constants: &Constants) -> Self {
        let squares: Vec<f64> =
            anchors.iter().map(|anchor| average.z_score(anchor).abs().min(MAX_Z_SCORE).powi(2)).collect();
        let (even_size, ln_even) = fit_shape(&squares, std::iter::repeat(1.0));
        let (crowded_size, ln_crowded) =
            fit_shape(&squares, anchors.iter().map(|anchor| anchor.predictors.crowding_factor));
        let (probabilities, _) = normalise(&[ln_even, ln_crowded + constants.crowding_odds.ln()]);
        let mut scatter = Self {
            even: probabilities[0] * even_size,
            crowded: probabilities[1] * crowded_size,
            by_group: vec![1.0; average.offsets.len()],
        };

        let mut sums = vec![constants.residual_pooling; scatter.by_group.len()];
        let mut counts = sums.clone();
        for (Anchor { predictors, .. }, square) in anchors.iter().zip(squares) {
            sums[predictors.group] += square / scatter.factor(predictors);
            counts[predictors.group] += 1.0;
        }
        scatter.by_group = sums.iter().zip(counts).map(|(sum, count)| sum / count).collect();
        scatter
    }

    pub fn factor(&self, submission: &Predictors) -> f64 {
        self.by_group[submission.group] * (self.even + self.crowded * submission.crowding_factor)
    }
}
