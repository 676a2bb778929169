//! Whether a sampler's run can be trusted.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The largest R-hat of a good run. Chosen by hand, above the 1.01 that is usual for a single parameter.
const MAX_GOOD_RHAT: f64 = 1.05;
/// The least effective sample size of a good run, in draws. Chosen by hand, under the 400 that is usual for a single
/// one.
const MIN_GOOD_ESS: f64 = 100.0;
/// The largest R-hat that is displayed. Chosen by hand, to keep the message short when chains are stuck.
const MAX_DISPLAYED_RHAT: f64 = 999.0;

/// The worst diagnostics of a sampler's run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Convergence {
    /// The number of draws of all chains together.
    pub draws: usize,
    /// The number of draws whose trajectory diverged.
    pub divergences: usize,
    /// The largest R-hat of any parameter.
    pub max_rhat: f64,
    /// The least bulk effective sample size of any parameter.
    pub min_ess: f64,
}

impl Convergence {
    /// Collects a sampler's own diagnostics.
    pub fn new(draws: usize, divergences: usize, max_rhat: f64, min_ess: f64) -> Self {
        Self { draws, divergences, max_rhat, min_ess }
    }

    /// Whether the run has any divergence, an R-hat above 1.05, or under 100 effective draws.
    ///
    /// These are the worst of hundreds of parameters, so the bounds are wider than the usual ones for a single one.
    pub fn is_poor(&self) -> bool {
        // Asked this way round, a NaN counts as poor.
        let is_good = self.divergences == 0 && self.max_rhat <= MAX_GOOD_RHAT && self.min_ess >= MIN_GOOD_ESS;
        !is_good
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { draws, divergences, max_rhat, min_ess } = self;
        let rhat = max_rhat.min(MAX_DISPLAYED_RHAT);
        write!(f, "{divergences} of {draws} draws diverged, R-hat up to {rhat:.3}, least effective size {min_ess:.0}")
    }
}
