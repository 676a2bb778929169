//! One recorded operation.

use super::elementwise::{Binary, Unary};
use super::layout::{Slot, last_mask};
use super::sparse::Sparse;
use super::structured::Structured;
use crate::block::Block;

#[derive(Clone, Debug)]
pub(super) enum Op {
    Unary(Unary, Slot),
    Binary(Binary, [Slot; 2]),
    Sum(Slot),
    Linear { map: Box<Sparse>, transpose: Box<Sparse> },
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
            Op::Sum(input) => {
                let mut sum = Block::ZERO;
                if let Some((&last, whole)) = values[input.start..][..input.blocks()].split_last() {
                    sum = last * last_mask(input.len);
                    for &block in whole {
                        sum += block;
                    }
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
            Op::Sum(input) => {
                let above = adjoints[out.start].sum();
                if let Some((last, whole)) = adjoints[input.start..][..input.blocks()].split_last_mut() {
                    *last += last_mask(input.len) * above;
                    for block in whole {
                        *block += Block::splat(above);
                    }
                }
            }
            Op::Linear { transpose, .. } => {
                out.collapse(adjoints);
                transpose.apply::<true>(adjoints);
            }
            Op::Structured(f) => f.backward(out, values, adjoints),
        }
    }
}
