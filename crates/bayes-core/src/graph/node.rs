//! One recorded operation.

use super::elementwise::{Binary, Unary};
use super::layout::{Accumulator, Slot, last_block_mask};
use super::sparse::Sparse;
use super::structured::Structured;
use crate::block::{Block, LANES};

/// What a node computes, and from which slots.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Unary {
        function: Unary,
        input: Slot,
    },
    Binary {
        function: Binary,
        left: Slot,
        right: Slot,
    },
    /// A dot product of operands that broadcast to `len` elements.
    Dot {
        left: Slot,
        right: Slot,
        len: usize,
    },
    Linear {
        map: Box<Sparse>,
        transpose: Box<Sparse>,
    },
    Structured(Structured),
}

/// An operation, and the slot that it writes. That slot lies after those of its inputs.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub output: Slot,
}

impl Node {
    /// Computes the output's value from those of the inputs.
    #[inline(always)]
    pub fn forward(&self, values: &mut [Block]) {
        let output = self.output;
        match &self.op {
            &Op::Unary { function, input } => function.forward(input, output, values),
            &Op::Binary { function, left, right } => function.forward(left, right, output, values),
            &Op::Dot { left, right, len } => values[output.start] = Block::splat(dot(left, right, len, values)),
            Op::Linear { map, .. } => map.write_product(values),
            Op::Structured(operation) => operation.forward(output, values),
        }
    }

    /// Passes the output's adjoint on to the inputs, by the chain rule.
    #[inline(always)]
    pub fn backward(&self, values: &[Block], adjoints: &mut [Block]) {
        let output = self.output;
        match &self.op {
            &Op::Unary { function, input } => function.backward(input, output, values, adjoints),
            &Op::Binary { function, left, right } => function.backward(left, right, output, values, adjoints),
            &Op::Dot { left, right, len } => dot_backward(left, right, len, output, values, adjoints),
            Op::Linear { transpose, .. } => {
                output.collapse_scalar_adjoint(adjoints);
                transpose.add_product(adjoints);
            }
            Op::Structured(operation) => operation.backward(output, values, adjoints),
        }
    }
}

#[inline(always)]
fn dot(left: Slot, right: Slot, len: usize, values: &[Block]) -> f64 {
    let full_blocks = len / LANES;
    let mut products = Block::ZERO;
    for block in 0..full_blocks {
        products += left.load(values, block) * right.load(values, block);
    }
    if !len.is_multiple_of(LANES) {
        products += left.load(values, full_blocks) * right.load(values, full_blocks) * last_block_mask(len);
    }
    products.sum()
}

#[inline(always)]
fn dot_backward(left: Slot, right: Slot, len: usize, output: Slot, values: &[Block], adjoints: &mut [Block]) {
    let mut to_left = Accumulator::new(left);
    let mut to_right = Accumulator::new(right);
    let blocks = len.div_ceil(LANES);
    let full_adjoint = Block::splat(adjoints[output.start].sum());
    let last_adjoint = full_adjoint * last_block_mask(len);
    for block in 0..blocks {
        let adjoint = if block + 1 == blocks { last_adjoint } else { full_adjoint };
        to_left.add(adjoints, block, adjoint * right.load(values, block));
        to_right.add(adjoints, block, adjoint * left.load(values, block));
    }
    to_left.finish(adjoints);
    to_right.finish(adjoints);
}
