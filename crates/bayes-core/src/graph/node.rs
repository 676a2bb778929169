//! One recorded operation.

use super::elementwise::{Binary, Unary};
use super::layout::{Accumulator, Slot, last_mask};
use super::sparse::Sparse;
use super::structured::Structured;
use crate::block::{Block, LANES};

#[derive(Clone, Debug)]
pub(super) enum Op {
    Unary(Unary, Slot),
    Binary(Binary, [Slot; 2]),
    /// With the operands' common length.
    Dot([Slot; 2], usize),
    Linear {
        map: Box<Sparse>,
        transpose: Box<Sparse>,
    },
    Structured(Structured),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub out: Slot,
}

impl Node {
    #[inline(always)]
    pub fn forward(&self, values: &mut [Block]) {
        let out = self.out;
        match &self.op {
            Op::Unary(f, input) => f.forward(*input, out, values),
            Op::Binary(f, inputs) => f.forward(*inputs, out, values),
            &Op::Dot([left, right], len) => {
                let mut sum = Block::ZERO;
                for block in 0..len / LANES {
                    sum += left.load(values, block) * right.load(values, block);
                }
                if !len.is_multiple_of(LANES) {
                    sum += left.load(values, len / LANES) * right.load(values, len / LANES) * last_mask(len);
                }
                values[out.start] = Block::splat(sum.sum());
            }
            Op::Linear { map, .. } => map.apply::<false>(values),
            Op::Structured(f) => f.forward(out, values),
        }
    }

    #[inline(always)]
    pub fn backward(&self, values: &[Block], adjoints: &mut [Block]) {
        let out = self.out;
        match &self.op {
            Op::Unary(f, input) => f.backward(*input, out, values, adjoints),
            Op::Binary(f, inputs) => f.backward(*inputs, out, values, adjoints),
            &Op::Dot([left, right], len) => {
                let (mut to_left, mut to_right) = (Accumulator::new(left), Accumulator::new(right));
                let (blocks, whole) = (len.div_ceil(LANES), Block::splat(adjoints[out.start].sum()));
                let last = whole * last_mask(len);
                for block in 0..blocks {
                    let above = if block + 1 == blocks { last } else { whole };
                    to_left.add(adjoints, block, above * right.load(values, block));
                    to_right.add(adjoints, block, above * left.load(values, block));
                }
                to_left.finish(adjoints);
                to_right.finish(adjoints);
            }
            Op::Linear { transpose, .. } => {
                out.collapse(adjoints);
                transpose.apply::<true>(adjoints);
            }
            Op::Structured(f) => f.backward(out, values, adjoints),
        }
    }
}
