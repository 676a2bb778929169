//! Whether draws can be trusted: rank-normalised R-hat, bulk and tail effective sample size, Monte Carlo error.
//!
//! The definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as ArviZ computes them.

mod ess;

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

use self::ess::{Chains, mean};
use crate::Posterior;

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
}

/// The worst diagnostics of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// Draws of all chains together.
    pub draws: usize,
    /// Those whose trajectory diverged.
    pub divergences: usize,
    /// The largest R-hat; `f64::MAX` if nothing moved or a draw was not finite.
    pub max_rhat: f64,
    /// The least bulk effective sample size.
    pub min_ess_bulk: f64,
    /// The least tail effective sample size.
    pub min_ess_tail: f64,
}

impl Health {
    /// The worst of these summaries of a posterior. Constants, such as a factor's upper triangle, do not count.
    pub fn of(posterior: &Posterior, summaries: &[Summary]) -> Self {
        let moving = || summaries.iter().filter(|summary| summary.sd != 0.0);
        let least = |ess: fn(&Summary) -> f64| moving().map(|s| ess(s).max(0.0)).reduce(f64::min).unwrap_or(0.0);
        Self {
            draws: posterior.transitions().iter().map(Vec::len).sum(),
            divergences: posterior.divergences(),
            max_rhat: moving().map(|summary| summary.rhat.min(f64::MAX)).reduce(f64::max).unwrap_or(f64::MAX),
            min_ess_bulk: least(|summary| summary.ess_bulk),
            min_ess_tail: least(|summary| summary.ess_tail),
        }
    }

    /// No divergence, R-hat at most 1.01, and effective sizes of at least 400: the published advice for four chains.
    pub fn is_good(&self) -> bool {
        self.divergences == 0 && self.max_rhat <= 1.01 && self.min_ess_bulk.min(self.min_ess_tail) >= 400.0
    }
}

/// Holds the normal score of each rank, which all values of a run share.
pub(crate) struct Summariser {
    half: usize,
    scores: Vec<f64>,
}

fn normal_score(rank: f64, count: usize) -> f64 {
    Normal::standard().inverse_cdf((rank - 0.375) / (count as f64 + 0.25))
}

/// The quantile of sorted values, interpolated linearly.
fn quantile(len: usize, sorted: impl Fn(usize) -> f64, level: f64) -> f64 {
    let place = level * (len - 1) as f64;
    let (low, high) = (sorted(place.floor() as usize), sorted(place.ceil() as usize));
    low + place.fract() * (high - low)
}

fn ranked(values: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut order: Vec<(f64, usize)> = values.zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    order
}

impl Summariser {
    pub fn new(chains: usize, draws: usize) -> Self {
        let (half, count) = (draws / 2, 2 * chains * (draws / 2));
        Self { half, scores: (1..=count).map(|rank| normal_score(rank as f64, count)).collect() }
    }

    pub fn summarise(&self, draws: ArrayView2<'_, f64>) -> Summary {
        let mut all: Vec<f64> = draws.iter().copied().collect();
        let (len, nan) = (all.len(), f64::NAN);
        let constant = all.first().filter(|&first| all.iter().all(|x| x == first));
        let centre = constant.copied().unwrap_or_else(|| mean(&all));
        let sd = (all.iter().map(|x| (x - centre).powi(2)).sum::<f64>() / (len as f64 - 1.0)).sqrt();
        let [q05, q50, q95, rhat, ess_bulk, ess_tail, mcse_mean, mcse_sd] = [nan; 8];
        let mut summary = Summary { mean: centre, sd, q05, q50, q95, rhat, ess_bulk, ess_tail, mcse_mean, mcse_sd };
        if !centre.is_finite() {
            return summary;
        }
        // Each chain is split in two; an odd one loses its middle draw.
        let halves =
            all.chunks(draws.ncols()).flat_map(|chain| [&chain[..self.half], &chain[chain.len() - self.half..]]);
        let split: Vec<f64> = halves.flatten().copied().collect();
        let order = ranked(split.iter().copied());
        if split.len() == len {
            all.iter_mut().zip(&order).for_each(|(x, sorted)| *x = sorted.0);
        } else {
            all.sort_unstable_by(f64::total_cmp);
        }
        [summary.q05, summary.q50, summary.q95] = [0.05, 0.5, 0.95].map(|level| quantile(len, |i| all[i], level));
        if self.half < 2 {
            return summary;
        }

        let chains = |f: &dyn Fn(f64) -> f64| Chains::new(split.iter().map(|&x| f(x)).collect(), self.half);
        let median = quantile(order.len(), |i| order[i].0, 0.5);
        // Distances from the median fall and then rise, and the stable sort only has to merge those two runs.
        let mut distances: Vec<(f64, usize)> = order.iter().map(|&(x, place)| ((x - median).abs(), place)).collect();
        let middle = order.partition_point(|&(x, _)| x < median);
        distances[..middle].reverse();
        distances.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bulk = self.normalised(&order);
        summary.rhat = bulk.rhat().max(self.normalised(&distances).rhat());
        summary.ess_bulk = bulk.ess();
        let [low, high] = [summary.q05, summary.q95].map(|edge| chains(&|x| f64::from(x <= edge)).ess());
        summary.ess_tail = low.min(high);
        summary.mcse_mean = sd / chains(&|x| x).ess().sqrt();
        let moment = |power: i32| all.iter().map(|x| (x - centre).powi(power)).sum::<f64>() / len as f64;
        let variance_error = (moment(4) - moment(2).powi(2)) / chains(&|x| (x - centre).powi(2)).ess();
        summary.mcse_sd = (variance_error / moment(2) / 4.0).sqrt();
        summary
    }

    /// Puts each value's normal score in its place. Ties share their mean rank.
    fn normalised(&self, order: &[(f64, usize)]) -> Chains {
        let (mut scores, mut below) = (vec![0.0; order.len()], 0);
        for ties in order.chunk_by(|a, b| a.0 == b.0) {
            let score = match ties.len() {
                odd if odd % 2 == 1 => self.scores[below + odd / 2],
                even => normal_score(below as f64 + 0.5 * (even as f64 + 1.0), order.len()),
            };
            ties.iter().for_each(|&(_, place)| scores[place] = score);
            below += ties.len();
        }
        Chains::new(scores, self.half)
    }
}
