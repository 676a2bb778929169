//! The kernels of distribution functions, for truncation and censoring. [`Kernel`](super::Kernel) has their formulas.
//!
//! The gamma and the beta distribution's are continued fractions, whose length varies, so they go lane by lane.

use statrs::function::{beta::ln_beta, gamma::ln_gamma};

use super::Evaluated;
use crate::block::{Block, Differentiated, Elementary, LANES, Lanes, Special};
use crate::special::{Tails, ln_logistic};

/// The relative step of a central difference in a shape. Near ∛ε, it leaves an error of about 10⁻¹⁰.
const SHAPE_STEP: f64 = 1e-5;

#[inline(always)]
pub(super) fn ln_normal_cdf(z: Block) -> Evaluated<Block, 1> {
    let Differentiated { value, derivative } = z.ln_normal_cdf();
    Evaluated { value, partials: [derivative] }
}

/// One lane of an [`Evaluated`].
struct Lane<const N: usize> {
    value: f64,
    partials: [f64; N],
}

/// Evaluates `function` on each lane. A lane that repeats the one before it, as a scalar's do, is copied.
fn lane_by_lane<const N: usize>(inputs: [Block; N], function: impl Fn([f64; N]) -> Lane<N>) -> Evaluated<Block, N> {
    let arguments = |lane: usize| inputs.map(|input| input.0[lane]);
    let mut evaluated = Evaluated { value: Block::ZERO, partials: [Block::ZERO; N] };
    let mut latest = function(arguments(0));
    for lane in 0..LANES {
        if lane > 0 && arguments(lane) != arguments(lane - 1) {
            latest = function(arguments(lane));
        }
        evaluated.value.0[lane] = latest.value;
        // Where the probability is exactly 0 or 1, it stays so nearby.
        if latest.value != 0.0 && latest.value != f64::NEG_INFINITY {
            for (partials, partial) in evaluated.partials.iter_mut().zip(latest.partials) {
                partials.0[lane] = partial;
            }
        }
    }
    evaluated
}

/// The derivative of a tail in a shape, which has no closed form. It is 0 if nothing needs it.
fn shape_derivative(is_needed: bool, shape: f64, tail: impl Fn(f64) -> f64) -> f64 {
    // A tail changes on the scale of the shape if that is small, and else on that of its root.
    let step = SHAPE_STEP * shape.min(shape.sqrt());
    if is_needed { (tail(shape + step) - tail(shape - step)) / (2.0 * step) } else { 0.0 }
}

pub(super) fn ln_gamma_tail(ln_x: Block, shape: Block, is_lower: bool, shape_varies: bool) -> Evaluated<Block, 2> {
    lane_by_lane([ln_x, shape], |[ln_x, shape]| {
        let tail = |shape: f64| {
            let tails = Tails::gamma(ln_x, shape);
            if is_lower { tails.lower } else { tails.upper }
        };
        let value = tail(shape);
        let slope = (shape * ln_x - ln_x.exp() - ln_gamma(shape) - value).exp();
        Lane { value, partials: [if is_lower { slope } else { -slope }, shape_derivative(shape_varies, shape, tail)] }
    })
}

pub(super) fn ln_beta_cdf(logit: Block, a: Block, b: Block, shapes_vary: bool) -> Evaluated<Block, 3> {
    lane_by_lane([logit, a, b], |[logit, a, b]| {
        let value = Tails::beta(logit, a, b).lower;
        let ln_normaliser = if a > 0.0 && b > 0.0 { ln_beta(a, b) } else { f64::INFINITY };
        let slope = (a * ln_logistic(logit) + b * ln_logistic(-logit) - ln_normaliser - value).exp();
        let d_a = shape_derivative(shapes_vary, a, |a| Tails::beta(logit, a, b).lower);
        let d_b = shape_derivative(shapes_vary, b, |b| Tails::beta(logit, a, b).lower);
        Lane { value, partials: [slope, d_a, d_b] }
    })
}

/// The mass is a difference of two upper tails if the range lies above the median, and else of two lower ones.
#[inline(always)]
pub(super) fn ln_mass(below_low: Block, above_low: Block, below_high: Block, above_high: Block) -> Evaluated<Block, 4> {
    let side = above_low - below_low;
    let is_upper = |side: f64| side < 0.0;
    let larger = side.select(is_upper, above_low, below_high);
    let smaller = side.select(is_upper, above_high, below_low);
    let value = larger + (smaller - larger).ln_1m_exp();
    let d_smaller = -(smaller - value).exp();
    let d_larger = Block::ONE - d_smaller;
    let partials = [
        side.select(is_upper, Block::ZERO, d_smaller),
        side.select(is_upper, d_larger, Block::ZERO),
        side.select(is_upper, Block::ZERO, d_larger),
        side.select(is_upper, d_smaller, Block::ZERO),
    ];
    Evaluated { value, partials }
}

#[inline(always)]
pub(super) fn ln_step(margin: Block) -> Evaluated<Block, 1> {
    Evaluated { value: margin.map(|x| if x >= 0.0 { 0.0 } else { f64::NEG_INFINITY }), partials: [Block::ZERO] }
}
