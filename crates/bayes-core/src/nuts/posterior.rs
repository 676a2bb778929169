//! Every draw of a run.

use ndarray::{Array3, ArrayView2, ArrayView3, Axis};
use rayon::prelude::*;

use super::chain::Recorder;
use super::launch::ChainState;
use super::settings::Nuts;
use super::tree::Transition;
use crate::density::{LogDensity, Unreported};
use crate::diagnostics::{Summariser, Summary};
use crate::error::Error;
use crate::graph::Name;

/// The most unconstrained numbers that are kept beside the draws (1 GiB). Past that, the positions are thinned.
const MAX_KEPT_COORDINATES: usize = 1 << 27;
/// The most divergences of a chain whose place is kept. Chosen by hand, as enough to tell where they lie.
const MAX_KEPT_DIVERGENCES: usize = 50;

/// Where a trajectory diverged.
#[derive(Clone, Debug)]
pub(super) struct Divergence {
    pub position: Vec<f64>,
    /// The reported values there.
    pub values: Vec<f64>,
}

/// The draws of a run, with what the sampler noted about each.
#[derive(Clone, Debug)]
pub struct Posterior {
    names: Vec<String>,
    pub(super) variables: Vec<Name>,
    pub(super) unreported: Vec<Unreported>,
    draws: Array3<f64>,
    positions: Array3<f64>,
    /// The first divergences of each chain.
    pub(super) first_divergences: Vec<Divergence>,
    transitions: Vec<Vec<Transition>>,
    states: Vec<ChainState>,
    pub(super) max_depth: u32,
}

/// Keeps every draw of one chain.
pub(super) struct DrawRecorder<'a> {
    /// The chain's part of the array of draws that is not yet written.
    unwritten: &'a mut [f64],
    unwritten_positions: &'a mut [f64],
    values_per_draw: usize,
    /// Every so many draws have their position kept.
    position_stride: usize,
    transitions: Vec<Transition>,
    divergences: Vec<Divergence>,
}

impl Recorder for DrawRecorder<'_> {
    fn next_draw(&mut self) -> &mut [f64] {
        self.unwritten.split_off_mut(..self.values_per_draw).unwrap_or_default()
    }

    fn commit(&mut self, transition: Transition, position: &[f64]) {
        if self.transitions.len().is_multiple_of(self.position_stride)
            && let Some(kept) = self.unwritten_positions.split_off_mut(..position.len())
        {
            kept.copy_from_slice(position);
        }
        self.transitions.push(transition);
    }

    fn next_divergence(&mut self, position: &[f64]) -> Option<&mut [f64]> {
        if self.divergences.len() == MAX_KEPT_DIVERGENCES {
            return None;
        }
        self.divergences.push(Divergence { position: position.to_vec(), values: vec![0.0; self.values_per_draw] });
        Some(&mut self.divergences.last_mut()?.values)
    }
}

/// The summary of each value, for draws given as chain × draw × value.
pub(super) fn summarise_each(
    draws: ArrayView3<'_, f64>,
    indices: impl IndexedParallelIterator<Item = usize>,
) -> Vec<Summary> {
    let (chains, chain_len, _) = draws.dim();
    let summariser = Summariser::new(chains, chain_len);
    indices.map(|index| summariser.summarise(draws.index_axis(Axis(2), index))).collect()
}

impl Posterior {
    /// Makes a recorder for each chain, has `run` fill them, and joins the results.
    pub(super) fn collect(
        nuts: &Nuts,
        model: &impl LogDensity,
        names: Vec<String>,
        run: impl FnOnce(&mut [DrawRecorder<'_>]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let coordinates = nuts.chains.saturating_mul(nuts.draws).saturating_mul(model.dim());
        let position_stride = coordinates.div_ceil(MAX_KEPT_COORDINATES).max(1);
        let mut draws = Array3::zeros((nuts.chains, nuts.draws, names.len()));
        let mut positions = Array3::zeros((nuts.chains, nuts.draws.div_ceil(position_stride), model.dim()));
        let chains = draws.outer_iter_mut().zip(positions.outer_iter_mut()).map(|(draws, positions)| DrawRecorder {
            unwritten: draws.into_slice().unwrap_or_default(),
            unwritten_positions: positions.into_slice().unwrap_or_default(),
            values_per_draw: names.len(),
            position_stride,
            transitions: Vec::with_capacity(nuts.draws),
            divergences: Vec::new(),
        });
        let mut recorders: Vec<DrawRecorder<'_>> = chains.collect();
        let states = run(&mut recorders)?;
        let first_divergences = recorders.iter_mut().flat_map(|recorder| recorder.divergences.drain(..)).collect();
        let transitions = recorders.into_iter().map(|recorder| recorder.transitions).collect();
        Ok(Self {
            names,
            variables: model.variables(),
            unreported: model.unreported(),
            draws,
            positions,
            first_divergences,
            transitions,
            states,
            max_depth: nuts.max_depth,
        })
    }

    /// The name of each reported value.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// All draws, as chain × draw × value.
    pub fn draws(&self) -> ArrayView3<'_, f64> {
        self.draws.view()
    }

    /// The sampler's unconstrained positions, as chain × draw × coordinate. Past 2²⁷ numbers they are evenly thinned.
    pub fn positions(&self) -> ArrayView3<'_, f64> {
        self.positions.view()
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
        summarise_each(self.draws(), (0..self.names.len()).into_par_iter())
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
