//! The gamma function and the normal distribution function of a whole block, as logarithms.

use super::lanes::Lanes;
use super::math::Elementary;
use crate::special::LN_ROOT_TAU;

/// From this argument on, Stirling's series is exact to rounding. A smaller argument is raised by as much.
const STIRLING_FROM: f64 = 8.0;
/// x·(ln Γ(x) − (x − ½) ln x + x − ln √2π), in powers of 1/x²: B₂ₙ/(2n·(2n − 1)), DLMF 5.11.1.
const LN_GAMMA_SERIES: [[f64; 2]; 4] = [
    [1.0 / 12.0, -1.0 / 360.0],
    [1.0 / 1260.0, -1.0 / 1680.0],
    [1.0 / 1188.0, -691.0 / 360_360.0],
    [1.0 / 156.0, -3617.0 / 122_400.0],
];
/// x²·(ln x − 1/2x − ψ(x)), in powers of 1/x²: B₂ₙ/2n, DLMF 5.11.2.
const DIGAMMA_SERIES: [[f64; 2]; 4] = [
    [1.0 / 12.0, -1.0 / 120.0],
    [1.0 / 252.0, -1.0 / 240.0],
    [1.0 / 132.0, -691.0 / 32_760.0],
    [1.0 / 12.0, -3617.0 / 8160.0],
];
/// The x that [`NORMAL_TAIL_SERIES`] is centred on.
const NORMAL_TAIL_CENTRE: f64 = 5.0;
/// (x + 5)·exp(x²/2)·Φ(−x), in powers of (x − 5)/(x + 5): its interpolant at 24 Chebyshev nodes, good to 2·10⁻¹⁷.
const NORMAL_TAIL_SERIES: [[f64; 2]; 12] = [
    [0.769193049750063, -0.6653825028900568],
    [0.49530561596998063, -0.31353315667128584],
    [0.16502036617018967, -0.06911863870695671],
    [0.02079506680331947, -0.002993376760347635],
    [-0.0007978694284287862, 0.0005448989774454366],
    [-5.9375585163440916e-05, -4.976236467507681e-05],
    [1.6680843519640492e-05, 3.979457180792049e-06],
    [-2.768861633372941e-06, -3.337060350835977e-07],
    [4.334561019475754e-07, 3.87533092243584e-08],
    [-6.740161179772032e-08, -7.068045653980906e-09],
    [9.268659037027118e-09, 1.322102962781694e-09],
    [-7.842796363635921e-10, -1.4191921893580604e-10],
];
/// 1/√(2π)
const NORMAL_PEAK: f64 = 0.398_942_280_401_432_7;

/// A function's values, with its derivative there. What is not read is not computed, once it is inlined.
pub(crate) struct Differentiated<V> {
    pub value: V,
    pub derivative: V,
}

/// An argument x of the gamma function, raised into the range of Stirling's series: Γ(x) = Γ(raised)/product.
struct Raised<V> {
    /// raised − x
    shift: V,
    raised: V,
    /// x·(x + 1)···(raised − 1), or NaN for an x that is not positive.
    product: V,
    /// What ln Γ(raised) has beyond (raised − ½)·ln raised − raised + ln √2π.
    ln_gamma_rest: V,
    /// What ψ(x) has beyond ln raised.
    digamma_rest: V,
}

impl<V: Lanes> Raised<V> {
    #[inline(always)]
    fn new(x: V) -> Self {
        // The eight factors in pairs: x·(x + 7) = u, (x + 1)·(x + 6) = u + 6, and so on.
        let u = x * (x + 7.0);
        let outer = u * (u + 12.0);
        let inner = (u + 6.0) * (u + 10.0);
        let product = outer * inner;
        let product_derivative = (x + x + 7.0) * ((u + u + 12.0) * inner + (u + u + 16.0) * outer);

        let is_small = |x: f64| x < STIRLING_FROM;
        let shift = x.select(is_small, V::splat(STIRLING_FROM), V::ZERO);
        let product = x.select(|x| x > 0.0, x.select(is_small, product, V::ONE), V::splat(f64::NAN));
        let reciprocals = x.select(is_small, product_derivative, V::ZERO) / product;
        let raised = x + shift;
        let inverse = V::ONE / raised;
        let square = inverse * inverse;
        Self {
            shift,
            raised,
            product,
            ln_gamma_rest: inverse * square.polynomial(&LN_GAMMA_SERIES),
            digamma_rest: -(inverse * 0.5 + square * square.polynomial(&DIGAMMA_SERIES) + reciprocals),
        }
    }
}

/// Special functions, each with its derivative.
pub(crate) trait Special: Elementary {
    /// ln Γ(x) and the digamma function, for x > 0. Elsewhere both are NaN.
    #[inline(always)]
    fn ln_gamma(self) -> Differentiated<Self> {
        let Raised { raised, product, ln_gamma_rest, digamma_rest, .. } = Raised::new(self);
        let ln_raised = raised.ln();
        let leading = (raised - 0.5) * (ln_raised - 1.0) + (LN_ROOT_TAU - 0.5);
        Differentiated { value: leading + ln_gamma_rest - product.ln(), derivative: ln_raised + digamma_rest }
    }

    /// ln Γ(x + n) − ln Γ(x) and its derivative in x, without the cancellation that a large x would bring.
    #[inline(always)]
    fn ln_rising_factorial(self, n: Self) -> Differentiated<Self> {
        let low = Raised::new(self);
        let high = Raised::new(self + n);
        let distance = n + (high.shift - low.shift);
        let ln_ratio = (distance / low.raised).ln_1p();
        let leading = (low.raised - 0.5) * ln_ratio + distance * (high.raised.ln() - 1.0);
        Differentiated {
            value: leading + (high.ln_gamma_rest - low.ln_gamma_rest) + (low.product / high.product).ln(),
            derivative: ln_ratio + (high.digamma_rest - low.digamma_rest),
        }
    }

    /// ln Φ(z) and its derivative, for the standard normal distribution function Φ.
    #[inline(always)]
    fn ln_normal_cdf(self) -> Differentiated<Self> {
        let inverse = Self::ONE / (self.abs() + NORMAL_TAIL_CENTRE);
        let t = Self::ONE - inverse * (2.0 * NORMAL_TAIL_CENTRE);
        let scaled_tail = t.polynomial(&NORMAL_TAIL_SERIES) * inverse;
        let exponent = self * self * -0.5;
        let bell = exponent.exp_of_negative();
        let tail = scaled_tail * bell;

        let is_left = |z: f64| z < 0.0;
        let value = self.select(is_left, scaled_tail.ln() + exponent, (-tail).ln_1p());
        let scaled_density = self.select(is_left, Self::ONE, bell) * NORMAL_PEAK;
        Differentiated { value, derivative: scaled_density / self.select(is_left, scaled_tail, Self::ONE - tail) }
    }
}

impl<V: Lanes> Special for V {}

#[cfg(test)]
mod tests {
    use statrs::function::gamma::{digamma, ln_gamma};

    use super::*;
    use crate::block::Block;

    fn assert_close(got: Block, want: f64, tolerance: f64) {
        assert!((got.0[0] - want).abs() <= tolerance * (1.0 + want.abs()), "{}, not {want}", got.0[0]);
    }

    #[test]
    fn the_gamma_function_matches_statrs() {
        for x in (-400..400).map(|power| 1.1_f64.powi(power)).chain([1.0, 2.0, 8.0, 1e-300, 1e300]) {
            let Differentiated { value, derivative } = Block::splat(x).ln_gamma();
            assert_close(value, ln_gamma(x), 1e-13);
            assert_close(derivative, digamma(x), 1e-11);
        }
        assert!([0.0, -0.5, -7.5, f64::NAN].iter().all(|&x| Block::splat(x).ln_gamma().value.0[0].is_nan()));
    }

    #[test]
    fn a_rising_factorial_is_its_product() {
        for x in [1e-9, 0.3, 7.9, 8.0, 250.0, 1e15, 1e200] {
            for n in [0, 1, 7, 40] {
                let factors = (0..n).map(|k| x + f64::from(k));
                let Differentiated { value, derivative } = Block::splat(x).ln_rising_factorial(Block::splat(n.into()));
                assert_close(value, factors.clone().map(f64::ln).sum(), 1e-13);
                assert_close(derivative * x, x * factors.map(f64::recip).sum::<f64>(), 1e-13);
            }
        }
    }
}
