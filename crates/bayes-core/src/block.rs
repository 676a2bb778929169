//! Eight numbers at a time, on whichever SIMD instructions the processor has.
//!
//! The width is fixed and nothing is contracted into a fused multiply-add, so sums have one order on every processor.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

pub(crate) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [f64; LANES]);

/// Runs `work` compiled for the best instructions at hand. Only what is inlined into it gains.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

pub(crate) fn zeros(len: usize) -> Vec<Block> {
    vec![Block::ZERO; len.div_ceil(LANES)]
}

#[inline(always)]
pub(crate) fn flat(blocks: &[Block]) -> &[f64] {
    bytemuck::cast_slice(blocks)
}

#[inline(always)]
pub(crate) fn flat_mut(blocks: &mut [Block]) -> &mut [f64] {
    bytemuck::cast_slice_mut(blocks)
}

impl Block {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn map(mut self, f: impl Fn(f64) -> f64) -> Self {
        for lane in &mut self.0 {
            *lane = f(*lane);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = f(self.0[lane], other.0[lane]);
        }
        self
    }

    /// Not inlined: the compiler would otherwise narrow the loop that feeds it to suit these additions.
    #[inline(never)]
    pub fn sum(&self) -> f64 {
        let x = &self.0;
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f64::sqrt)
    }

    /// eˣ = 2ᵏ·eʳ with |r| ≤ ½ ln 2, by Taylor's series. The standard library's takes one lane at a time.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.map(|x| x.clamp(-746.0, 710.0));
        let k = (x * std::f64::consts::LOG2_E + ROUND) - ROUND;
        let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
        let series = r.polynomial(&EXP_SERIES) * (r * r) + r + 1.0;
        // Two factors, because 2ᵏ alone may overflow or be subnormal.
        let half = (k * 0.5 + ROUND) - ROUND;
        series * half.power_of_two() * (k - half).power_of_two()
    }

    /// ln x = k ln 2 + 2 atanh((m − 1)/(m + 1)), where x = 2ᵏ·m and √½ ≤ m < √2.
    #[inline(always)]
    pub fn ln(self) -> Self {
        const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
        const TWO_52: f64 = (1_u64 << 52) as f64;
        let normal = self * self.map(|x| if x < f64::MIN_POSITIVE { TWO_52 } else { 1.0 });
        let bias = self.map(|x| if x < f64::MIN_POSITIVE { TWO_52 + 1075.0 } else { TWO_52 + 1023.0 });
        let shifted = |x: f64| x.to_bits().wrapping_add(1.0_f64.to_bits() - ROOT_HALF);
        let k = normal.map(|x| f64::from_bits(shifted(x) >> 52 | TWO_52.to_bits())) - bias;
        let m = normal.map(|x| f64::from_bits((shifted(x) & ((1 << 52) - 1)) + ROOT_HALF));
        let s = (m - 1.0) / (m + 1.0);
        let square = s * s;
        let ln = k * LN_2_HIGH + (s * 2.0 + (s * square * square.polynomial(&LN_SERIES) + k * LN_2_LOW));
        ln.zip(self, |ln, x| if x < f64::INFINITY { ln } else { x })
            .zip(self, |ln, x| if x == 0.0 { f64::NEG_INFINITY } else { ln })
            .zip(self, |ln, x| if x < 0.0 { f64::NAN } else { ln })
    }

    /// ln(1 + x), with what rounding took from 1 + x put back.
    #[inline(always)]
    pub fn ln_1p(self) -> Self {
        let sum = self + 1.0;
        sum.ln() + ((self - (sum - 1.0)) / sum).map(|lost| if lost.is_nan() { 0.0 } else { lost })
    }

    #[inline(always)]
    pub fn logistic(self) -> Self {
        Self::ONE / ((-self).exp() + 1.0)
    }

    #[inline(always)]
    fn power_of_two(self) -> Self {
        (self + (ROUND + 1023.0)).map(|biased| f64::from_bits(biased.to_bits() << 52))
    }

    /// Even and odd powers apart, which halves the chain of dependent operations.
    #[inline(always)]
    fn polynomial<const N: usize>(self, pairs: &[[f64; 2]; N]) -> Self {
        let square = self * self;
        let (mut even, mut odd) = (Self::splat(pairs[N - 1][0]), Self::splat(pairs[N - 1][1]));
        for pair in pairs[..N - 1].iter().rev() {
            even = even * square + pair[0];
            odd = odd * square + pair[1];
        }
        even + odd * self
    }
}

/// Adding and subtracting 1.5·2⁵² rounds to a whole number.
const ROUND: f64 = (3_u64 << 51) as f64;
/// ln 2 in two parts; the first has few enough bits that its whole multiples are exact.
const LN_2_HIGH: f64 = 0.693_359_375;
const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;
/// 1/2!, 1/3!, …, 1/13!
const EXP_SERIES: [[f64; 2]; 6] = [
    [1.0 / 2.0, 1.0 / 6.0],
    [1.0 / 24.0, 1.0 / 120.0],
    [1.0 / 720.0, 1.0 / 5_040.0],
    [1.0 / 40_320.0, 1.0 / 362_880.0],
    [1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
    [1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0],
];
const LN_SERIES: [[f64; 2]; 5] = [
    [2.0 / 3.0, 2.0 / 5.0],
    [2.0 / 7.0, 2.0 / 9.0],
    [2.0 / 11.0, 2.0 / 13.0],
    [2.0 / 15.0, 2.0 / 17.0],
    [2.0 / 19.0, 2.0 / 21.0],
];

macro_rules! lanewise {
    ($($trait:ident $method:ident $op:tt),*) => {$(
        impl $trait for Block {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $op b)
            }
        }
        impl $trait<f64> for Block {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|a| a $op other)
            }
        }
    )*};
}
lanewise!(Add add +, Sub sub -, Mul mul *, Div div /);

impl Neg for Block {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(|a| -a)
    }
}

impl AddAssign for Block {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn assert_matches(ours: fn(Block) -> Block, theirs: fn(f64) -> f64, x: f64) {
        let (got, want) = (ours(Block::splat(x)).0[3], theirs(x));
        let close = want.is_finite() && (got - want).abs() <= 4.0 * f64::EPSILON * want.abs() + 1e-323;
        assert!(close || got == want || (got.is_nan() && want.is_nan()), "at {x:e}: {got:e}, not {want:e}");
    }

    #[test]
    fn exp_and_ln_are_within_four_roundings_of_the_standard_library() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let edges = [0.0, -0.0, 1.0, -1.0, 5e-324, 1e-310, 709.7, 709.9, -745.0, -800.0, f64::MAX, f64::INFINITY];
        let random = (0..30_000).map(|i| match i % 3 {
            0 => f64::from_bits(rng.random()),
            1 => rng.random_range(-750.0..750.0),
            _ => rng.random_range(-2.0..2.0),
        });
        for x in edges.into_iter().chain([f64::NEG_INFINITY, f64::NAN]).chain(random) {
            assert_matches(Block::exp, f64::exp, x);
            assert_matches(Block::ln, f64::ln, x);
            assert_matches(Block::ln_1p, f64::ln_1p, x);
        }
    }
}
