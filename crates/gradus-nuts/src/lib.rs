#![doc = include_str!("../README.md")]

use std::sync::atomic::{AtomicUsize, Ordering};

use bayes_core::diagnostics::Health;
use bayes_core::{ChainState, Error, Launch, LogDensity, Model, Nuts, Posterior, Progress};
use gradus_core::{Convergence, Estimate, FitError, Run, Scale};
use ndarray::Axis;

/// A run that would keep more numbers than this (64 MiB) keeps running summaries instead.
const MAX_KEPT: usize = 8 << 20;
/// Chains start this far apart, unconstrained, so that R-hat can tell if they fail to meet.
const JITTER: f64 = 0.5;

/// A density, where to start on it, and for how long to sample.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    density: &'a Model,
    start: &'a [f64],
    nuts: Nuts,
    earlier: Option<&'a [ChainState]>,
}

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
    posterior: Option<Posterior>,
}

/// The sampler's error as a model's.
pub fn fit_error(error: Error) -> FitError {
    if error == Error::Cancelled { FitError::Cancelled } else { FitError::Failed(error.to_string()) }
}

impl<'a> Job<'a> {
    /// Starts near an unconstrained position.
    pub fn new(density: &'a Model, start: &'a [f64], nuts: Nuts) -> Self {
        Self { density, start, nuts, earlier: None }
    }

    /// Starts where an earlier run ended instead, with a fifth of the warm-up, if that run had the same dimension.
    pub fn resume(self, states: &'a [ChainState]) -> Self {
        let fits = states.first().is_some_and(|state| state.position.len() == self.density.dim());
        Self { earlier: fits.then_some(states), ..self }
    }

    /// Samples and keeps every draw.
    pub fn draws(self, run: &Run<'_>) -> Result<Posterior, FitError> {
        self.launch(run, |nuts, launch| nuts.sample(self.density, launch))
    }

    /// Samples and sums up. A large model keeps only running moments, so its estimates are normal.
    pub fn summarise(self, run: &Run<'_>) -> Result<Sampled, FitError> {
        let Nuts { chains, draws, .. } = self.settings(run);
        if self.density.names().len().saturating_mul(chains.saturating_mul(draws)) > MAX_KEPT {
            let running = self.launch(run, |nuts, launch| nuts.summarise(self.density, launch))?;
            let max_rhat = running.rhat.iter().fold(1.0, |worst, rhat| rhat.min(f64::MAX).max(worst));
            let min_ess = running.ess.iter().fold(f64::MAX, |least, ess| ess.max(0.0).min(least));
            let convergence = Convergence::new(chains * draws, running.divergences, max_rhat, min_ess);
            return Ok(Sampled {
                mean: running.mean,
                sd: running.sd,
                convergence,
                states: running.states,
                posterior: None,
            });
        }
        let posterior = self.draws(run)?;
        let summaries = posterior.summaries();
        let health = Health::of(&posterior, &summaries);
        Ok(Sampled {
            mean: summaries.iter().map(|summary| summary.mean).collect(),
            sd: summaries.iter().map(|summary| summary.sd).collect(),
            convergence: Convergence::new(health.draws, health.divergences, health.max_rhat, health.min_ess_bulk),
            states: posterior.states().to_vec(),
            posterior: Some(posterior),
        })
    }

    fn settings(&self, run: &Run<'_>) -> Nuts {
        let mut nuts = self.nuts;
        if run.is_rough() {
            (nuts.chains, nuts.warmup, nuts.draws) = (1, nuts.warmup.min(150), nuts.draws.min(200));
        }
        if self.earlier.is_some() {
            nuts.warmup /= 5;
        }
        nuts
    }

    fn launch<T>(&self, run: &Run<'_>, go: impl FnOnce(Nuts, Launch<'_>) -> Result<T, Error>) -> Result<T, FitError> {
        let (nuts, done) = (self.settings(run), AtomicUsize::new(0));
        let watcher = |progress: Progress| {
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            run.progress(done as f64 / (progress.total * nuts.chains) as f64).is_ok()
        };
        let launch = Launch::new(run.seed()).near(self.start, JITTER).watch(&watcher);
        go(nuts, self.earlier.map_or(launch.clone(), |states| launch.resume(states))).map_err(fit_error)
    }
}

impl Sampled {
    /// Takes the value at `index` for a grade on 0..10, and moves it onto `scale`.
    pub fn estimate(&self, index: usize, scale: Scale) -> Option<Estimate> {
        let (mean, sd) = (self.mean.get(index)?, self.sd.get(index)?);
        let Some(posterior) = &self.posterior else {
            return Some(Estimate::normal(scale, Scale::TEN.share_of(*mean), sd / Scale::TEN.range()));
        };
        Estimate::from_draws(
            scale,
            posterior.draws().index_axis(Axis(2), index).iter().map(|&x| Scale::TEN.share_of(x)),
        )
    }
}
