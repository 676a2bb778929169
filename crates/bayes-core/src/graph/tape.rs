//! Everything that has been recorded of a model.

use std::collections::{HashMap, HashSet};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use rand::RngCore;

use super::checks::Statement;
use super::constraint::Parameter;
use super::elementwise::{Binary, Unary};
use super::layout::Slot;
use super::name::Name;
use super::node::Node;
use super::terms::Term;
use crate::block::{Block, Lanes};
use crate::error::Error;

/// The operations, terms and parameters of a model, in the order in which they were written.
#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    /// The constants, and room for everything else.
    pub values: Vec<Block>,
    /// The operations, in the order of their output slots.
    pub nodes: Vec<RecordedNode>,
    pub terms: Vec<Term>,
    pub parameters: Vec<Parameter>,
    /// The slots that get new standard normal values for each draw.
    pub noise: Vec<Slot>,
    pub reported: Vec<Reported>,
    pub statements: Vec<Statement>,
    /// How many of the statements add to the log-density.
    pub density_statements: usize,
    pub observed: Vec<Observed>,
    /// The slot of each expression that was recorded, so that none is computed twice.
    pub known: HashMap<Expression, Slot>,
    /// The parts of each vector that was joined from others.
    pub parts: HashMap<Slot, Vec<Slot>>,
    /// Whether an entry of a constant matrix is NaN or infinite.
    pub has_odd_weight: bool,
    /// The first thing that was wrong with the model.
    pub error: Option<String>,
}

/// A small expression, by which its result is found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    /// A number, by its bits.
    Number(u64),
    Unary(Unary, Slot),
    Binary(Binary, Slot, Slot),
    Element(Slot, usize),
}

/// Appends a new random set of observations, given the values of all nodes.
pub(super) type Replicate =
    dyn Fn(&[Block], &mut dyn RngCore, &mut Vec<f64>) -> Result<(), Error> + Send + Sync + RefUnwindSafe;

/// The data of one statement, and their distribution.
#[derive(Clone)]
pub(super) struct Observed {
    /// The log-likelihood of each observation.
    pub ln_likelihood: Slot,
    /// None if the user gave only the log-likelihood.
    pub replicate: Option<Arc<Replicate>>,
}

impl std::fmt::Debug for Observed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Observed").field("ln_likelihood", &self.ln_likelihood).finish_non_exhaustive()
    }
}

/// An operation with the slots that it reads.
#[derive(Clone, Debug)]
pub(super) struct RecordedNode {
    pub node: Node,
    pub inputs: Vec<Slot>,
}

/// A vector that is kept with each draw.
#[derive(Clone, Debug)]
pub(super) struct Reported {
    pub name: Name,
    pub slot: Slot,
}

impl Tape {
    /// An empty tape, with block 0 set aside to stay zero.
    pub fn new() -> Self {
        Self { values: vec![Block::ZERO], ..Self::default() }
    }

    /// Whether a vector is reported, alone or joined with others.
    pub fn reports(&self, slot: Slot) -> bool {
        let has_part = |whole: Slot| self.parts.get(&whole).is_some_and(|parts| parts.contains(&slot));
        self.reported.iter().any(|reported| reported.slot == slot || has_part(reported.slot))
    }

    /// The node that writes a slot. Parameters, noise and constants have none.
    pub fn producer_of(&self, slot: Slot) -> Option<&Node> {
        let index = self.nodes.binary_search_by_key(&slot.start, |recorded| recorded.node.output.start).ok()?;
        Some(&self.nodes[index].node)
    }

    /// The indices of the nodes that the slots depend on, in rising order.
    pub fn ancestors(&self, slots: impl Iterator<Item = Slot>) -> Vec<usize> {
        let mut needed: HashSet<usize> = slots.map(|slot| slot.start).collect();
        let mut ancestors = Vec::new();
        for (index, recorded) in self.nodes.iter().enumerate().rev() {
            if needed.contains(&recorded.node.output.start) {
                needed.extend(recorded.inputs.iter().map(|slot| slot.start));
                ancestors.push(index);
            }
        }
        ancestors.reverse();
        ancestors
    }
}
