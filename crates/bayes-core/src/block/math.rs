//! The exponential and the logarithm of a whole block. The standard library's take one lane at a time.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, SQRT_2};

use super::lanes::Lanes;

/// The stored bits of an `f64`'s significand (IEEE 754).
const MANTISSA_BITS: u32 = 52;
/// What an `f64`'s exponent field holds for 2⁰ (IEEE 754).
const EXPONENT_BIAS: f64 = 1023.0;
/// 2⁵², from which on an `f64`'s last bit is worth 1.
const TWO_TO_52: f64 = (1_u64 << MANTISSA_BITS) as f64;
/// Adding and subtracting 1.5·2⁵² rounds to a whole number.
const ROUNDER: f64 = 1.5 * TWO_TO_52;
/// Below this, eˣ rounds to 0.
const EXP_UNDERFLOW: f64 = -746.0;
/// Below this, eˣ is about to become subnormal.
const EXP_SUBNORMAL: f64 = -708.0;
/// Above this, eˣ is infinite.
const EXP_OVERFLOW: f64 = 710.0;
/// The leading part of ln 2, with few enough bits that its whole multiples are exact.
const LN_2_HIGH: f64 = 0.693_359_375;
/// ln 2 less [`LN_2_HIGH`].
const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;
/// The Taylor series of (eʳ − 1 − r)/r²: 1/2!, 1/3!, …, 1/13!
const EXP_SERIES: [[f64; 2]; 6] = [
    [1.0 / 2.0, 1.0 / 6.0],
    [1.0 / 24.0, 1.0 / 120.0],
    [1.0 / 720.0, 1.0 / 5_040.0],
    [1.0 / 40_320.0, 1.0 / 362_880.0],
    [1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
    [1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0],
];
/// The Taylor series of (2 atanh(s) − 2s)/s³, in powers of s²: 2/3, 2/5, …, 2/21.
const LN_SERIES: [[f64; 2]; 5] = [
    [2.0 / 3.0, 2.0 / 5.0],
    [2.0 / 7.0, 2.0 / 9.0],
    [2.0 / 11.0, 2.0 / 13.0],
    [2.0 / 15.0, 2.0 / 17.0],
    [2.0 / 19.0, 2.0 / 21.0],
];

/// The exponential, the logarithm and their kin.
pub(crate) trait Elementary: Lanes {
    /// eˣ = 2ᵏ·eʳ with |r| ≤ ½ ln 2, by Taylor's series.
    #[inline(always)]
    fn exp(self) -> Self {
        let x = self.map(|x| x.clamp(EXP_UNDERFLOW, EXP_OVERFLOW));
        let k = (x * LOG2_E).round();
        // Two factors, because 2ᵏ alone may overflow or be subnormal.
        let half_k = (k * 0.5).round();
        x.exp_of_remainder(k) * half_k.power_of_two() * (k - half_k).power_of_two()
    }

    /// eˣ for x ≤ 0, which is cheaper than [`exp`](Self::exp). It gives 0 in place of a subnormal.
    #[inline(always)]
    fn exp_of_negative(self) -> Self {
        let k = (self * LOG2_E).round();
        self.select(|x| x < EXP_SUBNORMAL, Self::ZERO, self.exp_of_remainder(k) * k.power_of_two())
    }

    /// eʳ for r = x − k ln 2.
    #[inline(always)]
    fn exp_of_remainder(self, k: Self) -> Self {
        let r = (self - k * LN_2_HIGH) - k * LN_2_LOW;
        r.polynomial(&EXP_SERIES) * (r * r) + r + 1.0
    }

    /// ln(1 + x) for x from 0 to 1, which is cheaper than [`ln_1p`](Self::ln_1p).
    ///
    /// It is 2 atanh(x/(x + 2)) up to √2 − 1, and ln 2 + 2 atanh((x − 1)/(x + 3)) from there on.
    #[inline(always)]
    fn ln_1p_of_share(self) -> Self {
        let is_halved = self.map(|x| if x > SQRT_2 - 1.0 { 1.0 } else { 0.0 });
        let s = (self - is_halved) / (self + is_halved + 2.0);
        let square = s * s;
        is_halved * LN_2 + (s * 2.0 + s * square * square.polynomial(&LN_SERIES))
    }

    /// ln(1 − eˣ) for x ≤ 0, lane by lane.
    #[inline(always)]
    fn ln_1m_exp(self) -> Self {
        self.map(crate::special::ln_1m_exp)
    }

    /// ln x = k ln 2 + 2 atanh(s), where x = 2ᵏ·m with √½ ≤ m < √2, and s = (m − 1)/(m + 1).
    #[inline(always)]
    fn ln(self) -> Self {
        const ROOT_HALF_BITS: u64 = FRAC_1_SQRT_2.to_bits();
        const MANTISSA_MASK: u64 = (1 << MANTISSA_BITS) - 1;
        // An exponent field is read by making it the last bits of 2⁵², and subtracting this.
        const OFFSET: f64 = TWO_TO_52 + EXPONENT_BIAS;

        // A subnormal is scaled up by 2⁵², which its offset takes back.
        let normal = self * self.map(|x| if x < f64::MIN_POSITIVE { TWO_TO_52 } else { 1.0 });
        let offset = self.map(|x| if x < f64::MIN_POSITIVE { OFFSET + MANTISSA_BITS as f64 } else { OFFSET });
        // After this shift, the exponent field steps up at √2 and not at 2.
        let shifted = |x: f64| x.to_bits().wrapping_add(1.0_f64.to_bits() - ROOT_HALF_BITS);
        let k = normal.map(|x| f64::from_bits(shifted(x) >> MANTISSA_BITS | TWO_TO_52.to_bits())) - offset;
        let m = normal.map(|x| f64::from_bits((shifted(x) & MANTISSA_MASK) + ROOT_HALF_BITS));

        let s = (m - 1.0) / (m + 1.0);
        let square = s * s;
        let small_terms = s * square * square.polynomial(&LN_SERIES) + k * LN_2_LOW;
        let ln = k * LN_2_HIGH + (s * 2.0 + small_terms);

        // Infinity and NaN are their own logarithms. Zero and negative numbers have no finite one.
        ln.zip(self, |ln, x| if x < f64::INFINITY { ln } else { x })
            .zip(self, |ln, x| if x == 0.0 { f64::NEG_INFINITY } else { ln })
            .zip(self, |ln, x| if x < 0.0 { f64::NAN } else { ln })
    }

    /// ln(1 + x), with what rounding took from 1 + x put back.
    #[inline(always)]
    fn ln_1p(self) -> Self {
        let sum = self + 1.0;
        let ln_sum = sum.ln();
        let correction = (self - (sum - 1.0)) / sum;
        ln_sum + correction.map(|correction| if correction.is_nan() { 0.0 } else { correction })
    }

    /// 1/(1 + e⁻ˣ)
    #[inline(always)]
    fn logistic(self) -> Self {
        Self::ONE / ((-self).exp() + 1.0)
    }

    /// The nearest whole number, for |x| < 2⁵¹.
    #[inline(always)]
    fn round(self) -> Self {
        (self + ROUNDER) - ROUNDER
    }

    /// 2ᵏ for a whole k, made by shifting k into the exponent field.
    #[inline(always)]
    fn power_of_two(self) -> Self {
        (self + (ROUNDER + EXPONENT_BIAS)).map(|biased| f64::from_bits(biased.to_bits() << MANTISSA_BITS))
    }

    /// The polynomial with these coefficients, lowest power first, in pairs of an even and an odd power.
    ///
    /// The even and the odd powers are summed apart, which halves the chain of dependent operations.
    #[inline(always)]
    fn polynomial<const N: usize>(self, pairs: &[[f64; 2]; N]) -> Self {
        let square = self * self;
        let [highest_even, highest_odd] = pairs[N - 1];
        let mut even = Self::splat(highest_even);
        let mut odd = Self::splat(highest_odd);
        for &[even_coefficient, odd_coefficient] in pairs[..N - 1].iter().rev() {
            even = even * square + even_coefficient;
            odd = odd * square + odd_coefficient;
        }
        even + odd * self
    }
}

impl<V: Lanes> Elementary for V {}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::block::{Block, Elementary};

    fn assert_matches(ours: fn(Block) -> Block, theirs: fn(f64) -> f64, x: f64) {
        let got = ours(Block::splat(x)).0[3];
        let want = theirs(x);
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
            assert_matches(Block::exp_of_negative, |x| if x < EXP_SUBNORMAL { 0.0 } else { x.exp() }, -x.abs());
            assert_matches(Block::ln_1p_of_share, f64::ln_1p, x.abs().fract());
        }
    }
}
