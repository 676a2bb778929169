//! Functions of one or two vectors, element by element, with their derivatives.

use super::layout::Slot;
use crate::block::{Block, Elementary, Lanes, Special};

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unary {
    Square,
    Sqrt,
    Recip,
    Exp,
    Ln,
    Ln1p,
    Logistic,
    LnGamma,
    Asinh,
    /// ln(1 − eˣ)
    Ln1mExp,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
            // For one number, the standard library has the result sooner.
            Self::Exp if output.is_scalar() => each!(|x| Block::splat(x.0[0].exp())),
            Self::Ln if output.is_scalar() => each!(|x| Block::splat(x.0[0].ln())),
            Self::Exp => each!(|x| x.exp()),
            Self::Ln => each!(|x| x.ln()),
            Self::Ln1p => each!(|x| x.ln_1p()),
            Self::Logistic => each!(|x| x.logistic()),
            Self::LnGamma => each!(|x| x.ln_gamma().value),
            Self::Asinh => each!(|x| x.map(f64::asinh)),
            Self::Ln1mExp => each!(|x| x.ln_1m_exp()),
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
            // A probability of 0 for what was not observed has no adjoint, and must not give 0/0.
            Self::Ln => each!(|x, _, adjoint| adjoint.select(|adjoint| adjoint == 0.0, Block::ZERO, adjoint / x)),
            Self::Ln1p => each!(|x, _, adjoint| adjoint / (x + 1.0)),
            Self::Logistic => each!(|_, y, adjoint| adjoint * y * (Block::ONE - y)),
            Self::LnGamma => each!(|x, _, adjoint| adjoint * x.ln_gamma().derivative),
            Self::Asinh => each!(|x, _, adjoint| adjoint / (x * x + 1.0).sqrt()),
            Self::Ln1mExp => each!(|x, y, adjoint| adjoint.times_or_zero(-(x - y).exp())),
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
                larger + (-(a - b).abs()).exp_of_negative().ln_1p_of_share()
            }),
        }
    }

    /// Adds each partial derivative of y = f(a, b), times the adjoint of y, to the adjoint of that operand.
    #[inline(always)]
    pub fn backward(self, left: Slot, right: Slot, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        macro_rules! each {
            ($operand:ident += |$a:pat_param, $b:pat_param, $y:pat_param, $adjoint:ident| $contribution:expr) => {
                $operand.accumulate(
                    adjoints,
                    output.blocks(),
                    #[inline(always)]
                    |adjoints, block| {
                        let $a = left.load(values, block);
                        let $b = right.load(values, block);
                        let $y = values[output.start + block];
                        let $adjoint = adjoints[output.start + block];
                        $contribution
                    },
                )
            };
        }
        match self {
            Self::Add => {
                each!(left += |_, _, _, adjoint| adjoint);
                each!(right += |_, _, _, adjoint| adjoint);
            }
            Self::Sub => {
                each!(left += |_, _, _, adjoint| adjoint);
                each!(right += |_, _, _, adjoint| -adjoint);
            }
            Self::Mul => {
                each!(left += |_, b, _, adjoint| adjoint * b);
                each!(right += |a, _, _, adjoint| adjoint * a);
            }
            Self::Div => {
                each!(left += |_, b, _, adjoint| adjoint / b);
                each!(right += |_, b, y, adjoint| -(adjoint / b) * y);
            }
            Self::LnAddExp => {
                each!(left += |a, _, y, adjoint| adjoint * (a - y).exp_of_negative());
                each!(right += |_, b, y, adjoint| adjoint * (b - y).exp_of_negative());
            }
        }
    }
}
