//! Eight numbers at a time, on whichever SIMD instructions the processor has.
//!
//! The width is fixed and nothing is contracted into a fused multiply-add, so sums have one order on every processor.

mod columns;
mod lanes;
mod math;
mod special;

pub(crate) use columns::Columns;
pub(crate) use lanes::{Block, LANES, Lanes, TILE_BLOCKS, Tile, flat, flat_mut, vectorised, zeros};
pub(crate) use math::Elementary;
pub(crate) use special::{Differentiated, Special};
