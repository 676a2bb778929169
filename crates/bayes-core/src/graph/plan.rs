//! What a gradient has to do, worked out once from the tape.

use std::ops::Range;

use super::layout::Slot;
use super::tape::Tape;
use super::terms::{LinearTerms, Term};
use crate::block::{Block, Lanes, flat_mut};

/// Slots at most this many blocks apart have their adjoints cleared in one call. Chosen by hand: clearing a few
/// constants' adjoints too is cheaper than another call.
const MAX_CLEARED_GAP: usize = 16;

/// The work of one gradient.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The indices on the tape of the nodes that the terms need.
    pub nodes: Vec<usize>,
    /// The blocks whose adjoints a gradient writes.
    adjoint_ranges: Vec<Range<usize>>,
    linear_terms: LinearTerms,
    /// The other terms that depend on a parameter.
    terms: Vec<Term>,
    /// The sum of the terms that depend on no parameter.
    pub constant: f64,
}

impl Plan {
    /// The plan for the sum of those of the tape's terms that are `wanted`.
    ///
    /// With a closure for `wanted`, the kernels that are inlined here would be compiled again for each caller.
    pub fn new(tape: &Tape, wanted: fn(&Term) -> bool) -> Self {
        let (constant_terms, mut terms): (Vec<Term>, Vec<Term>) =
            tape.terms.iter().filter(|term| wanted(term)).partition(|term| term.is_constant());
        let mut constant = Block::ZERO;
        for term in &constant_terms {
            term.evaluate(&tape.values, &mut [], &mut constant);
        }

        let nodes = tape.ancestors(terms.iter().flat_map(|term| term.kernel.inputs()));
        let parameter_slots = tape.parameters.iter().map(|parameter| parameter.unconstrained);
        let node_slots = nodes.iter().map(|&index| tape.nodes[index].node.output);
        let adjoint_ranges = covering_ranges(parameter_slots.chain(node_slots).collect());
        let linear_terms = LinearTerms::take_from(&mut terms, &tape.values);
        Self { nodes, adjoint_ranges, linear_terms, terms, constant: constant.sum() }
    }

    /// After the forward pass, fills in every adjoint. Returns the terms that vary, with the lanes not yet summed.
    #[inline(always)]
    pub fn backward(&self, tape: &Tape, values: &[Block], adjoints: &mut [Block]) -> Block {
        for range in &self.adjoint_ranges {
            flat_mut(&mut adjoints[range.clone()]).fill(0.0);
        }
        let mut total = Block::ZERO;
        self.linear_terms.evaluate(values, adjoints, &mut total);
        for term in &self.terms {
            term.evaluate(values, adjoints, &mut total);
        }
        for &index in self.nodes.iter().rev() {
            tape.nodes[index].node.backward(values, adjoints);
        }
        total
    }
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
