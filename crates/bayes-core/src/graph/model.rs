//! A recorded model, and its replay.

use std::collections::HashSet;

use rand::{Rng, RngCore};
use rand_distr::StandardNormal;

use super::builder::Builder;
use super::layout::Slot;
use super::node::Node;
use super::parameters::{Name, Parameter};
use super::terms::Term;
use crate::block::{Block, flat_mut, vectorised};
use crate::{Error, LogDensity};

/// A log-density with its gradient, names and constraints. It owns a copy of its data.
#[derive(Clone, Debug)]
pub struct Model {
    initial_values: Vec<Block>,
    nodes: Vec<Node>,
    /// Indices of the nodes that the terms need, and of those that the reported values need.
    for_density: Vec<usize>,
    for_report: Vec<usize>,
    /// The runs of blocks whose adjoints a gradient writes.
    adjoint_runs: Vec<(usize, usize)>,
    terms: Vec<Term>,
    /// The sum of the terms that no parameter moves: the Jacobians', and the others'.
    constant_jacobian: f64,
    constant: f64,
    parameters: Vec<Parameter>,
    dim: usize,
    noise: Vec<Slot>,
    reported: Vec<(Name, Slot)>,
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
        let record = builder.record.into_inner();
        let dim = record.parameters.iter().map(|parameter| parameter.free.len).sum();
        if let Some(mistake) = record.mistake.or_else(|| (dim == 0).then(|| "it has no parameter".to_owned())) {
            return Err(Error::Model(mistake));
        }

        let (terms, fixed): (Vec<Term>, Vec<Term>) =
            record.terms.into_iter().partition(|term| term.kernel.inputs().iter().any(|slot| slot.varies));
        let fixed_sum = |jacobian: bool| {
            let mut total = Block::ZERO;
            let chosen = fixed.iter().filter(|term| term.jacobian == jacobian);
            chosen.for_each(|term| term.evaluate(&record.values, &mut [], &mut total));
            total.sum()
        };
        let for_density = ancestors(&record.nodes, terms.iter().flat_map(|term| term.kernel.inputs()));
        let for_report = ancestors(&record.nodes, record.reported.iter().map(|(_, slot)| slot));
        let nodes: Vec<Node> = record.nodes.into_iter().map(|(node, _)| node).collect();
        let written = record.parameters.iter().map(|p| p.free).chain(for_density.iter().map(|&n| nodes[n].out));
        Ok(Self {
            adjoint_runs: runs(written.collect()),
            constant_jacobian: fixed_sum(true),
            constant: fixed_sum(false),
            initial_values: record.values,
            nodes,
            for_density,
            for_report,
            terms,
            parameters: record.parameters,
            dim,
            noise: record.noise,
            reported: record.reported,
        })
    }

    /// The unconstrained position at which the named parameters have these values. The others are at free value 0.
    ///
    /// # Errors
    /// [`Error::Start`] for an unknown name, a wrong length, or a value outside its constraint.
    pub fn position(&self, given: &[(&str, &[f64])]) -> Result<Vec<f64>, Error> {
        if let Some((name, _)) = given.iter().find(|(name, _)| self.parameters.iter().all(|p| p.stem != *name)) {
            return Err(Error::Start(format!("the model has no parameter `{name}`")));
        }
        let (mut position, mut offset) = (vec![0.0; self.dim], 0);
        let mut values = self.initial_values.clone();
        for parameter in &self.parameters {
            if let Some((name, x)) = given.iter().find(|(name, _)| parameter.stem == *name) {
                if x.len() != parameter.len() {
                    return Err(Error::Start(format!("`{name}` has {} values, not {}", parameter.len(), x.len())));
                }
                // Its bounds may depend on the parameters before it.
                self.load(&position, &mut values);
                self.nodes.iter().take_while(|node| node.out.start < parameter.free.start).for_each(|node| {
                    node.forward(&mut values);
                });
                let free = parameter.invert(x, &values);
                if !free.iter().all(|value| value.is_finite()) {
                    return Err(Error::Start(format!("a value of `{name}` is outside its range")));
                }
                position[offset..offset + free.len()].copy_from_slice(&free);
            }
            offset += parameter.free.len;
        }
        Ok(position)
    }

    pub(crate) fn without_jacobians(&self) -> Self {
        let terms = self.terms.iter().filter(|term| !term.jacobian).copied().collect();
        Self { terms, constant_jacobian: 0.0, ..self.clone() }
    }

    /// The reported values, with any noise at zero.
    pub(crate) fn report_without_noise(&self, position: &[f64]) -> Vec<f64> {
        let mut values = self.initial_values.clone();
        self.replay(&self.for_report, position, &mut values);
        self.reported.iter().flat_map(|(_, slot)| slot.of(&values)).copied().collect()
    }

    #[inline(always)]
    fn load(&self, mut position: &[f64], values: &mut [Block]) {
        for Parameter { free, .. } in &self.parameters {
            let (own, rest) = position.split_at(free.len);
            match own {
                [scalar] => values[free.start] = Block::splat(*scalar),
                _ => {
                    free.of_mut(values).copy_from_slice(own);
                    free.pad(values);
                }
            }
            position = rest;
        }
    }

    fn replay(&self, nodes: &[usize], position: &[f64], values: &mut [Block]) {
        vectorised(
            #[inline(always)]
            || {
                self.load(position, values);
                for &node in nodes {
                    self.nodes[node].forward(values);
                }
            },
        );
    }

    fn fits(&self, workspace: &Workspace, position: &[f64]) -> bool {
        position.len() == self.dim && workspace.values.len() == self.initial_values.len()
    }
}

/// The nodes that the slots depend on, in order.
fn ancestors<'a>(nodes: &[(Node, Vec<Slot>)], slots: impl Iterator<Item = &'a Slot>) -> Vec<usize> {
    let mut needed: HashSet<usize> = slots.map(|slot| slot.start).collect();
    let mut found = Vec::new();
    for (index, (node, inputs)) in nodes.iter().enumerate().rev() {
        if needed.contains(&node.out.start) {
            needed.extend(inputs.iter().map(|slot| slot.start));
            found.push(index);
        }
    }
    found.reverse();
    found
}

/// Joins slots that are nearly adjacent, since clearing a few constants' adjoints is cheaper than another call.
fn runs(mut slots: Vec<Slot>) -> Vec<(usize, usize)> {
    slots.sort_by_key(|slot| slot.start);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for slot in slots {
        match runs.last_mut() {
            Some((_, end)) if slot.start <= *end + 16 => *end = slot.start + slot.blocks(),
            _ => runs.push((slot.start, slot.start + slot.blocks())),
        }
    }
    runs
}

impl LogDensity for Model {
    type Workspace = Workspace;

    fn dim(&self) -> usize {
        self.dim
    }

    fn workspace(&self) -> Workspace {
        Workspace { values: self.initial_values.clone(), adjoints: vec![Block::ZERO; self.initial_values.len()] }
    }

    /// Allocates nothing. Slices of the wrong length give NaN.
    fn gradient(&self, workspace: &mut Workspace, position: &[f64], mut gradient: &mut [f64]) -> f64 {
        if !self.fits(workspace, position) || gradient.len() != self.dim {
            return f64::NAN;
        }
        let (values, adjoints) = (&mut workspace.values[..], &mut workspace.adjoints[..]);
        for &(start, end) in &self.adjoint_runs {
            flat_mut(&mut adjoints[start..end]).fill(0.0);
        }
        self.replay(&self.for_density, position, values);
        let mut total = Block::ZERO;
        vectorised(
            #[inline(always)]
            || {
                for term in &self.terms {
                    term.evaluate(values, adjoints, &mut total);
                }
                for &node in self.for_density.iter().rev() {
                    self.nodes[node].backward(values, adjoints);
                }
            },
        );
        for Parameter { free, .. } in &self.parameters {
            let (own, rest) = gradient.split_at_mut(free.len);
            match own {
                [scalar] => *scalar = adjoints[free.start].sum(),
                _ => own.copy_from_slice(free.of(adjoints)),
            }
            gradient = rest;
        }
        total.sum() + self.constant + self.constant_jacobian
    }

    fn names(&self) -> Vec<String> {
        self.reported.iter().flat_map(|(name, slot)| (0..slot.len).map(|index| name.of_element(index))).collect()
    }

    fn report(&self, workspace: &mut Workspace, position: &[f64], rng: &mut dyn RngCore, mut out: &mut [f64]) {
        if !self.fits(workspace, position) || out.len() != self.reported.iter().map(|(_, slot)| slot.len).sum() {
            return out.fill(f64::NAN);
        }
        let values = &mut workspace.values;
        for slot in &self.noise {
            slot.of_mut(values).fill_with(|| rng.sample(StandardNormal));
            slot.pad(values);
        }
        self.replay(&self.for_report, position, values);
        for (_, slot) in &self.reported {
            let (own, rest) = out.split_at_mut(slot.len);
            own.copy_from_slice(slot.of(values));
            out = rest;
        }
    }
}
