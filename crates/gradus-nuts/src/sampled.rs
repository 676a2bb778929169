//! What a run of the sampler gives a model: moments, diagnostics and estimates.

use bayes_core::diagnostics::Health;
use bayes_core::{ChainState, Posterior, RunningSummary};
use gradus_core::{Bias, Convergence, Estimate, Scale};
use ndarray::Axis;

/// A run's result, with each value at its place in the density's names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// Posterior means.
    pub mean: Vec<f64>,
    /// Posterior standard deviations.
    pub sd: Vec<f64>,
    /// The central 90% of each posterior. It is a normal one's if the draws were too many to keep.
    pub interval: Vec<(f64, f64)>,
    /// The worst diagnostics, of the sampler's own parameters too.
    pub convergence: Convergence,
    /// Where the chains ended.
    pub states: Vec<ChainState>,
    /// Every draw, unless there were too many to keep.
    posterior: Option<Posterior>,
}

/// What gradus keeps of a run's health.
pub fn convergence(health: &Health) -> Convergence {
    Convergence::new(health.draws, health.divergences, health.max_rhat, health.min_ess_bulk)
}

impl Sampled {
    pub(crate) fn from_posterior(posterior: Posterior) -> Self {
        let summaries = posterior.summaries();
        let health = Health::of(&posterior, &summaries);
        Self {
            mean: summaries.iter().map(|summary| summary.mean).collect(),
            sd: summaries.iter().map(|summary| summary.sd).collect(),
            interval: summaries.iter().map(|summary| (summary.q05, summary.q95)).collect(),
            convergence: convergence(&health),
            states: posterior.states().to_vec(),
            posterior: Some(posterior),
        }
    }

    pub(crate) fn from_running(running: RunningSummary) -> Self {
        Self {
            interval: running.mean.iter().zip(&running.sd).map(|(&mean, &sd)| Bias::new(mean, sd).interval()).collect(),
            mean: running.mean,
            sd: running.sd,
            convergence: convergence(&running.health),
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
