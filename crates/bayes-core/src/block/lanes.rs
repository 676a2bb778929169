//! The block, its arithmetic, and views of blocks as plain numbers.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

/// The numbers in a block: as many as the widest register, AVX-512's, holds.
pub(crate) const LANES: usize = 8;

/// Eight numbers that are worked on together.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [f64; LANES]);

/// The blocks in a tile.
pub(crate) const TILE_BLOCKS: usize = 4;

/// Neighbouring blocks that are worked on in step.
///
/// An exponential and then a logarithm are one long chain of operations, each of which waits for the last. Four such
/// chains side by side keep the processor busy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile(pub [Block; TILE_BLOCKS]);

/// Runs `work` compiled for the best instructions at hand. Only what is inlined into it gains.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Enough blocks of zeros to hold `len` numbers.
pub(crate) fn zeros(len: usize) -> Vec<Block> {
    vec![Block::ZERO; len.div_ceil(LANES)]
}

/// The lanes of all blocks, one after another.
#[inline(always)]
pub(crate) fn flat(blocks: &[Block]) -> &[f64] {
    bytemuck::cast_slice(blocks)
}

/// The lanes of all blocks, for writing.
#[inline(always)]
pub(crate) fn flat_mut(blocks: &mut [Block]) -> &mut [f64] {
    bytemuck::cast_slice_mut(blocks)
}

impl Block {
    /// The sum of the lanes.
    ///
    /// Not inlined: the compiler would otherwise narrow the loop that feeds it to suit these additions.
    #[inline(never)]
    pub fn sum(&self) -> f64 {
        let x = &self.0;
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
    }
}

impl Tile {
    #[inline(always)]
    pub fn sum_of_blocks(self) -> Block {
        let [a, b, c, d] = self.0;
        (a + b) + (c + d)
    }
}

/// Arithmetic with an `Other` on the right.
pub(crate) trait Arithmetic<Other>:
    Add<Other, Output = Self> + Sub<Other, Output = Self> + Mul<Other, Output = Self> + Div<Other, Output = Self>
{
}

/// A block or a tile: numbers that each operation treats alike.
pub(crate) trait Lanes: Copy + Arithmetic<Self> + Arithmetic<f64> + Neg<Output = Self> {
    const ZERO: Self;
    const ONE: Self;

    /// The same value in every lane.
    fn splat(value: f64) -> Self;

    /// Combines each lane with the same lane of `other`.
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self;

    /// In each lane, `then` if the condition holds of this one's value, and else `otherwise`.
    fn select(self, condition: impl Fn(f64) -> bool, then: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn map(self, f: impl Fn(f64) -> f64) -> Self {
        self.zip(
            self,
            #[inline(always)]
            |x, _| f(x),
        )
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.map(f64::sqrt)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.map(f64::abs)
    }

    /// The product, but 0 wherever this one is 0, even if the other is infinite or NaN.
    #[inline(always)]
    fn times_or_zero(self, other: Self) -> Self {
        self.select(|x| x == 0.0, Self::ZERO, self * other)
    }
}

impl Lanes for Block {
    const ZERO: Self = Self([0.0; LANES]);
    const ONE: Self = Self([1.0; LANES]);

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = f(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn select(mut self, condition: impl Fn(f64) -> bool, then: Self, otherwise: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = if condition(self.0[lane]) { then.0[lane] } else { otherwise.0[lane] };
        }
        self
    }
}

/// The tile whose block at each index is this expression. It is written out, so that it stays in registers.
macro_rules! tile {
    (|$index:ident| $block:expr) => {
        tile!(|$index| $block; 0, 1, 2, 3)
    };
    (|$index:ident| $block:expr; $($place:literal),*) => {
        Tile([$({
            let $index = $place;
            $block
        }),*])
    };
}

impl Lanes for Tile {
    const ZERO: Self = Self([Block::ZERO; TILE_BLOCKS]);
    const ONE: Self = Self([Block::ONE; TILE_BLOCKS]);

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([Block::splat(value); TILE_BLOCKS])
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        tile!(|k| self.0[k].zip(other.0[k], &f))
    }

    #[inline(always)]
    fn select(self, condition: impl Fn(f64) -> bool, then: Self, otherwise: Self) -> Self {
        tile!(|k| self.0[k].select(&condition, then.0[k], otherwise.0[k]))
    }
}

/// Implements the operators lane by lane, with the same type or a number on the right.
macro_rules! lanewise {
    ($lanes:ident) => {
        lanewise!($lanes: Add add +, Sub sub -, Mul mul *, Div div /);
        impl Arithmetic<Self> for $lanes {}
        impl Arithmetic<f64> for $lanes {}
        impl Neg for $lanes {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                self.map(|a| -a)
            }
        }
    };
    ($lanes:ident: $($trait:ident $method:ident $op:tt),*) => {$(
        impl $trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $op b)
            }
        }
        impl $trait<f64> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|a| a $op other)
            }
        }
    )*};
}
lanewise!(Block);
lanewise!(Tile);

impl AddAssign for Block {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
