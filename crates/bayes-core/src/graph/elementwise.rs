//! Functions of one or two vectors, element by element, with their derivatives.

use statrs::function::gamma::{digamma, ln_gamma};

use super::layout::{Accumulator, Slot};
use crate::block::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Square,
    Sqrt,
    Recip,
    Exp,
    Ln,
    Ln1p,
    Logistic,
    LnGamma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    LnAddExp,
}

impl Unary {
    #[inline(always)]
    pub fn forward(self, input: Slot, out: Slot, values: &mut [Block]) {
        let (before, after) = values.split_at_mut(out.start);
        let pairs = before[input.start..].iter().zip(&mut after[..out.blocks()]);
        macro_rules! each {
            (|$x:ident| $value:expr) => {
                for (&$x, y) in pairs {
                    *y = $value;
                }
            };
        }
        match self {
            Self::Square => each!(|x| x * x),
            Self::Sqrt => each!(|x| x.sqrt()),
            Self::Recip => each!(|x| Block::ONE / x),
            Self::Exp => each!(|x| x.exp()),
            Self::Ln => each!(|x| x.ln()),
            Self::Ln1p => each!(|x| x.ln_1p()),
            Self::Logistic => each!(|x| x.logistic()),
            Self::LnGamma => each!(|x| x.map(|x| if x > 0.0 { ln_gamma(x) } else { f64::NAN })),
        }
    }

    #[inline(always)]
    pub fn backward(self, input: Slot, out: Slot, values: &[Block], adjoints: &mut [Block]) {
        macro_rules! each {
            (|$x:pat_param, $y:pat_param, $above:ident| $below:expr) => {
                for block in 0..out.blocks() {
                    let ($x, $y) = (values[input.start + block], values[out.start + block]);
                    let $above = adjoints[out.start + block];
                    adjoints[input.start + block] += $below;
                }
            };
        }
        match self {
            Self::Square => each!(|x, _, above| above * (x + x)),
            Self::Sqrt => each!(|_, y, above| above / (y + y)),
            Self::Recip => each!(|_, y, above| -above * y * y),
            Self::Exp => each!(|_, y, above| above * y),
            Self::Ln => each!(|x, _, above| above / x),
            Self::Ln1p => each!(|x, _, above| above / (x + 1.0)),
            Self::Logistic => each!(|_, y, above| above * y * (Block::ONE - y)),
            Self::LnGamma => each!(|x, _, above| above * x.map(|x| if x > 0.0 { digamma(x) } else { f64::NAN })),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn forward(self, [left, right]: [Slot; 2], out: Slot, values: &mut [Block]) {
        let (before, after) = values.split_at_mut(out.start);
        macro_rules! each {
            (|$a:ident, $b:ident| $value:expr) => {
                for (block, y) in after[..out.blocks()].iter_mut().enumerate() {
                    let ($a, $b) = (left.load(before, block), right.load(before, block));
                    *y = $value;
                }
            };
        }
        match self {
            Self::Add => each!(|a, b| a + b),
            Self::Sub => each!(|a, b| a - b),
            Self::Mul => each!(|a, b| a * b),
            Self::Div => each!(|a, b| a / b),
            Self::LnAddExp => {
                each!(|a, b| a.zip(b, |a, b| if a > b { a } else { b }) + (a - b).map(|d| -d.abs()).exp().ln_1p());
            }
        }
    }

    #[inline(always)]
    pub fn backward(self, [left, right]: [Slot; 2], out: Slot, values: &[Block], adjoints: &mut [Block]) {
        let (mut to_left, mut to_right) = (Accumulator::new(left), Accumulator::new(right));
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $y:pat_param, $above:ident| $below:expr) => {
                for block in 0..out.blocks() {
                    let ($a, $b, $y) = (left.load(values, block), right.load(values, block), values[out.start + block]);
                    let $above = adjoints[out.start + block];
                    let (for_left, for_right) = $below;
                    to_left.add(adjoints, block, for_left);
                    to_right.add(adjoints, block, for_right);
                }
            };
        }
        match self {
            Self::Add => each!(|_, _, _, above| (above, above)),
            Self::Sub => each!(|_, _, _, above| (above, -above)),
            Self::Mul => each!(|a, b, _, above| (above * b, above * a)),
            Self::Div => each!(|_, b, y, above| (above / b, -(above / b) * y)),
            Self::LnAddExp => each!(|a, _, y, above| {
                let share = above * (a - y).exp();
                (share, above - share)
            }),
        }
        to_left.finish(adjoints);
        to_right.finish(adjoints);
    }
}
