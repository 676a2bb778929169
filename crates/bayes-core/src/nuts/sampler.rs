//! Runs the chains in parallel, and collects their draws.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::chain::{Chain, Recorder};
use super::launch::{ChainState, Launch, Progress};
use super::posterior::Posterior;
use super::running::RunningSummary;
use super::settings::Nuts;
use crate::density::{LogDensity, repeated_name};
use crate::error::{Error, require};

/// [`Nuts::sample`] keeps at most this many numbers (8 GiB). Chosen by hand, to refuse before memory runs out.
const MAX_KEPT: f64 = (1_u64 << 30) as f64;

impl Nuts {
    /// Samples, and keeps every draw. The result depends on the seed, and not on the number of threads.
    ///
    /// # Errors
    /// A setting out of range, a start with no finite density, a density that no step size suits or that stops the
    /// run, or cancellation.
    pub fn sample<'a>(&self, model: &impl LogDensity, launch: impl Into<Launch<'a>>) -> Result<Posterior, Error> {
        let names = self.checked_names(model)?;
        let kept = self.chains as f64 * self.draws as f64 * names.len().max(1) as f64;
        require(kept <= MAX_KEPT, "chains × draws × values", "at most 2^30 (`summarise` has no limit)", kept)?;
        Posterior::collect(self, model, names, |recorders| self.run_chains(model, &launch.into(), recorders))
    }

    /// Samples like [`sample`](Self::sample), but keeps only running moments, so memory does not grow with the draws.
    pub fn summarise<'a>(
        &self,
        model: &impl LogDensity,
        launch: impl Into<Launch<'a>>,
    ) -> Result<RunningSummary, Error> {
        let names = self.checked_names(model)?;
        let unreported = model.unreported();
        RunningSummary::collect(self, names, &unreported, |recorders| self.run_chains(model, &launch.into(), recorders))
    }

    /// The model's names, after checking the settings and what a hand-written density says of itself.
    fn checked_names(&self, model: &impl LogDensity) -> Result<Vec<String>, Error> {
        self.check()?;
        let names = model.names();
        if let Some(complaint) = repeated_name(&names) {
            return Err(Error::Model(complaint));
        }
        if model.unreported().iter().any(|unreported| unreported.coordinate >= model.dim()) {
            return Err(Error::Model("an unreported coordinate is outside the position".to_owned()));
        }
        Ok(names)
    }

    /// Runs one chain for each recorder.
    fn run_chains(
        &self,
        model: &impl LogDensity,
        launch: &Launch<'_>,
        recorders: &mut [impl Recorder],
    ) -> Result<Vec<ChainState>, Error> {
        // One refusal by the watcher, or one error of the density, stops every chain.
        let is_cancelled = AtomicBool::new(false);
        let should_continue = |progress: Progress| {
            if launch.watcher.is_some_and(|watcher| !watcher(progress)) {
                is_cancelled.store(true, Ordering::Relaxed);
            }
            !is_cancelled.load(Ordering::Relaxed)
        };
        let run_chain = |(index, recorder)| {
            let outcome =
                Chain::start(model, self, launch, index).and_then(|chain| chain.run(recorder, &should_continue));
            is_cancelled.fetch_or(matches!(outcome, Err(Error::Density(_))), Ordering::Relaxed);
            outcome
        };
        let outcomes: Vec<Result<ChainState, Error>> = match recorders {
            [recorder] => vec![run_chain((0, recorder))],
            _ => recorders.par_iter_mut().enumerate().map(run_chain).collect(),
        };
        if let Some(Err(stopped)) = outcomes.iter().find(|outcome| matches!(outcome, Err(Error::Density(_)))) {
            return Err(stopped.clone());
        }
        // Collected in two steps, so that the error is that of the first chain, whichever thread ends first.
        outcomes.into_iter().collect()
    }
}
