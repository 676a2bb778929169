//! Small statistics.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) fn stream(seed: u64, index: u64) -> ChaCha8Rng {
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    stream.set_stream(index);
    stream
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// Zero where there is nothing to divide by.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 1e-12 { part / whole } else { 0.0 }
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    ratio(values.iter().sum(), values.len() as f64)
}

pub(crate) fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    ratio(a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum(), a.len() as f64)
}

pub(crate) fn sd(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

pub(crate) fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The value that this share of the others lie below. Zero for none.
pub(crate) fn quantile(values: impl IntoIterator<Item = f64>, level: f64) -> f64 {
    let values = sorted(values);
    values.get((level * values.len().saturating_sub(1) as f64) as usize).copied().unwrap_or_default()
}

/// The rank correlation of two lists. Ties share their ranks, and it is zero if either list is constant.
pub fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let ranks = |values: &[f64]| -> Vec<f64> {
        let order = sorted(values.iter().copied());
        values.iter().map(|v| (order.partition_point(|x| x < v) + order.partition_point(|x| x <= v)) as f64).collect()
    };
    let (a, b) = (ranks(a), ranks(b));
    ratio(covariance(&a, &b), sd(&a) * sd(&b))
}

/// A variable's place and spread among the scored essays.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Standard {
    pub mean: f64,
    pub sd: f64,
}

impl Standard {
    pub fn of(values: &[f64]) -> Self {
        Self { mean: mean(values), sd: sd(values) }
    }

    pub fn score(self, value: f64) -> f64 {
        ratio(value - self.mean, self.sd)
    }
}
