//! The summands of the log-density. Each has adjoint 1, so its value and its gradient come from one fused pass.

use super::layout::{Accumulator, Slot, last_block_mask};
use crate::block::{Block, LANES};

/// Blocks in a tile of a cheap kernel. Chosen by hand: one at a time, finding the operands costs more than the
/// arithmetic.
const CHEAP_TILE: usize = 4;
/// A kernel that takes a logarithm goes block by block.
const NO_TILE: usize = 1;

/// The function that a term sums over the elements of its inputs.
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
}

/// One summand of the log-density: `weight` times the sum of a kernel over `len` elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub kernel: Kernel,
    pub len: usize,
    pub weight: f64,
    /// Whether this is part of a constraint's log-Jacobian, which the search for the mode leaves out.
    pub is_jacobian: bool,
}

/// A kernel's value on one block, and its partial derivative with respect to each of its `N` inputs.
struct Evaluated<const N: usize> {
    value: Block,
    partials: [Block; N],
}

impl Kernel {
    pub fn inputs(&self) -> Vec<Slot> {
        match *self {
            Self::Value { x } => vec![x],
            Self::Product { x, y } => vec![x, y],
            Self::Squares { x, centre, weight, factor } => vec![x, centre, weight, factor],
            Self::Normal { x, location, inverse_scale } => vec![x, location, inverse_scale],
            Self::StudentT { x, location, inverse_width, power } => vec![x, location, inverse_width, power],
            Self::BivariateNormal { a, b, rho } => vec![a, b, rho],
        }
    }
}

impl Term {
    /// Adds the term's gradient to the adjoints of its inputs, and its value to `total`.
    #[inline(always)]
    pub fn evaluate(&self, values: &[Block], adjoints: &mut [Block], total: &mut Block) {
        let blocks = self.len.div_ceil(LANES);
        let last_weight = last_block_mask(self.len) * self.weight;
        let full_weight = Block::splat(self.weight);

        // Sums `function` over the blocks of its inputs, each written as `slot @ place among the partials`.
        // A macro writes out the work for each input, so the loops hold no inner loop over inputs.
        macro_rules! sum_over_blocks {
            ($tile:ident, $function:ident($($input:ident @ $place:tt),*)) => {{
                let mut accumulators = ($(Accumulator::new(*$input),)*);
                let mut sum = *total;
                // The last block needs its mask, so it is never part of a tile.
                let tiles = if $tile > 1 { blocks.saturating_sub(1) / $tile } else { 0 };
                for first in (0..tiles).map(|tile| tile * $tile) {
                    let operands = [$($input.load_tile::<$tile>(values, first),)*];
                    let mut amounts = operands;
                    for block in 0..$tile {
                        let Evaluated { value, partials } = $function($(operands[$place][block]),*);
                        sum += value * full_weight;
                        $(amounts[$place][block] = partials[$place] * full_weight;)*
                    }
                    $(accumulators.$place.add_tile(adjoints, first, amounts[$place]);)*
                }
                for block in tiles * $tile..blocks {
                    let weight = if block + 1 == blocks { last_weight } else { full_weight };
                    let Evaluated { value, partials } = $function($($input.load(values, block)),*);
                    sum += value * weight;
                    $(accumulators.$place.add(adjoints, block, partials[$place] * weight);)*
                }
                *total = sum;
                $(accumulators.$place.finish(adjoints);)*
            }};
        }
        match &self.kernel {
            Kernel::Value { x } => sum_over_blocks!(CHEAP_TILE, identity(x @ 0)),
            Kernel::Product { x, y } => sum_over_blocks!(CHEAP_TILE, product(x @ 0, y @ 1)),
            Kernel::Squares { x, centre, weight, factor } => {
                sum_over_blocks!(CHEAP_TILE, weighted_square(x @ 0, centre @ 1, weight @ 2, factor @ 3));
            }
            Kernel::Normal { x, location, inverse_scale } => {
                sum_over_blocks!(CHEAP_TILE, normal(x @ 0, location @ 1, inverse_scale @ 2));
            }
            Kernel::StudentT { x, location, inverse_width, power } => {
                sum_over_blocks!(NO_TILE, student_t(x @ 0, location @ 1, inverse_width @ 2, power @ 3));
            }
            Kernel::BivariateNormal { a, b, rho } => sum_over_blocks!(NO_TILE, bivariate_normal(a @ 0, b @ 1, rho @ 2)),
        }
    }
}

#[inline(always)]
fn identity(x: Block) -> Evaluated<1> {
    Evaluated { value: x, partials: [Block::ONE] }
}

#[inline(always)]
fn product(x: Block, y: Block) -> Evaluated<2> {
    Evaluated { value: x * y, partials: [y, x] }
}

#[inline(always)]
fn weighted_square(x: Block, centre: Block, weight: Block, factor: Block) -> Evaluated<4> {
    let deviation = x - centre;
    let square = deviation * deviation;
    let d_x = (deviation + deviation) * (weight * factor);
    Evaluated { value: square * weight * factor, partials: [d_x, -d_x, square * factor, square * weight] }
}

#[inline(always)]
fn normal(x: Block, location: Block, inverse_scale: Block) -> Evaluated<3> {
    let deviation = x - location;
    let z = deviation * inverse_scale;
    let d_location = z * inverse_scale;
    Evaluated { value: z * z * -0.5, partials: [-d_location, d_location, -(z * deviation)] }
}

#[inline(always)]
fn student_t(x: Block, location: Block, inverse_width: Block, power: Block) -> Evaluated<4> {
    let deviation = x - location;
    let z = deviation * inverse_width;
    let ln_base = (z * z).ln_1p();
    let minus_d_z = (z + z) * power / (z * z + 1.0);
    let d_location = minus_d_z * inverse_width;
    Evaluated { value: -(power * ln_base), partials: [-d_location, d_location, -(minus_d_z * deviation), -ln_base] }
}

#[inline(always)]
fn bivariate_normal(a: Block, b: Block, rho: Block) -> Evaluated<3> {
    let determinant = (Block::ONE - rho) * (rho + 1.0);
    let inverse_determinant = Block::ONE / determinant;
    // The inverse of the correlation matrix, times (a, b).
    let minus_d_a = (a - rho * b) * inverse_determinant;
    let minus_d_b = (b - rho * a) * inverse_determinant;
    let value = (a * minus_d_a + b * minus_d_b + determinant.ln()) * -0.5;
    let d_rho = minus_d_a * minus_d_b + rho * inverse_determinant;
    Evaluated { value, partials: [-minus_d_a, -minus_d_b, d_rho] }
}
