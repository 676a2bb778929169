//! Special functions of one number, as logarithms, so that they hold where the functions themselves underflow.

use std::f64::consts::LN_2;

use statrs::function::{beta::ln_beta, gamma::ln_gamma};

use crate::block::{Block, Lanes, Special};

/// ln √(2π)
pub(crate) const LN_ROOT_TAU: f64 = 0.918_938_533_204_672_8;
/// The most terms of a series or a continued fraction. They need about the square root of the larger shape.
const MAX_TERMS: u32 = 100_000;

/// The logarithms of the probabilities on both sides of a point x.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tails<T = f64> {
    /// ln P(X ≤ x)
    pub lower: T,
    /// ln P(X > x)
    pub upper: T,
}

impl<T> Tails<T> {
    /// The tails of a decreasing function of the variable.
    pub fn mirrored(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }
}

impl Tails {
    /// At a point below every possible value.
    pub const BELOW_ALL: Self = Self { lower: f64::NEG_INFINITY, upper: 0.0 };
    /// At a point above every possible value.
    pub const ABOVE_ALL: Self = Self { lower: 0.0, upper: f64::NEG_INFINITY };

    fn from_lower(lower: f64) -> Self {
        Self { lower, upper: ln_1m_exp(lower) }
    }

    /// Those of the standard normal distribution.
    pub fn normal(z: f64) -> Self {
        let ln_cdf = |z: f64| Block::splat(z).ln_normal_cdf().value.0[0];
        Self { lower: ln_cdf(z), upper: ln_cdf(-z) }
    }

    /// Those of the gamma distribution with a rate of 1: the regularised incomplete gamma functions P and Q.
    pub fn gamma(ln_x: f64, shape: f64) -> Self {
        let x = ln_x.exp();
        if shape <= 0.0 || x == f64::INFINITY {
            return Self::ABOVE_ALL;
        }
        let ln_front = shape * ln_x - x - ln_gamma(shape);
        if x < shape + 1.0 {
            return Self::from_lower(ln_front + lower_gamma_series(x, shape).ln());
        }
        // DLMF 8.9.2, in its even part.
        let step = |n: f64| Step { numerator: n * (shape - n), denominator: x + 2.0 * n + 1.0 - shape };
        let fraction = continued_fraction(x + 1.0 - shape, step);
        Self::from_lower(ln_front - fraction.ln()).mirrored()
    }

    /// Those of the beta distribution, at the x with this logit: the regularised incomplete beta function.
    pub fn beta(logit: f64, a: f64, b: f64) -> Self {
        if a <= 0.0 {
            return Self::ABOVE_ALL;
        }
        if b <= 0.0 {
            return Self::BELOW_ALL;
        }
        // The fraction converges fast on this side of the mean, and the other side is its mirror image.
        if logit < ((a + 1.0) / (b + 1.0)).ln() {
            Self::from_lower(ln_lower_beta(logit, a, b))
        } else {
            Self::from_lower(ln_lower_beta(-logit, b, a)).mirrored()
        }
    }

    /// ln P(x < X ≤ y), from these tails at x and those at y. It subtracts on the side where the tails are small.
    pub fn ln_mass_up_to(self, high: Self) -> f64 {
        if self.upper < -LN_2 { ln_sub_exp(self.upper, high.upper) } else { ln_sub_exp(high.lower, self.lower) }
    }
}

/// Σ xⁿ / (a·(a + 1)···(a + n)), DLMF 8.7.1.
fn lower_gamma_series(x: f64, shape: f64) -> f64 {
    let mut term = 1.0 / shape;
    let mut sum = term;
    for n in 1..MAX_TERMS {
        term *= x / (shape + f64::from(n));
        sum += term;
        if term.is_nan() || term < sum * f64::EPSILON {
            return sum;
        }
    }
    f64::NAN
}

/// DLMF 8.17.22.
fn ln_lower_beta(logit: f64, a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() {
        return f64::NAN;
    }
    let ln_x = ln_logistic(logit);
    let x = ln_x.exp();
    let step = |n: f64| {
        let m = (0.5 * n).floor();
        let factors = if n % 2.0 == 0.0 { m * (b - m) } else { -(a + m) * (a + b + m) };
        Step { numerator: factors * x / ((a + n - 1.0) * (a + n)), denominator: 1.0 }
    };
    a * ln_x + b * ln_logistic(-logit) - ln_beta(a, b) - (a * continued_fraction(1.0, step)).ln()
}

/// The aₙ and bₙ of a continued fraction.
struct Step {
    numerator: f64,
    denominator: f64,
}

/// b₀ + a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method. NaN if it does not converge.
fn continued_fraction(first: f64, step: impl Fn(f64) -> Step) -> f64 {
    let nonzero = |x: f64| if x == 0.0 { f64::MIN_POSITIVE.sqrt() } else { x };
    let mut value = nonzero(first);
    let mut numerator_ratio = value;
    let mut inverse_denominator_ratio = 0.0;
    for n in 1..MAX_TERMS {
        let Step { numerator, denominator } = step(f64::from(n));
        numerator_ratio = nonzero(denominator + numerator / numerator_ratio);
        inverse_denominator_ratio = 1.0 / nonzero(denominator + numerator * inverse_denominator_ratio);
        let change = numerator_ratio * inverse_denominator_ratio;
        value *= change;
        if change.is_nan() || (change - 1.0).abs() <= 2.0 * f64::EPSILON {
            return value;
        }
    }
    f64::NAN
}

/// ln(1/(1 + e⁻ˣ))
pub(crate) fn ln_logistic(x: f64) -> f64 {
    (if x > 0.0 { 0.0 } else { x }) - (-x.abs()).exp().ln_1p()
}

/// ln(p/(1 − p))
pub(crate) fn logit(p: f64) -> f64 {
    p.ln() - (-p).ln_1p()
}

/// ln(1 − eˣ), for x ≤ 0.
pub(crate) fn ln_1m_exp(x: f64) -> f64 {
    if x > -LN_2 { (-x.min(0.0).exp_m1()).ln() } else { (-x.exp()).ln_1p() }
}

/// ln(eˣ − eʸ), for x ≥ y.
fn ln_sub_exp(x: f64, y: f64) -> f64 {
    if y == f64::NEG_INFINITY { x } else { x + ln_1m_exp(y - x) }
}

/// ln Σ eˣ without overflow.
pub(crate) fn ln_sum_exp(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = values.clone().fold(f64::NEG_INFINITY, f64::max);
    let shift = if largest.is_finite() { largest } else { 0.0 };
    shift + values.map(|x| (x - shift).exp()).sum::<f64>().ln()
}
