//! Eight numbers at a time, on whichever SIMD instructions the processor has.
//!
//! The width is fixed and nothing is contracted into a fused multiply-add, so sums have one order on every processor.

mod lanes;
mod math;

pub(crate) use lanes::{Block, LANES, flat, flat_mut, vectorised, zeros};
