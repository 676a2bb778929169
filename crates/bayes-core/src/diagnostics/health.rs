//! The worst diagnostics of a run, and whether they are good enough.

use serde::{Deserialize, Serialize};

use super::summary::Summary;

/// The largest R-hat of a good run, as Vehtari et al. (2021) advise.
const MAX_GOOD_RHAT: f64 = 1.01;
/// The least effective sample size of a good run of four chains, as Vehtari et al. (2021) advise.
const MIN_GOOD_ESS: f64 = 400.0;

/// The worst diagnostics of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// Draws of all chains together.
    pub draws: usize,
    /// The draws whose trajectory diverged.
    pub divergences: usize,
    /// The largest R-hat; `f64::MAX` if nothing moved or a draw was not finite.
    pub max_rhat: f64,
    /// The least bulk effective sample size.
    pub min_ess_bulk: f64,
    /// The least tail effective sample size.
    pub min_ess_tail: f64,
}

impl Health {
    /// The worst of the summaries whose values are not constant.
    pub(crate) fn from_summaries(summaries: &[Summary], draws: usize, divergences: usize) -> Self {
        let moving = || summaries.iter().filter(|summary| summary.sd != 0.0);
        // `min` and `max` pass over a NaN, so these turn one into the worst value.
        let rhats = moving().map(|summary| summary.rhat.min(f64::MAX));
        let bulk_sizes = moving().map(|summary| summary.ess_bulk.max(0.0));
        let tail_sizes = moving().map(|summary| summary.ess_tail.max(0.0));
        Self {
            draws,
            divergences,
            max_rhat: rhats.reduce(f64::max).unwrap_or(f64::MAX),
            min_ess_bulk: bulk_sizes.reduce(f64::min).unwrap_or(0.0),
            min_ess_tail: tail_sizes.reduce(f64::min).unwrap_or(0.0),
        }
    }

    /// No divergence, R-hat at most 1.01, and effective sizes of at least 400: the published advice for four chains.
    pub fn is_good(&self) -> bool {
        let min_ess = self.min_ess_bulk.min(self.min_ess_tail);
        self.divergences == 0 && self.max_rhat <= MAX_GOOD_RHAT && min_ess >= MIN_GOOD_ESS
    }
}
