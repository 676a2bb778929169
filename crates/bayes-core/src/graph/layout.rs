//! Where a node's values and adjoints lie in their two buffers.
//!
//! Every vector fills whole blocks. Its spare lanes repeat its last value, so they never hold a NaN that the vector
//! does not, and their adjoints are zero. A scalar so fills its whole block, and its adjoint is the *sum* of the
//! lanes. With these two rules, one loop serves vectors and broadcast scalars alike.

use crate::block::{Block, LANES, flat, flat_mut};

/// The place of one vector, which is the same in the buffer of values and in that of adjoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    /// The index of its first block. Block 0 belongs to no slot and stays zero.
    pub start: usize,
    /// The number of elements.
    pub len: usize,
    pub depends: Dependence,
}

/// What a vector depends on, besides data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dependence {
    pub on_parameters: bool,
    /// Whether it depends on [`Builder::noise`](super::Builder::noise).
    pub on_noise: bool,
}

impl Dependence {
    pub const CONSTANT: Self = Self { on_parameters: false, on_noise: false };
    pub const PARAMETER: Self = Self { on_parameters: true, on_noise: false };
    pub const NOISE: Self = Self { on_parameters: false, on_noise: true };

    /// What a function of these inputs depends on.
    pub fn of(inputs: &[Slot]) -> Self {
        Self {
            on_parameters: inputs.iter().any(|slot| slot.depends.on_parameters),
            on_noise: inputs.iter().any(|slot| slot.depends.on_noise),
        }
    }
}

impl Slot {
    #[inline(always)]
    pub fn is_scalar(self) -> bool {
        self.len == 1
    }

    /// Whether the gradient passes through this vector.
    #[inline(always)]
    pub fn has_adjoint(self) -> bool {
        self.depends.on_parameters
    }

    /// The number of blocks that the elements fill.
    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.len.div_ceil(LANES)
    }

    /// The index of an element in the flattened buffer.
    #[inline(always)]
    pub fn element(self, index: usize) -> usize {
        self.start * LANES + index
    }

    /// One block of the vector. A scalar gives its only block for any index.
    #[inline(always)]
    pub fn load(self, buffer: &[Block], block: usize) -> Block {
        buffer[self.start + if self.is_scalar() { 0 } else { block }]
    }

    /// A tile: `N` consecutive blocks, from `first` on. A scalar gives its only block `N` times.
    #[inline(always)]
    pub fn load_tile<const N: usize>(self, buffer: &[Block], first: usize) -> [Block; N] {
        let mut tile = [buffer[self.start]; N];
        if !self.is_scalar() {
            tile.copy_from_slice(&buffer[self.start + first..][..N]);
        }
        tile
    }

    /// The elements, without the spare lanes.
    #[inline(always)]
    pub fn elements(self, buffer: &[Block]) -> &[f64] {
        &flat(buffer)[self.element(0)..self.element(self.len)]
    }

    /// The elements, for writing. Call [`pad`](Self::pad) afterwards.
    #[inline(always)]
    pub fn elements_mut(self, buffer: &mut [Block]) -> &mut [f64] {
        &mut flat_mut(buffer)[self.element(0)..self.element(self.len)]
    }

    /// Restores the spare lanes after the elements were written one by one.
    #[inline(always)]
    pub fn pad(self, values: &mut [Block]) {
        if let Some(&last) = self.elements(values).last() {
            let mask = last_block_mask(self.len);
            let block = &mut values[self.start + self.blocks() - 1];
            *block = block.zip(mask, |value, used| if used > 0.0 { value } else { last });
        }
    }

    /// Gathers a scalar's adjoint in its first lane, before it is read as an element.
    #[inline(always)]
    pub fn collapse_scalar_adjoint(self, adjoints: &mut [Block]) {
        if self.is_scalar() {
            adjoints[self.start].0[0] = adjoints[self.start].sum();
        }
    }
}

/// 1 in the lanes that the last block of a vector uses, else 0.
#[inline(always)]
pub(super) fn last_block_mask(len: usize) -> Block {
    const LANE_INDICES: Block = Block([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let last_used = (len.wrapping_sub(1) % LANES) as f64;
    LANE_INDICES.map(|lane| if lane <= last_used { 1.0 } else { 0.0 })
}

/// Adds to an operand's adjoint, block by block. A scalar's stays in a register until the end.
pub(super) struct Accumulator {
    slot: Slot,
    scalar_sum: Block,
}

impl Accumulator {
    #[inline(always)]
    pub fn new(slot: Slot) -> Self {
        Self { slot, scalar_sum: Block::ZERO }
    }

    #[inline(always)]
    pub fn add(&mut self, adjoints: &mut [Block], block: usize, amount: Block) {
        self.scalar_sum += amount;
        if self.slot.has_adjoint() && !self.slot.is_scalar() {
            adjoints[self.slot.start + block] += amount;
        }
    }

    /// Adds to `N` consecutive blocks, from `first` on.
    #[inline(always)]
    pub fn add_tile<const N: usize>(&mut self, adjoints: &mut [Block], first: usize, amounts: [Block; N]) {
        if self.slot.has_adjoint() && self.slot.is_scalar() {
            for amount in amounts {
                self.scalar_sum += amount;
            }
        } else if self.slot.has_adjoint() {
            let tile = &mut adjoints[self.slot.start + first..][..N];
            for block in 0..N {
                tile[block] += amounts[block];
            }
        }
    }

    /// Writes a scalar's sum to its adjoint. A vector's is there already.
    #[inline(always)]
    pub fn finish(&self, adjoints: &mut [Block]) {
        if self.slot.has_adjoint() && self.slot.is_scalar() {
            adjoints[self.slot.start] += self.scalar_sum;
        }
    }
}
