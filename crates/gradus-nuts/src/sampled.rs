//! What a run of the sampler gives a model: moments, diagnostics and estimates.

use bayes_core::diagnostics::Health;
use bayes_core::{ChainState, Posterior, RunningSummary};
use gradus_core::{Convergence, Estimate, Scale};
use ndarray::Axis;

/// A run's result, with each value at its place in the density's names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// Posterior means.
    pub mean: Vec<f64>,
    /// Posterior standard deviations.
    pub sd: Vec<f64>,
    /// The worst diagnostics.
    pub convergence: Convergence,
    /// Where the chains ended.
    pub states: Vec<ChainState>,
    /// Every draw, unless there were too many to keep.
    posterior: Option<Posterior>,
}

impl Sampled {
    pub(crate) fn from_posterior(posterior: Posterior) -> Self {
        let summaries = posterior.summaries();
        let health = Health::of(&posterior, &summaries);
        Self {
            mean: summaries.iter().map(|summary| summary.mean).collect(),
            sd: summaries.iter().map(|summary| summary.sd).collect(),
            convergence: Convergence::new(health.draws, health.divergences, health.max_rhat, health.min_ess_bulk),
            states: posterior.states().to_vec(),
            posterior: Some(posterior),
        }
    }

    /// From the running moments of `total_draws` draws, those of all chains together.
    pub(crate) fn from_running(running: RunningSummary, total_draws: usize) -> Self {
        // `min` and `max` pass over a NaN, so the inner calls turn one into the worst value.
        let max_rhat = running.rhat.iter().map(|rhat| rhat.min(f64::MAX)).fold(1.0, f64::max);
        let min_ess = running.ess.iter().map(|ess| ess.max(0.0)).fold(f64::MAX, f64::min);
        Self {
            mean: running.mean,
            sd: running.sd,
            convergence: Convergence::new(total_draws, running.divergences, max_rhat, min_ess),
            states: running.states,
            posterior: None,
        }
    }

    /// Takes the value at `index` for a grade on 0..10, and moves it onto `scale`.
    pub fn estimate(&self, index: usize, scale: Scale) -> Option<Estimate> {
        let mean = *self.mean.get(index)?;
        let sd = *self.sd.get(index)?;
        let Some(posterior) = &self.posterior else {
            return Some(Estimate::normal(scale, Scale::TEN.share_of(mean), sd / Scale::TEN.range()));
        };
        let grades = posterior.draws().index_axis_move(Axis(2), index);
        Estimate::from_draws(scale, grades.iter().map(|&grade| Scale::TEN.share_of(grade)))
    }
}
