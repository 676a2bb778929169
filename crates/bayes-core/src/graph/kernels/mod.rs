//! Kernels: functions of a few numbers that give their value and all their partial derivatives at once.
//!
//! A kernel is summed as a term of the log-density, or kept element by element as a node. `passes` has those loops.

mod continuous;
mod discrete;
mod passes;
mod tails;

use self::passes::{Inputs, Pass};
use super::layout::Slot;

/// A kernel's value on one block or tile, and its partial derivative with respect to each of its `N` inputs.
struct Evaluated<V, const N: usize> {
    value: V,
    partials: [V; N],
}

/// A function with the slots of its inputs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    /// x
    Value { x: Slot },
    /// x·y
    Product { x: Slot, y: Slot },
    /// factor·weight·(x − centre)²
    Squares { x: Slot, centre: Slot, weight: Slot, factor: Slot },
    /// −½ z², where z = (x − location)·inverse_scale
    Normal { x: Slot, location: Slot, inverse_scale: Slot },
    /// −power·ln(1 + z²), where z = (x − location)·inverse_width
    StudentT { x: Slot, location: Slot, inverse_width: Slot, power: Slot },
    /// ln of the standard bivariate normal density of (a, b) with correlation ρ, less the constant
    BivariateNormal { a: Slot, b: Slot, rho: Slot },
    /// count·ln y, which is 0 for a count of 0. The count is data.
    CountTimesLn { count: Slot, y: Slot },
    /// successes·ln p + failures·ln(1 − p), where p = logistic(logit)
    Logit { logit: Slot, successes: Slot, failures: Slot },
    /// count·ln rate − rate
    PoissonLog { count: Slot, ln_rate: Slot },
    /// ln logistic(location − lower) + ln logistic(upper − location)
    OrderedLogit { location: Slot, lower: Slot, upper: Slot },
    /// ln Γ(x + count) − ln Γ(x). The count is data.
    LnRisingFactorial { x: Slot, count: Slot },
    /// ln Φ(z)
    LnNormalCdf { z: Slot },
    /// ln P(X ≤ x), or else ln P(X > x), for a gamma X with a rate of 1
    LnGammaTail { ln_x: Slot, shape: Slot, is_lower: bool },
    /// ln P(X ≤ x) for a beta X, where x = logistic(logit)
    LnBetaCdf { logit: Slot, a: Slot, b: Slot },
    /// ln P(low < X ≤ high), from the logarithms of both tails at both ends
    LnMass { below_low: Slot, above_low: Slot, below_high: Slot, above_high: Slot },
    /// 0 for a margin of at least 0, and else −∞
    LnStep { margin: Slot },
}

impl Kernel {
    /// The slots that it reads.
    pub fn inputs(&self) -> Vec<Slot> {
        self.run(Inputs)
    }

    /// Gives a pass this kernel's inputs and its function.
    #[inline(always)]
    fn run<P: Pass>(&self, pass: P) -> P::Output {
        // The kernels of the usual likelihoods run tile by tile. For the rest that is not worth the code.
        macro_rules! by_tiles {
            ($function:path, [$($input:ident),*]) => {
                pass.run_by_tiles(
                    [$($input),*],
                    #[inline(always)] |[$($input),*]| $function($($input),*),
                    #[inline(always)] |[$($input),*]| $function($($input),*),
                )
            };
        }
        macro_rules! by_blocks {
            ($function:path, [$($input:ident),*] $(, $option:expr)*) => {
                pass.run([$($input),*], #[inline(always)] move |[$($input),*]| $function($($input),* $(, $option)*))
            };
        }
        match *self {
            Self::Value { x } => by_blocks!(continuous::identity, [x]),
            Self::Product { x, y } => by_blocks!(continuous::product, [x, y]),
            Self::Squares { x, centre, weight, factor } => {
                by_tiles!(continuous::weighted_square, [x, centre, weight, factor])
            }
            Self::Normal { x, location, inverse_scale } => {
                by_tiles!(continuous::normal, [x, location, inverse_scale])
            }
            Self::StudentT { x, location, inverse_width, power } => {
                by_tiles!(continuous::student_t, [x, location, inverse_width, power])
            }
            Self::BivariateNormal { a, b, rho } => by_tiles!(continuous::bivariate_normal, [a, b, rho]),
            Self::CountTimesLn { count, y } => by_blocks!(discrete::count_times_ln, [count, y]),
            Self::Logit { logit, successes, failures } => by_tiles!(discrete::logit, [logit, successes, failures]),
            Self::PoissonLog { count, ln_rate } => by_tiles!(discrete::poisson_log, [count, ln_rate]),
            Self::OrderedLogit { location, lower, upper } => {
                by_tiles!(discrete::ordered_logit, [location, lower, upper])
            }
            Self::LnRisingFactorial { x, count } => by_blocks!(discrete::ln_rising_factorial, [x, count]),
            Self::LnNormalCdf { z } => by_blocks!(tails::ln_normal_cdf, [z]),
            Self::LnGammaTail { ln_x, shape, is_lower } => {
                let shape_varies = shape.has_adjoint();
                by_blocks!(tails::ln_gamma_tail, [ln_x, shape], is_lower, shape_varies)
            }
            Self::LnBetaCdf { logit, a, b } => {
                let shapes_vary = a.has_adjoint() || b.has_adjoint();
                by_blocks!(tails::ln_beta_cdf, [logit, a, b], shapes_vary)
            }
            Self::LnMass { below_low, above_low, below_high, above_high } => {
                by_blocks!(tails::ln_mass, [below_low, above_low, below_high, above_high])
            }
            Self::LnStep { margin } => by_blocks!(tails::ln_step, [margin]),
        }
    }
}
