//! Every draw of a run.

use ndarray::{Array3, ArrayView2, ArrayView3, Axis};
use rayon::prelude::*;

use super::chain::Recorder;
use super::launch::ChainState;
use super::settings::Nuts;
use super::tree::Transition;
use crate::diagnostics::{Health, Summariser, Summary};
use crate::error::Error;

/// The draws of a run, with what the sampler noted about each.
#[derive(Clone, Debug)]
pub struct Posterior {
    names: Vec<String>,
    draws: Array3<f64>,
    transitions: Vec<Vec<Transition>>,
    states: Vec<ChainState>,
}

/// Keeps every draw of one chain.
pub(super) struct DrawRecorder<'a> {
    /// The chain's part of the array of draws that is not yet written.
    unwritten: &'a mut [f64],
    values_per_draw: usize,
    transitions: Vec<Transition>,
}

impl Recorder for DrawRecorder<'_> {
    fn next_draw(&mut self) -> &mut [f64] {
        self.unwritten.split_off_mut(..self.values_per_draw).unwrap_or_default()
    }

    fn commit(&mut self, transition: Transition) {
        self.transitions.push(transition);
    }
}

impl Posterior {
    /// Makes a recorder for each chain, has `run` fill them, and joins the results.
    pub(super) fn collect(
        nuts: &Nuts,
        names: Vec<String>,
        run: impl FnOnce(&mut [DrawRecorder<'_>]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let mut draws = Array3::zeros((nuts.chains, nuts.draws, names.len()));
        let chains = draws.outer_iter_mut().map(|chain| DrawRecorder {
            unwritten: chain.into_slice().unwrap_or_default(),
            values_per_draw: names.len(),
            transitions: Vec::with_capacity(nuts.draws),
        });
        let mut recorders: Vec<DrawRecorder<'_>> = chains.collect();
        let states = run(&mut recorders)?;
        let transitions = recorders.into_iter().map(|recorder| recorder.transitions).collect();
        Ok(Self { names, draws, transitions, states })
    }

    /// The name of each reported value.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// All draws, as chain × draw × value.
    pub fn draws(&self) -> ArrayView3<'_, f64> {
        self.draws.view()
    }

    /// The draws of one value, as chain × draw.
    pub fn get(&self, name: &str) -> Option<ArrayView2<'_, f64>> {
        let index = self.names.iter().position(|other| other == name)?;
        Some(self.draws.index_axis(Axis(2), index))
    }

    /// The moments, quantiles and diagnostics of one value.
    pub fn summary(&self, name: &str) -> Option<Summary> {
        self.get(name).map(Summary::of)
    }

    /// The moments, quantiles and diagnostics of every value, in the order of the names.
    pub fn summaries(&self) -> Vec<Summary> {
        let (chains, draws, values) = self.draws.dim();
        let summariser = Summariser::new(chains, draws);
        (0..values).into_par_iter().map(|index| summariser.summarise(self.draws.index_axis(Axis(2), index))).collect()
    }

    /// The worst diagnostics over all values. With the summaries at hand, [`Health::of`] saves computing them again.
    pub fn health(&self) -> Health {
        Health::of(self, &self.summaries())
    }

    /// For each chain, what the sampler noted about each draw.
    pub fn transitions(&self) -> &[Vec<Transition>] {
        &self.transitions
    }

    /// The number of draws, after warm-up, whose trajectory diverged.
    pub fn divergences(&self) -> usize {
        self.transitions.iter().flatten().filter(|transition| transition.divergent).count()
    }

    /// Where each chain ended.
    pub fn states(&self) -> &[ChainState] {
        &self.states
    }
}

// This stands here so that `diagnostics` need not know of the sampler.
impl Health {
    /// The worst of these summaries of a posterior. Constants, such as a factor's upper triangle, do not count.
    pub fn of(posterior: &Posterior, summaries: &[Summary]) -> Self {
        let draws = posterior.transitions().iter().map(Vec::len).sum();
        Self::from_summaries(summaries, draws, posterior.divergences())
    }
}
