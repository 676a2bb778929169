//! The summands of the log-density. Each has adjoint 1, so its value and its gradient come from one fused pass.

use super::layout::{Accumulator, Slot, last_mask};
use crate::block::Block;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    /// x
    Value([Slot; 1]),
    /// x·y
    Product([Slot; 2]),
    /// factor·weight·(x − centre)²
    Squares([Slot; 4]),
    /// −½ z², where z = (x − location)·inverse scale
    Normal([Slot; 3]),
    /// −power·ln(1 + z²), with z as above
    HeavyTail([Slot; 4]),
    /// ln of the standard bivariate normal density of (a, b) with correlation ρ, less the constant
    Bivariate([Slot; 3]),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub kernel: Kernel,
    pub len: usize,
    pub weight: f64,
    /// A constraint's log-Jacobian, which the search for the mode leaves out.
    pub jacobian: bool,
}

impl Kernel {
    pub fn inputs(&self) -> &[Slot] {
        match self {
            Self::Value(inputs) => inputs,
            Self::Product(inputs) => inputs,
            Self::Normal(inputs) | Self::Bivariate(inputs) => inputs,
            Self::Squares(inputs) | Self::HeavyTail(inputs) => inputs,
        }
    }
}

impl Term {
    /// Adds the term's gradient to the adjoints of its inputs, and its value to `total`.
    #[inline(always)]
    pub fn evaluate(&self, values: &[Block], adjoints: &mut [Block], total: &mut Block) {
        let (blocks, last) = (self.len.div_ceil(crate::block::LANES), last_mask(self.len) * self.weight);
        let whole = Block::splat(self.weight);
        // Cheap kernels go several blocks at a time, or finding their operands would cost more than their arithmetic.
        macro_rules! fused {
            ($inputs:ident, $tile:literal, |$($x:ident @ $i:tt),*| $body:block) => {{
                let mut accumulators = ($(Accumulator::new($inputs[$i]),)*);
                let (mut sum, tiles) = (*total, if $tile > 1 { blocks.saturating_sub(1) / $tile } else { 0 });
                for first in (0..tiles).map(|tile| tile * $tile) {
                    let operands = [$($inputs[$i].load_tile::<$tile>(values, first),)*];
                    let mut amounts = operands;
                    for block in 0..$tile {
                        $(let $x = operands[$i][block];)*
                        let (value, partials) = $body;
                        sum += value * whole;
                        $(amounts[$i][block] = partials[$i] * whole;)*
                    }
                    $(accumulators.$i.add_tile(adjoints, first, amounts[$i]);)*
                }
                for block in tiles * $tile..blocks {
                    let weight = if block + 1 == blocks { last } else { whole };
                    $(let $x = $inputs[$i].load(values, block);)*
                    let (value, partials) = $body;
                    sum += value * weight;
                    $(accumulators.$i.add(adjoints, block, partials[$i] * weight);)*
                }
                *total = sum;
                $(accumulators.$i.finish(adjoints);)*
            }};
        }
        match &self.kernel {
            Kernel::Value(inputs) => fused!(inputs, 4, |x @ 0| { (x, [Block::ONE]) }),
            Kernel::Product(inputs) => fused!(inputs, 4, |x @ 0, y @ 1| { (x * y, [y, x]) }),
            Kernel::Squares(inputs) => fused!(inputs, 4, |x @ 0, centre @ 1, weight @ 2, factor @ 3| {
                let gap = x - centre;
                let (square, pull) = (gap * gap, (gap + gap) * (weight * factor));
                (square * weight * factor, [pull, -pull, square * factor, square * weight])
            }),
            Kernel::Normal(inputs) => fused!(inputs, 4, |x @ 0, location @ 1, inverse @ 2| {
                let gap = x - location;
                let z = gap * inverse;
                let pull = z * inverse;
                (z * z * -0.5, [-pull, pull, -(z * gap)])
            }),
            Kernel::HeavyTail(inputs) => fused!(inputs, 1, |x @ 0, location @ 1, inverse @ 2, power @ 3| {
                let gap = x - location;
                let z = gap * inverse;
                let (ln, slope) = ((z * z).ln_1p(), (z + z) * power / (z * z + 1.0));
                (-(power * ln), [-(slope * inverse), slope * inverse, -(slope * gap), -ln])
            }),
            Kernel::Bivariate(inputs) => fused!(inputs, 1, |a @ 0, b @ 1, rho @ 2| {
                let determinant = (Block::ONE - rho) * (rho + 1.0);
                let inverse = Block::ONE / determinant;
                let (pull_a, pull_b) = ((a - rho * b) * inverse, (b - rho * a) * inverse);
                let value = (a * pull_a + b * pull_b + determinant.ln()) * -0.5;
                (value, [-pull_a, -pull_b, pull_a * pull_b + rho * inverse])
            }),
        }
    }
}
