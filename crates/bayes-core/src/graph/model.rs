//! A recorded model, and its replay.

use std::ops::Range;

use rand::{Rng, RngCore};
use rand_distr::StandardNormal;

use super::builder::Builder;
use super::constraint::Parameter;
use super::layout::{Dependence, Slot};
use super::node::Node;
use super::tape::{Reported, Tape};
use super::terms::Term;
use crate::block::{Block, flat_mut, vectorised};
use crate::density::LogDensity;
use crate::error::Error;

/// Slots at most this many blocks apart have their adjoints cleared in one call. Chosen by hand: clearing a few
/// constants' adjoints too is cheaper than another call.
const MAX_CLEARED_GAP: usize = 16;

/// A log-density with its gradient, names and constraints. It owns a copy of its data.
#[derive(Clone, Debug)]
pub struct Model {
    /// The constants, and room for everything else.
    initial_values: Vec<Block>,
    nodes: Vec<Node>,
    /// Indices of the nodes that the terms need.
    density_nodes: Vec<usize>,
    /// Indices of the nodes that the reported values need.
    report_nodes: Vec<usize>,
    /// The blocks whose adjoints a gradient writes.
    adjoint_ranges: Vec<Range<usize>>,
    /// The terms that depend on a parameter.
    terms: Vec<Term>,
    /// The sum of the log-Jacobian terms that depend on no parameter.
    constant_jacobian: f64,
    /// The sum of the other terms that depend on no parameter.
    constant: f64,
    parameters: Vec<Parameter>,
    dim: usize,
    noise: Vec<Slot>,
    reported: Vec<Reported>,
}

/// The values and adjoints of one [`Model`]'s nodes.
#[derive(Clone, Debug)]
pub struct Workspace {
    values: Vec<Block>,
    adjoints: Vec<Block>,
}

impl Model {
    /// Runs `write` once, and records what it does.
    ///
    /// # Errors
    /// [`Error::Model`] if lengths do not match, an index is out of range, or there is no parameter.
    pub fn build(write: impl FnOnce(&Builder)) -> Result<Self, Error> {
        let builder = Builder::new();
        write(&builder);
        Self::from_tape(builder.tape.into_inner())
    }

    fn from_tape(tape: Tape) -> Result<Self, Error> {
        if let Some(error) = tape.error {
            return Err(Error::Model(error));
        }
        let dim = tape.parameters.iter().map(|parameter| parameter.unconstrained.len).sum();
        if dim == 0 {
            return Err(Error::Model("it has no parameter".to_owned()));
        }

        let (terms, constant_terms): (Vec<Term>, Vec<Term>) =
            tape.terms.iter().partition(|term| Dependence::of(&term.kernel.inputs()).on_parameters);
        let constant_jacobian = sum_of_constants(constant_terms.iter().filter(|term| term.is_jacobian), &tape.values);
        let constant = sum_of_constants(constant_terms.iter().filter(|term| !term.is_jacobian), &tape.values);

        let density_nodes = tape.ancestors(terms.iter().flat_map(|term| term.kernel.inputs()));
        let report_nodes = tape.ancestors(tape.reported.iter().map(|reported| reported.slot));
        let nodes: Vec<Node> = tape.nodes.into_iter().map(|recorded| recorded.node).collect();

        let parameter_slots = tape.parameters.iter().map(|parameter| parameter.unconstrained);
        let node_slots = density_nodes.iter().map(|&index| nodes[index].output);
        let adjoint_ranges = covering_ranges(parameter_slots.chain(node_slots).collect());
        Ok(Self {
            initial_values: tape.values,
            nodes,
            density_nodes,
            report_nodes,
            adjoint_ranges,
            terms,
            constant_jacobian,
            constant,
            parameters: tape.parameters,
            dim,
            noise: tape.noise,
            reported: tape.reported,
        })
    }

    /// The unconstrained position at which the named parameters have these values. The others' coordinates are 0.
    ///
    /// # Errors
    /// [`Error::Start`] for an unknown name, a wrong length, or a value outside its constraint.
    pub fn position(&self, given: &[(&str, &[f64])]) -> Result<Vec<f64>, Error> {
        for (name, _) in given {
            if !self.parameters.iter().any(|parameter| parameter.stem == *name) {
                return Err(Error::Start(format!("the model has no parameter `{name}`")));
            }
        }
        let mut position = vec![0.0; self.dim];
        let mut values = self.initial_values.clone();
        let mut offset = 0;
        for parameter in &self.parameters {
            if let Some((_, constrained)) = given.iter().find(|(name, _)| parameter.stem == *name) {
                let coordinates = self.unconstrain(parameter, constrained, &position, &mut values)?;
                position[offset..offset + coordinates.len()].copy_from_slice(&coordinates);
            }
            offset += parameter.unconstrained.len;
        }
        Ok(position)
    }

    /// One parameter's coordinates. Its bounds may depend on the parameters before it, which `position` holds.
    fn unconstrain(
        &self,
        parameter: &Parameter,
        constrained: &[f64],
        position: &[f64],
        values: &mut [Block],
    ) -> Result<Vec<f64>, Error> {
        let name = &parameter.stem;
        let expected_len = parameter.constrained_len();
        if constrained.len() != expected_len {
            return Err(Error::Start(format!("`{name}` has {expected_len} values, not {}", constrained.len())));
        }
        self.load_position(position, values);
        for node in self.nodes.iter().take_while(|node| node.output.start < parameter.unconstrained.start) {
            node.forward(values);
        }
        let coordinates = parameter.unconstrain(constrained, values);
        if !coordinates.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(Error::Start(format!("a value of `{name}` is outside its range")));
        }
        Ok(coordinates)
    }

    /// The same model as a density of the constrained parameters.
    pub(crate) fn without_jacobians(&self) -> Self {
        let terms = self.terms.iter().filter(|term| !term.is_jacobian).copied().collect();
        Self { terms, constant_jacobian: 0.0, ..self.clone() }
    }

    /// The reported values, with any noise at zero.
    pub(crate) fn report_without_noise(&self, position: &[f64]) -> Vec<f64> {
        let mut values = self.initial_values.clone();
        self.forward(&self.report_nodes, position, &mut values);
        self.reported.iter().flat_map(|reported| reported.slot.elements(&values)).copied().collect()
    }

    /// Copies each parameter's coordinates into its slot.
    #[inline(always)]
    fn load_position(&self, mut position: &[f64], values: &mut [Block]) {
        for Parameter { unconstrained: slot, .. } in &self.parameters {
            let (coordinates, rest) = position.split_at(slot.len);
            match coordinates {
                [scalar] => values[slot.start] = Block::splat(*scalar),
                _ => {
                    slot.elements_mut(values).copy_from_slice(coordinates);
                    slot.pad(values);
                }
            }
            position = rest;
        }
    }

    /// Copies each parameter's adjoint into its part of the gradient.
    #[inline(always)]
    fn store_gradient(&self, adjoints: &[Block], mut gradient: &mut [f64]) {
        for Parameter { unconstrained: slot, .. } in &self.parameters {
            let (partials, rest) = gradient.split_at_mut(slot.len);
            match partials {
                [scalar] => *scalar = adjoints[slot.start].sum(),
                _ => partials.copy_from_slice(slot.elements(adjoints)),
            }
            gradient = rest;
        }
    }

    /// The forward pass: computes the nodes with these indices at a position.
    fn forward(&self, node_indices: &[usize], position: &[f64], values: &mut [Block]) {
        vectorised(
            #[inline(always)]
            || {
                self.load_position(position, values);
                for &index in node_indices {
                    self.nodes[index].forward(values);
                }
            },
        );
    }

    /// Whether a workspace and a position have this model's sizes.
    fn sizes_match(&self, workspace: &Workspace, position: &[f64]) -> bool {
        position.len() == self.dim && workspace.values.len() == self.initial_values.len()
    }
}

/// The sum of terms that depend on no parameter, and so touch no adjoint.
fn sum_of_constants<'a>(terms: impl Iterator<Item = &'a Term>, values: &[Block]) -> f64 {
    let mut total = Block::ZERO;
    for term in terms {
        term.evaluate(values, &mut [], &mut total);
    }
    total.sum()
}

/// Ranges of blocks that cover the slots, with near neighbours joined.
fn covering_ranges(mut slots: Vec<Slot>) -> Vec<Range<usize>> {
    slots.sort_by_key(|slot| slot.start);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for slot in slots {
        let end = slot.start + slot.blocks();
        match ranges.last_mut() {
            Some(last) if slot.start <= last.end + MAX_CLEARED_GAP => last.end = end,
            _ => ranges.push(slot.start..end),
        }
    }
    ranges
}

impl LogDensity for Model {
    type Workspace = Workspace;

    fn dim(&self) -> usize {
        self.dim
    }

    fn workspace(&self) -> Workspace {
        Workspace { values: self.initial_values.clone(), adjoints: vec![Block::ZERO; self.initial_values.len()] }
    }

    /// Returns the log-density and writes its gradient, without allocating. Slices of the wrong length give NaN.
    fn gradient(&self, workspace: &mut Workspace, position: &[f64], gradient: &mut [f64]) -> f64 {
        if !self.sizes_match(workspace, position) || gradient.len() != self.dim {
            return f64::NAN;
        }
        let values = &mut workspace.values[..];
        let adjoints = &mut workspace.adjoints[..];
        for range in &self.adjoint_ranges {
            flat_mut(&mut adjoints[range.clone()]).fill(0.0);
        }
        self.forward(&self.density_nodes, position, values);
        let mut total = Block::ZERO;
        vectorised(
            #[inline(always)]
            || {
                for term in &self.terms {
                    term.evaluate(values, adjoints, &mut total);
                }
                for &index in self.density_nodes.iter().rev() {
                    self.nodes[index].backward(values, adjoints);
                }
            },
        );
        self.store_gradient(adjoints, gradient);
        total.sum() + self.constant + self.constant_jacobian
    }

    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Reported { name, slot } in &self.reported {
            names.extend((0..slot.len).map(|index| name.of_element(index)));
        }
        names
    }

    fn report(&self, workspace: &mut Workspace, position: &[f64], rng: &mut dyn RngCore, mut out: &mut [f64]) {
        let reported_len: usize = self.reported.iter().map(|reported| reported.slot.len).sum();
        if !self.sizes_match(workspace, position) || out.len() != reported_len {
            out.fill(f64::NAN);
            return;
        }
        let values = &mut workspace.values;
        for slot in &self.noise {
            slot.elements_mut(values).fill_with(|| rng.sample(StandardNormal));
            slot.pad(values);
        }
        self.forward(&self.report_nodes, position, values);
        for Reported { slot, .. } in &self.reported {
            let (destination, rest) = out.split_at_mut(slot.len);
            destination.copy_from_slice(slot.elements(values));
            out = rest;
        }
    }
}
