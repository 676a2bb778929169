//! Descriptive statistics that are zero where they are undefined, since an essay may be left with no words.

use gradus_core::measures::{mean, sorted};
use serde::{Deserialize, Serialize};

/// A denominator up to this is taken for zero. Chosen by hand, to lie above rounding noise.
const NEGLIGIBLE_DENOMINATOR: f64 = 1e-12;

/// `numerator / denominator`, or zero unless the denominator is clearly positive.
pub(crate) fn ratio_or_zero(numerator: f64, denominator: f64) -> f64 {
    if denominator > NEGLIGIBLE_DENOMINATOR { numerator / denominator } else { 0.0 }
}

/// The share that `count` is of `total`, or zero if the total is.
pub(crate) fn share(count: usize, total: usize) -> f64 {
    ratio_or_zero(count as f64, total as f64)
}

/// The mean, or zero for no values.
pub(crate) fn mean_or_zero(values: &[f64]) -> f64 {
    let Some(mean) = mean(values.iter().copied()) else { return 0.0 };
    // Without material one feature is −0 in every essay, and a saved scorer holds its mean with that sign.
    if values.iter().all(|value| value.is_sign_negative()) { -mean.abs() } else { mean }
}

/// The population covariance, which divides by n.
pub(crate) fn covariance(xs: &[f64], ys: &[f64]) -> f64 {
    let mean_x = mean_or_zero(xs);
    let mean_y = mean_or_zero(ys);
    let products = xs.iter().zip(ys).map(|(x, y)| (x - mean_x) * (y - mean_y));
    ratio_or_zero(products.sum(), xs.len() as f64)
}

/// The population variance, which divides by n.
pub(crate) fn variance(values: &[f64]) -> f64 {
    covariance(values, values)
}

/// The population standard deviation, which divides by n.
pub(crate) fn sd(values: &[f64]) -> f64 {
    variance(values).sqrt()
}

/// Spearman's rank correlation of two lists. Ties share their ranks, and it is zero if either list is constant.
pub fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let ranks_a = doubled_ranks(a);
    let ranks_b = doubled_ranks(b);
    ratio_or_zero(covariance(&ranks_a, &ranks_b), sd(&ranks_a) * sd(&ranks_b))
}

/// Twice each value's mid-rank, less one. A correlation is blind to both the factor and the shift.
fn doubled_ranks(values: &[f64]) -> Vec<f64> {
    let in_order = sorted(values.iter().copied());
    let doubled_rank = |value: &f64| {
        let below = in_order.partition_point(|other| other < value);
        let up_to = in_order.partition_point(|other| other <= value);
        (below + up_to) as f64
    };
    values.iter().map(doubled_rank).collect()
}

/// A variable's mean and standard deviation among the scored essays, which turn its values into z-scores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Standardiser {
    pub mean: f64,
    pub sd: f64,
}

impl Standardiser {
    pub fn fit(values: &[f64]) -> Self {
        Self { mean: mean_or_zero(values), sd: sd(values) }
    }

    /// How many standard deviations a value lies above the mean. Zero for a variable that does not vary.
    pub fn z_score(self, value: f64) -> f64 {
        ratio_or_zero(value - self.mean, self.sd)
    }
}
