//! A recorded model, and its replay.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::{Rng, RngCore};
use rand_distr::StandardNormal;

use super::builder::Builder;
use super::constraint::Parameter;
use super::name::Name;
use super::plan::Plan;
use super::tape::{Reported, Tape};
use crate::block::{Block, Lanes, flat, vectorised};
use crate::density::{LogDensity, Unreported, repeated_name};
use crate::error::Error;

/// The number of models that have been built, which gives each its own identity.
static MODEL_COUNT: AtomicU64 = AtomicU64::new(0);

/// A log-density with its gradient, names and constraints. It owns a copy of its data.
#[derive(Clone, Debug)]
pub struct Model {
    /// Shared with its clones and its workspaces.
    identity: u64,
    pub(super) tape: Arc<Tape>,
    pub(super) plan: Plan,
    /// The indices of the nodes that the reported values need.
    report_nodes: Vec<usize>,
    dim: usize,
}

/// The values and adjoints of one [`Model`]'s nodes. They include its data, so it serves no other model.
#[derive(Clone, Debug)]
pub struct Workspace {
    identity: u64,
    pub(super) values: Vec<Block>,
    adjoints: Vec<Block>,
}

impl Model {
    /// Runs `write` once, and records what it does.
    ///
    /// # Errors
    /// [`Error::Model`] if lengths do not match, an index is out of range, data or a constant are outside what their
    /// term takes, a name is used twice, or there is no parameter. Terms are counted from 1, and indices from 0.
    pub fn build(write: impl FnOnce(&Builder)) -> Result<Self, Error> {
        let builder = Builder::new();
        write(&builder);
        Self::of_tape(builder.tape.into_inner())
    }

    /// Checks a finished tape, and plans its gradient.
    ///
    /// It is not generic, so that it is compiled once, and not for each model.
    fn of_tape(mut tape: Tape) -> Result<Self, Error> {
        if let Some(error) = tape.error {
            return Err(Error::Model(error));
        }
        let dim = tape.parameters.iter().map(|parameter| parameter.unconstrained.len).sum();
        if dim == 0 {
            return Err(Error::Model("it has no parameter".to_owned()));
        }
        tape.known = HashMap::new();
        let model = Self {
            identity: MODEL_COUNT.fetch_add(1, Ordering::Relaxed),
            plan: Plan::new(&tape, |_| true),
            report_nodes: tape.ancestors(tape.reported.iter().map(|reported| reported.slot)),
            tape: Arc::new(tape),
            dim,
        };
        match repeated_name(&model.names()).or_else(|| model.fault_in_data()) {
            Some(fault) => Err(Error::Model(fault)),
            None => Ok(model),
        }
    }

    /// Where data that are not finite reach the density. Such data do no harm if they are left out, as by a gather.
    fn fault_in_data(&self) -> Option<String> {
        let has_nan = self.tape.has_odd_weight || flat(&self.tape.values).iter().any(|value| value.is_nan());
        if has_nan || !self.plan.constant.is_finite() { self.explain(&vec![0.0; self.dim]) } else { None }
    }

    /// The same model as a density of the constrained parameters.
    pub(crate) fn without_jacobians(&self) -> Self {
        Self { plan: Plan::new(&self.tape, |term| !term.is_jacobian), ..self.clone() }
    }

    /// The reported values, with any noise at zero.
    pub(crate) fn report_without_noise(&self, position: &[f64]) -> Vec<f64> {
        let mut values = self.tape.values.clone();
        self.forward(&self.report_nodes, position, &mut values);
        self.tape.reported.iter().flat_map(|reported| reported.slot.elements(&values)).copied().collect()
    }

    /// Copies each parameter's coordinates into its slot.
    #[inline(always)]
    pub(super) fn load_position(&self, mut position: &[f64], values: &mut [Block]) {
        for Parameter { unconstrained: slot, .. } in &self.tape.parameters {
            let (coordinates, rest) = position.split_at(slot.len);
            slot.store(coordinates, values);
            position = rest;
        }
    }

    /// Copies each parameter's adjoint into its part of the gradient.
    #[inline(always)]
    fn store_gradient(&self, adjoints: &[Block], mut gradient: &mut [f64]) {
        for Parameter { unconstrained: slot, .. } in &self.tape.parameters {
            let (partials, rest) = gradient.split_at_mut(slot.len);
            match partials {
                [scalar] => *scalar = adjoints[slot.start].sum(),
                _ => partials.copy_from_slice(slot.elements(adjoints)),
            }
            gradient = rest;
        }
    }

    /// The forward pass: computes the nodes with these indices at a position.
    pub(super) fn forward(&self, node_indices: &[usize], position: &[f64], values: &mut [Block]) {
        vectorised(
            #[inline(always)]
            || {
                self.load_position(position, values);
                for &index in node_indices {
                    self.tape.nodes[index].node.forward(values);
                }
            },
        );
    }

    /// Whether a workspace and a position are this model's.
    fn owns(&self, workspace: &Workspace, position: &[f64]) -> bool {
        position.len() == self.dim && workspace.identity == self.identity
    }
}

impl LogDensity for Model {
    type Workspace = Workspace;

    fn dim(&self) -> usize {
        self.dim
    }

    fn workspace(&self) -> Workspace {
        let values = self.tape.values.clone();
        Workspace { identity: self.identity, adjoints: vec![Block::ZERO; values.len()], values }
    }

    /// Returns the log-density and writes its gradient, without allocating.
    ///
    /// Slices of the wrong length, or another model's workspace, give NaN.
    fn gradient(&self, workspace: &mut Workspace, position: &[f64], gradient: &mut [f64]) -> f64 {
        if !self.owns(workspace, position) || gradient.len() != self.dim {
            return f64::NAN;
        }
        let values = &mut workspace.values[..];
        let adjoints = &mut workspace.adjoints[..];
        self.forward(&self.plan.nodes, position, values);
        let total = vectorised(
            #[inline(always)]
            || self.plan.backward(&self.tape, values, adjoints),
        );
        self.store_gradient(adjoints, gradient);
        total.sum() + self.plan.constant
    }

    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Reported { name, slot } in &self.tape.reported {
            names.extend((0..slot.len).map(|index| name.of_element(index)));
        }
        names
    }

    fn variables(&self) -> Vec<Name> {
        self.tape.reported.iter().map(|reported| reported.name.clone()).collect()
    }

    fn unreported(&self) -> Vec<Unreported> {
        let mut unreported = Vec::new();
        let mut first = 0;
        for parameter in &self.tape.parameters {
            let len = parameter.unconstrained.len;
            if !self.tape.reports(parameter.value) {
                unreported
                    .extend((0..len).map(|index| Unreported::new(first + index, parameter.coordinate_name(index))));
            }
            first += len;
        }
        unreported
    }

    fn report(&self, workspace: &mut Workspace, position: &[f64], rng: &mut dyn RngCore, mut out: &mut [f64]) {
        let reported_len: usize = self.tape.reported.iter().map(|reported| reported.slot.len).sum();
        if !self.owns(workspace, position) || out.len() != reported_len {
            out.fill(f64::NAN);
            return;
        }
        let values = &mut workspace.values;
        for slot in &self.tape.noise {
            slot.elements_mut(values).fill_with(|| rng.sample(StandardNormal));
            slot.pad(values);
        }
        self.forward(&self.report_nodes, position, values);
        for Reported { slot, .. } in &self.tape.reported {
            let (destination, rest) = out.split_at_mut(slot.len);
            destination.copy_from_slice(slot.elements(values));
            out = rest;
        }
    }

    fn explain(&self, position: &[f64]) -> Option<String> {
        self.first_fault(position)
    }
}
