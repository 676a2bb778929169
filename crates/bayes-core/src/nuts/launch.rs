//! What is particular to one run: its seed, its start and its watcher.

use serde::{Deserialize, Serialize};

use super::metric::Direction;

/// Where a chain ended, and how it was tuned. [`Launch::resume`] starts from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChainState {
    /// The last draw, unconstrained.
    pub position: Vec<f64>,
    /// The diagonal part of the inverse mass matrix.
    pub inverse_mass: Vec<f64>,
    /// The directions in which that matrix departs from its diagonal part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) directions: Vec<Direction>,
    /// The leapfrog step size.
    pub step_size: f64,
    /// Gradients evaluated, warm-up included.
    pub gradients: u64,
}

impl ChainState {
    /// The number of directions in which the mass matrix is not diagonal. With one for each coordinate, it is dense.
    pub fn rank(&self) -> usize {
        self.directions.len()
    }
}

/// How far one chain has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The chain's index, counted from 0.
    pub chain: usize,
    /// Iterations done, warm-up included.
    pub done: usize,
    /// Iterations in all.
    pub total: usize,
}

/// What is particular to one run: its seed, where it starts and who watches. A bare seed converts into it.
#[derive(Clone, Default)]
pub struct Launch<'a> {
    pub(super) seed: u64,
    pub(super) start: Start<'a>,
    pub(super) watcher: Option<&'a (dyn Fn(Progress) -> bool + Sync)>,
}

/// Where the chains start.
#[derive(Clone, Default)]
pub(super) enum Start<'a> {
    #[default]
    Random,
    Near {
        position: &'a [f64],
        jitter: f64,
    },
    Resume(&'a [ChainState]),
}

impl<'a> Launch<'a> {
    /// Each chain has its own stream of this seed, and starts uniformly within ±2 of zero, unconstrained.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Starts uniformly within ±`jitter` of an unconstrained position; see [`Model::position`](crate::Model::position).
    pub fn near(self, position: &'a [f64], jitter: f64) -> Self {
        Self { start: Start::Near { position, jitter }, ..self }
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
