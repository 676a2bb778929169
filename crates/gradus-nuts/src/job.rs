//! Runs NUTS with a caller's seed, progress and cancellation.

use std::sync::atomic::{AtomicUsize, Ordering};

use bayes_core::{ChainState, Error, Launch, LogDensity, Model, Nuts, Posterior, Progress};
use gradus_core::{FitError, Run};

use crate::sampled::Sampled;

/// A run that would keep more numbers than this (64 MiB) keeps running summaries instead. Chosen by hand.
const MAX_KEPT: usize = 8 << 20;
/// Chains start within this of the given position, unconstrained. Chosen by hand: far enough apart that R-hat can
/// tell if they fail to meet.
const JITTER: f64 = 0.5;
/// The most warm-up iterations of a rough run's only chain. Chosen by hand, as enough for a posterior mean.
const ROUGH_WARMUP: usize = 150;
/// The most draws of a rough run's only chain. Chosen by hand, as enough for a posterior mean.
const ROUGH_DRAWS: usize = 200;
/// A resumed run's warm-up is this many times shorter. Chosen by hand: its chains are tuned already.
const RESUMED_WARMUP_DIVISOR: usize = 5;

/// A density, where to start on it, and for how long to sample.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    density: &'a Model,
    start: &'a [f64],
    nuts: Nuts,
    resumed: Option<&'a [ChainState]>,
}

/// Converts the sampler's error into a model's, and keeps a cancellation apart from a failure.
pub fn fit_error(error: Error) -> FitError {
    if error == Error::Cancelled { FitError::Cancelled } else { FitError::Failed(error.to_string()) }
}

impl<'a> Job<'a> {
    /// Starts near an unconstrained position.
    pub fn new(density: &'a Model, start: &'a [f64], nuts: Nuts) -> Self {
        Self { density, start, nuts, resumed: None }
    }

    /// Starts where an earlier run ended instead, with a fifth of the warm-up, if that run had the same dimension.
    pub fn resume(self, states: &'a [ChainState]) -> Self {
        let has_same_dim = states.first().is_some_and(|state| state.position.len() == self.density.dim());
        Self { resumed: has_same_dim.then_some(states), ..self }
    }

    /// Samples and keeps every draw.
    pub fn draws(self, run: &Run<'_>) -> Result<Posterior, FitError> {
        self.launch(run, |nuts, launch| nuts.sample(self.density, launch))
    }

    /// Samples and sums up. A large model keeps only running moments, so its estimates are normal.
    ///
    /// A resumed run that cannot start, or whose chains do not meet, is run again from the usual start.
    pub fn summarise(self, run: &Run<'_>) -> Result<Sampled, FitError> {
        let outcome = self.summarise_once(run);
        let would_mend = match &outcome {
            // Divergences come from the density, and a rough run is too short to judge.
            Ok(Sampled { convergence, .. }) => convergence.is_poor() && convergence.divergences == 0 && !run.is_rough(),
            Err(error) => *error != FitError::Cancelled,
        };
        if self.resumed.is_some() && would_mend { Self { resumed: None, ..self }.summarise_once(run) } else { outcome }
    }

    fn summarise_once(self, run: &Run<'_>) -> Result<Sampled, FitError> {
        let Nuts { chains, draws, .. } = self.settings(run);
        let total_draws = chains.saturating_mul(draws);
        if self.density.names().len().saturating_mul(total_draws) > MAX_KEPT {
            let running = self.launch(run, |nuts, launch| nuts.summarise(self.density, launch))?;
            return Ok(Sampled::from_running(running));
        }
        Ok(Sampled::from_posterior(self.draws(run)?))
    }

    /// The sampler's settings, shortened for a rough or a resumed run.
    fn settings(&self, run: &Run<'_>) -> Nuts {
        let mut nuts = self.nuts;
        if run.is_rough() {
            nuts.chains = 1;
            nuts.warmup = nuts.warmup.min(ROUGH_WARMUP);
            nuts.draws = nuts.draws.min(ROUGH_DRAWS);
        }
        if self.resumed.is_some() {
            nuts.warmup /= RESUMED_WARMUP_DIVISOR;
        }
        nuts
    }

    /// Calls `sample` with this job's settings and start, and with a watcher that passes progress on to `run`.
    fn launch<T>(
        &self,
        run: &Run<'_>,
        sample: impl FnOnce(Nuts, Launch<'_>) -> Result<T, Error>,
    ) -> Result<T, FitError> {
        let nuts = self.settings(run);
        let iterations_done = AtomicUsize::new(0);
        let watcher = |progress: Progress| {
            let done = iterations_done.fetch_add(1, Ordering::Relaxed) + 1;
            let total = progress.total * nuts.chains;
            run.progress(done as f64 / total as f64).is_ok()
        };
        let launch = Launch::new(run.seed()).watch(&watcher);
        let launch = match self.resumed {
            Some(states) => launch.resume(states),
            None => launch.near(self.start, JITTER),
        };
        sample(nuts, launch).map_err(fit_error)
    }
}
