//! Where a node's values and adjoints lie in their two buffers.
//!
//! Every vector fills whole blocks. Its spare lanes repeat its last value, so they never hold a NaN that the vector
//! does not, and their adjoints are zero. A scalar so fills its whole block, and its adjoint is the *sum* of the
//! lanes. With these two rules, one loop serves vectors and broadcast scalars alike.

use crate::block::{Block, LANES, flat, flat_mut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    /// In blocks. Block 0 belongs to no slot and stays zero.
    pub start: usize,
    pub len: usize,
    /// Whether it depends on a parameter, and so has an adjoint.
    pub varies: bool,
    /// Whether it depends on [`Builder::noise`](super::Builder::noise).
    pub random: bool,
}

impl Slot {
    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.len.div_ceil(LANES)
    }

    /// The index of an element in the flattened buffer.
    #[inline(always)]
    pub fn element(self, index: usize) -> usize {
        self.start * LANES + index
    }

    #[inline(always)]
    pub fn load(self, buffer: &[Block], block: usize) -> Block {
        buffer[self.start + if self.len == 1 { 0 } else { block }]
    }

    #[inline(always)]
    pub fn load_tile<const N: usize>(self, buffer: &[Block], first: usize) -> [Block; N] {
        let mut tile = [buffer[self.start]; N];
        if self.len != 1 {
            tile.copy_from_slice(&buffer[self.start + first..][..N]);
        }
        tile
    }

    #[inline(always)]
    pub fn of(self, buffer: &[Block]) -> &[f64] {
        &flat(buffer)[self.element(0)..self.element(self.len)]
    }

    #[inline(always)]
    pub fn of_mut(self, buffer: &mut [Block]) -> &mut [f64] {
        &mut flat_mut(buffer)[self.element(0)..self.element(self.len)]
    }

    /// Restores the spare lanes after the elements were written one by one.
    #[inline(always)]
    pub fn pad(self, values: &mut [Block]) {
        if let Some(&last) = self.of(values).last() {
            let mask = last_mask(self.len);
            let block = &mut values[self.start + self.blocks() - 1];
            *block = block.zip(mask, |value, used| if used > 0.0 { value } else { last });
        }
    }

    /// Gathers a scalar's adjoint in its first lane, before it is read as an element.
    #[inline(always)]
    pub fn collapse(self, adjoints: &mut [Block]) {
        if self.len == 1 {
            adjoints[self.start].0[0] = adjoints[self.start].sum();
        }
    }
}

/// 1 in the lanes that the last block of a vector uses, else 0.
#[inline(always)]
pub(super) fn last_mask(len: usize) -> Block {
    const LANE: Block = Block([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let last = (len.wrapping_sub(1) % LANES) as f64;
    LANE.map(|lane| if lane <= last { 1.0 } else { 0.0 })
}

/// Adds to an operand's adjoint, block by block. A scalar's stays in a register until the end.
pub(super) struct Accumulator {
    slot: Slot,
    scalar: Block,
}

impl Accumulator {
    #[inline(always)]
    pub fn new(slot: Slot) -> Self {
        Self { slot, scalar: Block::ZERO }
    }

    #[inline(always)]
    pub fn add(&mut self, adjoints: &mut [Block], block: usize, amount: Block) {
        self.scalar += amount;
        if self.slot.varies && self.slot.len != 1 {
            adjoints[self.slot.start + block] += amount;
        }
    }

    #[inline(always)]
    pub fn add_tile<const N: usize>(&mut self, adjoints: &mut [Block], first: usize, amounts: [Block; N]) {
        if self.slot.varies && self.slot.len == 1 {
            for amount in amounts {
                self.scalar += amount;
            }
        } else if self.slot.varies {
            let tile = &mut adjoints[self.slot.start + first..][..N];
            for block in 0..N {
                tile[block] += amounts[block];
            }
        }
    }

    #[inline(always)]
    pub fn finish(&self, adjoints: &mut [Block]) {
        if self.slot.varies && self.slot.len == 1 {
            adjoints[self.slot.start] += self.scalar;
        }
    }
}
