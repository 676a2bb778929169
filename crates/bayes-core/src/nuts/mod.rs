//! The No-U-Turn sampler: settings, and the running of chains.

mod adapt;
mod chain;
mod point;
mod posterior;
mod running;
mod tree;

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::chain::ChainState;
use self::chain::{Chain, Record};
pub use self::posterior::Posterior;
pub use self::running::RunningSummary;
pub use self::tree::Transition;
use crate::LogDensity;
use crate::error::{Error, require};

/// [`Nuts::sample`] keeps at most this many numbers (8 GiB).
const MAX_KEPT: f64 = (1_u64 << 30) as f64;

/// Multinomial NUTS, which adapts its step size and a diagonal mass matrix during warm-up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Nuts {
    /// Chains, run in parallel on rayon. Default 4.
    pub chains: usize,
    /// Iterations of each chain that tune it and are then dropped. Default 1,000.
    pub warmup: usize,
    /// Draws kept from each chain. Default 1,000.
    pub draws: usize,
    /// The mean acceptance that the step size is tuned to. Raise it against divergences. Default 0.8.
    pub target_accept: f64,
    /// A trajectory has fewer than 2^`max_depth` steps. Default 10.
    pub max_depth: u32,
}

impl Default for Nuts {
    fn default() -> Self {
        Self { chains: 4, warmup: 1000, draws: 1000, target_accept: 0.8, max_depth: 10 }
    }
}

/// How far one chain has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Counted from 0.
    pub chain: usize,
    /// Iterations done, warm-up included.
    pub done: usize,
    /// Iterations in all.
    pub total: usize,
}

/// What is particular to one run: its seed, where it starts and who watches. A bare seed converts into it.
#[derive(Clone, Default)]
pub struct Launch<'a> {
    seed: u64,
    start: Start<'a>,
    watcher: Option<&'a (dyn Fn(Progress) -> bool + Sync)>,
}

#[derive(Clone, Default)]
enum Start<'a> {
    #[default]
    Random,
    Near(&'a [f64], f64),
    Resume(&'a [ChainState]),
}

impl<'a> Launch<'a> {
    /// Each chain has its own stream of this seed, and starts uniformly within ±2 of zero, unconstrained.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Starts uniformly within ±`jitter` of an unconstrained position; see [`Model::position`](crate::Model::position).
    pub fn near(self, position: &'a [f64], jitter: f64) -> Self {
        Self { start: Start::Near(position, jitter), ..self }
    }

    /// Starts where an earlier run ended, with its tuning. After a small change of data, a short warm-up then does.
    pub fn resume(self, states: &'a [ChainState]) -> Self {
        Self { start: Start::Resume(states), ..self }
    }

    /// Calls `watcher` after each iteration, from the chain's thread. Returning `false` cancels the run.
    pub fn watch(self, watcher: &'a (dyn Fn(Progress) -> bool + Sync)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }
}

impl From<u64> for Launch<'_> {
    fn from(seed: u64) -> Self {
        Self::new(seed)
    }
}

impl Nuts {
    /// The default settings with another length of run.
    pub fn new(chains: usize, warmup: usize, draws: usize) -> Self {
        Self { chains, warmup, draws, ..Self::default() }
    }

    /// Says which setting, if any, is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        let accept = self.target_accept;
        require((1..=1024).contains(&self.chains), "chains", "from 1 to 1,024", self.chains as f64)?;
        require(self.warmup <= 1 << 30, "warmup", "at most 2^30", self.warmup as f64)?;
        require((1..=1 << 30).contains(&self.draws), "draws", "from 1 to 2^30", self.draws as f64)?;
        require(accept > 0.0 && accept < 1.0, "target_accept", "between 0 and 1", accept)?;
        require((1..=tree::MAX_DEPTH).contains(&self.max_depth), "max_depth", "from 1 to 16", self.max_depth.into())
    }

    /// Samples, and keeps every draw. The result depends on the seed, and not on the number of threads.
    ///
    /// # Errors
    /// A setting out of range, a start with no finite density, a density that no step size suits, or cancellation.
    pub fn sample<'a>(&self, model: &impl LogDensity, launch: impl Into<Launch<'a>>) -> Result<Posterior, Error> {
        self.check()?;
        let names = model.names();
        let kept = self.chains as f64 * self.draws as f64 * names.len().max(1) as f64;
        require(kept <= MAX_KEPT, "chains × draws × values", "at most 2^30 (`summarise` has no limit)", kept)?;
        Posterior::collect(self, names, |records| self.run(model, &launch.into(), records))
    }

    /// Samples like [`sample`](Self::sample), but keeps only running moments, so memory does not grow with the draws.
    pub fn summarise<'a>(
        &self,
        model: &impl LogDensity,
        launch: impl Into<Launch<'a>>,
    ) -> Result<RunningSummary, Error> {
        self.check()?;
        RunningSummary::collect(self, model.names(), |records| self.run(model, &launch.into(), records))
    }

    fn run(
        &self,
        model: &impl LogDensity,
        launch: &Launch<'_>,
        records: &mut [impl Record],
    ) -> Result<Vec<ChainState>, Error> {
        let stop = AtomicBool::new(false);
        let go_on = |progress: Progress| {
            if launch.watcher.is_some_and(|watcher| !watcher(progress)) {
                stop.store(true, Ordering::Relaxed);
            }
            !stop.load(Ordering::Relaxed)
        };
        let one = |(index, record)| Chain::start(model, self, launch, index)?.run(record, &go_on);
        let ends: Vec<Result<ChainState, Error>> = match records {
            [record] => vec![one((0, record))],
            _ => records.par_iter_mut().enumerate().map(one).collect(),
        };
        ends.into_iter().collect()
    }
}
