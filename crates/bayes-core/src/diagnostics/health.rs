//! The worst diagnostics of a run, and whether they are good enough.

use serde::{Deserialize, Serialize};

use super::summary::Summary;

/// The largest R-hat of a good run, as Vehtari et al. (2021) advise.
const MAX_GOOD_RHAT: f64 = 1.01;
/// The least effective sample size of a good run of four chains, as Vehtari et al. (2021) advise.
const MIN_GOOD_ESS: f64 = 400.0;
/// The least E-BFMI of a good run, as Betancourt (2017) advises.
const MIN_GOOD_BFMI: f64 = 0.3;
/// The largest share of a good run's draws at the depth limit. Chosen by hand: a few cost only time.
const MAX_GOOD_SHARE_AT_MAX_DEPTH: f64 = 0.01;

/// The worst diagnostics of a run. [`Posterior::problems`](crate::Posterior::problems) says where and what to do.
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
    /// The draws whose trajectory reached the depth limit.
    #[serde(default)]
    pub at_max_depth: usize,
    /// The least E-BFMI of a chain: how far a new momentum moves the energy, against how far the energy ranges.
    #[serde(default = "unknown_bfmi")]
    pub min_bfmi: f64,
}

/// What a health that was saved without an E-BFMI is given: that of a normal posterior.
fn unknown_bfmi() -> f64 {
    1.0
}

/// What is counted of a run's trajectories.
pub(crate) struct Trajectories {
    pub draws: usize,
    pub divergences: usize,
    pub at_max_depth: usize,
    pub min_bfmi: f64,
}

/// How well one value's chains mix. None of it is NaN.
#[derive(Clone, Copy)]
pub(crate) struct Mixing {
    pub rhat: f64,
    pub ess_bulk: f64,
    pub ess_tail: f64,
}

impl Mixing {
    pub fn new(rhat: f64, ess_bulk: f64, ess_tail: f64) -> Self {
        // `min` and `max` pass over a NaN, so these turn one into the worst value.
        Self { rhat: rhat.min(f64::MAX), ess_bulk: ess_bulk.max(0.0), ess_tail: ess_tail.max(0.0) }
    }

    pub fn of(summary: &Summary) -> Self {
        Self::new(summary.rhat, summary.ess_bulk, summary.ess_tail)
    }
}

impl Health {
    pub(crate) fn new(trajectories: Trajectories, values: impl Iterator<Item = Mixing>) -> Self {
        let Trajectories { draws, divergences, at_max_depth, min_bfmi } = trajectories;
        let worst = values.reduce(|a, b| Mixing {
            rhat: a.rhat.max(b.rhat),
            ess_bulk: a.ess_bulk.min(b.ess_bulk),
            ess_tail: a.ess_tail.min(b.ess_tail),
        });
        let Mixing { rhat, ess_bulk, ess_tail } = worst.unwrap_or(Mixing::new(f64::NAN, f64::NAN, f64::NAN));
        Self {
            draws,
            divergences,
            max_rhat: rhat,
            min_ess_bulk: ess_bulk,
            min_ess_tail: ess_tail,
            at_max_depth,
            min_bfmi,
        }
    }

    /// Whether the run meets the published advice for four chains: no divergence, R-hat at most 1.01, effective sizes
    /// of at least 400 and an E-BFMI of at least 0.3. At most 1% of the draws may be at the depth limit.
    pub fn is_good(&self) -> bool {
        let has_poor_trajectories = self.divergences > 0 || self.is_often_at_max_depth() || self.has_low_bfmi();
        !(has_poor_trajectories || self.has_high_rhat() || self.has_low_ess())
    }

    pub(crate) fn is_often_at_max_depth(&self) -> bool {
        self.at_max_depth as f64 > MAX_GOOD_SHARE_AT_MAX_DEPTH * self.draws as f64
    }

    pub(crate) fn has_low_bfmi(&self) -> bool {
        self.min_bfmi < MIN_GOOD_BFMI
    }

    pub(crate) fn has_high_rhat(&self) -> bool {
        self.max_rhat > MAX_GOOD_RHAT
    }

    pub(crate) fn has_low_ess(&self) -> bool {
        self.min_ess_bulk.min(self.min_ess_tail) < MIN_GOOD_ESS
    }
}
