//! ln Σₖ exp(xₖ + offsetₖ), element by element: the log-density of a mixture.

use super::layout::Slot;
use crate::block::{Block, Elementary, Lanes};

/// One summand under the logarithm.
#[derive(Clone, Copy, Debug)]
pub(super) struct Component {
    pub exponent: Slot,
    /// Added to the exponent. It is mostly a scalar, such as the logarithm of a weight.
    pub offset: Slot,
    /// Where the forward pass leaves this summand's share of the sum, for the backward pass.
    pub share: Slot,
}

/// Writes the logarithm of the sum, and each component's share of it.
#[inline(always)]
pub(super) fn forward(components: &[Component], output: Slot, values: &mut [Block]) {
    for block in 0..output.blocks() {
        // Not −∞, so that a sum of nothing but zeros gives no ∞ − ∞.
        let mut largest = Block::splat(f64::MIN);
        for component in components {
            let exponent = component.exponent.load(values, block) + component.offset.load(values, block);
            values[component.share.start + block] = exponent;
            largest = largest.zip(exponent, |a, b| if a > b { a } else { b });
        }
        values[output.start + block] = largest;
    }
    // Each exponential gets a short loop of its own, whose turns the processor can overlap.
    for component in components {
        for block in 0..output.blocks() {
            let excess = values[component.share.start + block] - values[output.start + block];
            values[component.share.start + block] = excess.exp_of_negative();
        }
    }
    for block in 0..output.blocks() {
        let mut sum = Block::ZERO;
        for component in components {
            sum += values[component.share.start + block];
        }
        let inverse_sum = Block::ONE / sum;
        for component in components {
            let share = &mut values[component.share.start + block];
            *share = share.times_or_zero(inverse_sum);
        }
        values[output.start + block] += sum.ln();
    }
}

/// Passes the output's adjoint on to each component, by its share.
#[inline(always)]
pub(super) fn backward(components: &[Component], output: Slot, values: &[Block], adjoints: &mut [Block]) {
    for component in components {
        for input in [component.exponent, component.offset] {
            input.accumulate(
                adjoints,
                output.blocks(),
                #[inline(always)]
                |adjoints, block| adjoints[output.start + block] * values[component.share.start + block],
            );
        }
    }
}
