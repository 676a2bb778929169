//! Functions of one or two vectors, element by element, with their derivatives.

use statrs::function::gamma::{digamma, ln_gamma};

use super::layout::{Accumulator, Slot};
use crate::block::Block;

/// A function of one number.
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

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    LnAddExp,
}

// The `each!` macros below put the loop inside each arm of a match, so that every function gets a loop of its own.

impl Unary {
    /// Writes y = f(x).
    #[inline(always)]
    pub fn forward(self, input: Slot, output: Slot, values: &mut [Block]) {
        let (before, after) = values.split_at_mut(output.start);
        let pairs = before[input.start..].iter().zip(&mut after[..output.blocks()]);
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

    /// Adds f′(x) times the adjoint of y = f(x) to the adjoint of x.
    #[inline(always)]
    pub fn backward(self, input: Slot, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        macro_rules! each {
            (|$x:pat_param, $y:pat_param, $adjoint:ident| $contribution:expr) => {
                for block in 0..output.blocks() {
                    let $x = values[input.start + block];
                    let $y = values[output.start + block];
                    let $adjoint = adjoints[output.start + block];
                    adjoints[input.start + block] += $contribution;
                }
            };
        }
        match self {
            Self::Square => each!(|x, _, adjoint| adjoint * (x + x)),
            Self::Sqrt => each!(|_, y, adjoint| adjoint / (y + y)),
            Self::Recip => each!(|_, y, adjoint| -adjoint * y * y),
            Self::Exp => each!(|_, y, adjoint| adjoint * y),
            Self::Ln => each!(|x, _, adjoint| adjoint / x),
            Self::Ln1p => each!(|x, _, adjoint| adjoint / (x + 1.0)),
            Self::Logistic => each!(|_, y, adjoint| adjoint * y * (Block::ONE - y)),
            Self::LnGamma => each!(|x, _, adjoint| adjoint * x.map(|x| if x > 0.0 { digamma(x) } else { f64::NAN })),
        }
    }
}

impl Binary {
    /// Writes y = f(a, b), where either operand may be a scalar.
    #[inline(always)]
    pub fn forward(self, left: Slot, right: Slot, output: Slot, values: &mut [Block]) {
        let (before, after) = values.split_at_mut(output.start);
        macro_rules! each {
            (|$a:ident, $b:ident| $value:expr) => {
                for (block, y) in after[..output.blocks()].iter_mut().enumerate() {
                    let $a = left.load(before, block);
                    let $b = right.load(before, block);
                    *y = $value;
                }
            };
        }
        match self {
            Self::Add => each!(|a, b| a + b),
            Self::Sub => each!(|a, b| a - b),
            Self::Mul => each!(|a, b| a * b),
            Self::Div => each!(|a, b| a / b),
            Self::LnAddExp => each!(|a, b| {
                let larger = a.zip(b, |a, b| if a > b { a } else { b });
                let minus_distance = (a - b).map(|difference| -difference.abs());
                larger + minus_distance.exp().ln_1p()
            }),
        }
    }

    /// Adds each partial derivative of y = f(a, b), times the adjoint of y, to the adjoint of that operand.
    #[inline(always)]
    pub fn backward(self, left: Slot, right: Slot, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        let mut to_left = Accumulator::new(left);
        let mut to_right = Accumulator::new(right);
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $y:pat_param, $adjoint:ident| $contribution:expr) => {
                for block in 0..output.blocks() {
                    let $a = left.load(values, block);
                    let $b = right.load(values, block);
                    let $y = values[output.start + block];
                    let $adjoint = adjoints[output.start + block];
                    let (for_left, for_right) = $contribution;
                    to_left.add(adjoints, block, for_left);
                    to_right.add(adjoints, block, for_right);
                }
            };
        }
        match self {
            Self::Add => each!(|_, _, _, adjoint| (adjoint, adjoint)),
            Self::Sub => each!(|_, _, _, adjoint| (adjoint, -adjoint)),
            Self::Mul => each!(|a, b, _, adjoint| (adjoint * b, adjoint * a)),
            Self::Div => each!(|_, b, y, adjoint| (adjoint / b, -(adjoint / b) * y)),
            Self::LnAddExp => each!(|a, _, y, adjoint| {
                let left_share = adjoint * (a - y).exp();
                (left_share, adjoint - left_share)
            }),
        }
        to_left.finish(adjoints);
        to_right.finish(adjoints);
    }
}
