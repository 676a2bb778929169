//! One recorded operation.

use super::elementwise::{Binary, Unary};
use super::kernels::Kernel;
use super::layout::{Accumulator, Slot, last_block_mask};
use super::ln_sum_exp::{self, Component};
use super::runs::Runs;
use super::sparse::Sparse;
use super::structured::Structured;
use crate::block::{Block, Columns, LANES, Lanes};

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
    Gather(Runs),
    /// A constant matrix, whose last row is repeated in the spare lanes, times a vector.
    Dense {
        matrix: Box<Columns>,
        input: Slot,
    },
    Structured(Structured),
    Kernel(Box<Kernel>),
    LnSumExp(Vec<Component>),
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
            Op::Gather(runs) => runs.forward(output, values),
            Op::Dense { matrix, input } => {
                let (before, after) = values.split_at_mut(output.start);
                after[..output.blocks()].fill(Block::ZERO);
                matrix.add_product(input.elements(before), after);
            }
            Op::Structured(operation) => operation.forward(output, values),
            Op::Kernel(kernel) => kernel.forward(output, values),
            Op::LnSumExp(components) => ln_sum_exp::forward(components, output, values),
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
            Op::Gather(runs) => runs.backward(output, adjoints),
            Op::Dense { matrix, input } => {
                let (before, after) = adjoints.split_at_mut(output.start);
                matrix.add_transposed_product(after, input.elements_mut(before));
            }
            Op::Structured(operation) => operation.backward(output, values, adjoints),
            Op::Kernel(kernel) => kernel.backward(output, values, adjoints),
            Op::LnSumExp(components) => ln_sum_exp::backward(components, output, values, adjoints),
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
