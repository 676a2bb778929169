//! The kernels of counts and categories. [`Kernel`](super::Kernel) has their formulas.

use super::Evaluated;
use crate::block::{Differentiated, Elementary, Lanes, Special};

#[inline(always)]
pub(super) fn count_times_ln<V: Lanes>(count: V, y: V) -> Evaluated<V, 2> {
    Evaluated { value: count.times_or_zero(y.ln()), partials: [V::ZERO, count.times_or_zero(V::ONE / y)] }
}

/// The negative part: min(x, 0).
#[inline(always)]
fn negative_part<V: Lanes>(x: V) -> V {
    x.map(|x| if x > 0.0 { 0.0 } else { x })
}

/// With e = exp(−|logit|), the likelier outcome has the probability 1/(1 + e), and the other e/(1 + e).
#[inline(always)]
pub(super) fn logit<V: Lanes>(logit: V, successes: V, failures: V) -> Evaluated<V, 3> {
    let odds = (-logit.abs()).exp_of_negative();
    let minus_ln_likelier = odds.ln_1p_of_share();
    let ln_success = negative_part(logit) - minus_ln_likelier;
    let ln_failure = negative_part(-logit) - minus_ln_likelier;
    let unscaled_slope = logit.select(|logit| logit > 0.0, successes * odds - failures, successes - failures * odds);
    Evaluated {
        value: successes * ln_success + failures * ln_failure,
        partials: [unscaled_slope / (odds + 1.0), ln_success, ln_failure],
    }
}

#[inline(always)]
pub(super) fn poisson_log<V: Lanes>(count: V, ln_rate: V) -> Evaluated<V, 2> {
    let rate = ln_rate.exp();
    Evaluated { value: count * ln_rate - rate, partials: [ln_rate, count - rate] }
}

/// The two logistic functions share one logarithm and one division.
#[inline(always)]
pub(super) fn ordered_logit<V: Lanes>(location: V, lower: V, upper: V) -> Evaluated<V, 3> {
    let above_lower = location - lower;
    let below_upper = upper - location;
    let lower_odds = (-above_lower.abs()).exp_of_negative();
    let upper_odds = (-below_upper.abs()).exp_of_negative();
    // (1 + lower_odds)·(1 + upper_odds) − 1
    let excess = lower_odds + upper_odds + lower_odds * upper_odds;
    let inverse = V::ONE / (excess + 1.0);
    let lower_slope = above_lower.select(|x| x > 0.0, lower_odds, V::ONE) * (upper_odds + 1.0) * inverse;
    let upper_slope = below_upper.select(|x| x > 0.0, upper_odds, V::ONE) * (lower_odds + 1.0) * inverse;
    Evaluated {
        value: negative_part(above_lower) + negative_part(below_upper) - excess.ln_1p(),
        partials: [lower_slope - upper_slope, -lower_slope, upper_slope],
    }
}

#[inline(always)]
pub(super) fn ln_rising_factorial<V: Lanes>(x: V, count: V) -> Evaluated<V, 2> {
    let Differentiated { value, derivative } = x.ln_rising_factorial(count);
    Evaluated { value, partials: [derivative, V::ZERO] }
}
