//! GELU and softmax. They have no branch and no call, so the compiler runs them on the CPU's widest vectors.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use pulp::{Arch, Simd, WithSimd};

/// A sum is kept in this many parts, whatever the CPU.
const LANES: usize = 16;

#[inline(always)]
pub(super) fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut parts = [0.0; LANES];
    for chunk in chunks {
        parts.iter_mut().zip(chunk).for_each(|(part, &value)| *part += term(value));
    }
    parts.iter().sum::<f32>() + rest.iter().map(|&value| term(value)).sum::<f32>()
}

/// eˣ for x ≤ 0, to a relative error of 10⁻⁵, as 2ⁿ·2ᶠ with a whole n and |f| ≤ ½.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding it leaves a small number's nearest integer in the lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    /// (ln 2)ᵏ / k!, from k = 6 down.
    const SERIES: [f32; 7] =
        [1.540_353e-4, 1.333_355_8e-3, 9.618_129e-3, 5.550_411e-2, 0.240_226_5, std::f32::consts::LN_2, 1.0];
    const LEAST_EXPONENT: f32 = -100.0;

    let exponent = (x * LOG2_E).max(LEAST_EXPONENT);
    let shifted = exponent + ROUNDER;
    let fraction = exponent - (shifted - ROUNDER);
    let power = SERIES.iter().fold(0.0, |sum, coefficient| sum * fraction + coefficient);
    f32::from_bits(power.to_bits().wrapping_add(shifted.to_bits() << (f32::MANTISSA_DIGITS - 1)))
}

struct Gelu<'a>(&'a mut [f32]);

impl WithSimd for Gelu<'_> {
    type Output = ();

    /// x·Φ(x), with erfc by Abramowitz and Stegun's 7.1.26.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        const P: f32 = 0.327_591_1;
        const COEFFICIENTS: [f32; 5] = [1.061_405_4, -1.453_152, 1.421_413_7, -0.284_496_74, 0.254_829_6];
        for value in self.0 {
            let size = value.abs() * FRAC_1_SQRT_2;
            let t = 1.0 / (1.0 + P * size);
            let erfc = t * COEFFICIENTS.iter().fold(0.0, |sum, coefficient| sum * t + coefficient) * exp(-size * size);
            *value = value.max(0.0) - 0.5 * value.abs() * erfc;
        }
    }
}

pub(super) fn gelu(values: &mut [f32]) {
    Arch::new().dispatch(Gelu(values));
}

struct Softmax<'a>(&'a mut [f32]);

impl WithSimd for Softmax<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let largest = self.0.iter().copied().fold(f32::MIN, f32::max);
        self.0.iter_mut().for_each(|value| *value = exp(*value - largest));
        let factor = 1.0 / sum(self.0, |value| value);
        self.0.iter_mut().for_each(|value| *value *= factor);
    }
}

pub(super) fn softmax(values: &mut [f32]) {
    Arch::new().dispatch(Softmax(values));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_gelu_agree_with_the_library_functions() {
        for x in (-6000..=6000).map(|step| step as f32 / 100.0) {
            assert!((exp(-x.abs()) / (-x.abs()).exp() - 1.0).abs() < 1e-5, "{x}");
            let mut found = [x];
            gelu(&mut found);
            let expected = f64::from(x) * 0.5 * statrs::function::erf::erfc(-f64::from(x) / 2_f64.sqrt());
            assert!((f64::from(found[0]) - expected).abs() < 1e-6, "{x}");
        }
    }
}
