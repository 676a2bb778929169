//! The moments, quantiles and diagnostics of one value's draws.

use ndarray::ArrayView2;

use super::ess::{Chains, mean};
use super::ranks::{NormalScores, Ranked, fold, rank};

/// The draws of one value, summed up. Diagnostics are NaN with under four draws a chain, or if a draw is not finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The 5% quantile.
    pub q05: f64,
    /// The median.
    pub q50: f64,
    /// The 95% quantile.
    pub q95: f64,
    /// The larger of the rank-normalised split R-hat and its folded form. NaN for a constant.
    pub rhat: f64,
    /// The effective sample size of the ranks.
    pub ess_bulk: f64,
    /// The lesser effective sample size of the 5% and 95% quantiles.
    pub ess_tail: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse_mean: f64,
    /// The Monte Carlo standard error of the standard deviation.
    pub mcse_sd: f64,
}

impl Summary {
    /// Sums up draws from any sampler, given as chain × draw.
    pub fn of(draws: ArrayView2<'_, f64>) -> Self {
        Summariser::new(draws.nrows(), draws.ncols()).summarise(draws)
    }

    /// A summary in which all else is NaN.
    fn from_moments(mean: f64, sd: f64) -> Self {
        Self {
            mean,
            sd,
            q05: f64::NAN,
            q50: f64::NAN,
            q95: f64::NAN,
            rhat: f64::NAN,
            ess_bulk: f64::NAN,
            ess_tail: f64::NAN,
            mcse_mean: f64::NAN,
            mcse_sd: f64::NAN,
        }
    }
}

/// Sums up the values of one run, which share their numbers of chains and draws.
pub(crate) struct Summariser {
    /// The number of draws in half a chain.
    half_len: usize,
    normal_scores: NormalScores,
}

impl Summariser {
    pub fn new(chains: usize, draws: usize) -> Self {
        let half_len = draws / 2;
        Self { half_len, normal_scores: NormalScores::new(2 * chains * half_len) }
    }

    /// Sums up one value's draws, given as chain × draw.
    pub fn summarise(&self, draws: ArrayView2<'_, f64>) -> Summary {
        let values: Vec<f64> = draws.iter().copied().collect();
        let mut summary = moments(&values);
        if !summary.mean.is_finite() {
            return summary;
        }

        let split = self.split_chains(&values, draws.ncols());
        let ranked = rank(&split);
        let sorted = sort(values, &ranked);
        let sorted_quantile = |level| quantile(sorted.len(), |index| sorted[index], level);
        summary.q05 = sorted_quantile(0.05);
        summary.q50 = sorted_quantile(0.5);
        summary.q95 = sorted_quantile(0.95);
        if self.half_len < 2 {
            return summary;
        }

        let split_median = quantile(ranked.len(), |index| ranked[index].value, 0.5);
        let bulk = self.rank_normalised(&ranked);
        let folded = self.rank_normalised(&fold(&ranked, split_median));
        summary.rhat = bulk.rhat().max(folded.rhat());
        summary.ess_bulk = bulk.ess();

        let quantile_ess = |quantile: f64| self.ess_of(&split, |x| f64::from(x <= quantile));
        summary.ess_tail = quantile_ess(summary.q05).min(quantile_ess(summary.q95));
        summary.mcse_mean = summary.sd / self.ess_of(&split, |x| x).sqrt();
        summary.mcse_sd = self.mcse_sd(&sorted, &split, summary.mean);
        summary
    }

    /// Both halves of each chain, one after another. A chain of odd length loses its middle draw.
    fn split_chains(&self, values: &[f64], chain_len: usize) -> Vec<f64> {
        let mut split = Vec::with_capacity(values.len());
        for chain in values.chunks(chain_len) {
            split.extend_from_slice(&chain[..self.half_len]);
            split.extend_from_slice(&chain[chain.len() - self.half_len..]);
        }
        split
    }

    fn rank_normalised(&self, ranked: &[Ranked]) -> Chains {
        Chains::new(self.normal_scores.of(ranked), self.half_len)
    }

    /// The effective sample size of a function of the split draws.
    fn ess_of(&self, split: &[f64], function: impl Fn(f64) -> f64) -> f64 {
        Chains::new(split.iter().map(|&x| function(x)).collect(), self.half_len).ess()
    }

    /// The Monte Carlo standard error of the standard deviation, from that of the variance by the delta method.
    fn mcse_sd(&self, values: &[f64], split: &[f64], mean: f64) -> f64 {
        let central_moment =
            |power: i32| values.iter().map(|x| (x - mean).powi(power)).sum::<f64>() / values.len() as f64;
        let variance = central_moment(2);
        let ess_of_squares = self.ess_of(split, |x| (x - mean).powi(2));
        let variance_of_variance = (central_moment(4) - variance.powi(2)) / ess_of_squares;
        (variance_of_variance / variance / 4.0).sqrt()
    }
}

/// The mean and the standard deviation alone.
fn moments(values: &[f64]) -> Summary {
    // A constant is its own mean, so that rounding cannot give it a standard deviation.
    let constant = values.first().filter(|&first| values.iter().all(|x| x == first));
    let mean = constant.copied().unwrap_or_else(|| mean(values));
    let squares: f64 = values.iter().map(|x| (x - mean).powi(2)).sum();
    Summary::from_moments(mean, (squares / (values.len() as f64 - 1.0)).sqrt())
}

/// Sorts the values. If the split chains lost none of them, their ranking already has the order.
fn sort(mut values: Vec<f64>, ranked_split: &[Ranked]) -> Vec<f64> {
    if ranked_split.len() == values.len() {
        for (value, ranked) in values.iter_mut().zip(ranked_split) {
            *value = ranked.value;
        }
    } else {
        values.sort_unstable_by(f64::total_cmp);
    }
    values
}

/// The quantile of `len` sorted values, interpolated linearly.
fn quantile(len: usize, value_at: impl Fn(usize) -> f64, level: f64) -> f64 {
    let index = level * (len - 1) as f64;
    let low = value_at(index.floor() as usize);
    let high = value_at(index.ceil() as usize);
    low + index.fract() * (high - low)
}
