//! Everything that has been recorded of a model.

use std::collections::HashSet;

use super::constraint::Parameter;
use super::layout::Slot;
use super::name::Name;
use super::node::Node;
use super::terms::Term;
use crate::block::Block;

/// The operations, terms and parameters of a model, in the order in which they were written.
#[derive(Default)]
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
    /// The first thing that was wrong with the model.
    pub error: Option<String>,
}

/// An operation with the slots that it reads.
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
