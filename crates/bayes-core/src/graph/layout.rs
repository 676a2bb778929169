//! Where a node's values and adjoints lie in their two buffers.
//!
//! Every vector fills whole blocks. Its spare lanes repeat its last value, so they never hold a NaN that the vector
//! does not, and their adjoints are zero. A scalar so fills its whole block, and its adjoint is the *sum* of the
//! lanes. With these two rules, one loop serves vectors and broadcast scalars alike.

use crate::block::{Block, LANES, Lanes, TILE_BLOCKS, Tile, flat, flat_mut};

/// The place of one vector, which is the same in the buffer of values and in that of adjoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    /// The index of its first block. Block 0 belongs to no slot and stays zero.
    pub start: usize,
    /// The number of elements.
    pub len: usize,
    pub depends: Dependence,
}

/// What a vector depends on, besides data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// Whether this vector is data, or computed from data alone.
    pub fn is_constant(self) -> bool {
        self.depends == Dependence::CONSTANT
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

    /// The tile that starts with the block `first`. A scalar fills it with its only block.
    #[inline(always)]
    pub fn load_tile(self, buffer: &[Block], first: usize) -> Tile {
        let mut tile = [buffer[self.start]; TILE_BLOCKS];
        if !self.is_scalar() {
            tile.copy_from_slice(&buffer[self.start + first..][..TILE_BLOCKS]);
        }
        Tile(tile)
    }

    /// Adds weight·amounts to the adjoints of the tile that starts with the block `first`.
    #[inline(always)]
    pub fn add_tile(self, adjoints: &mut [Block], first: usize, amounts: Tile, weight: f64) {
        if self.has_adjoint() && self.is_scalar() {
            adjoints[self.start] += amounts.sum_of_blocks() * weight;
        } else if self.has_adjoint() {
            let blocks = &mut adjoints[self.start + first..][..TILE_BLOCKS];
            let sums = Tile([blocks[0], blocks[1], blocks[2], blocks[3]]) + amounts * weight;
            blocks.copy_from_slice(&sums.0);
        }
    }

    /// The elements, without the spare lanes.
    #[inline(always)]
    pub fn elements(self, buffer: &[Block]) -> &[f64] {
        &flat(buffer)[self.element(0)..self.element(self.len)]
    }

    /// The element at an index. A scalar gives its only one for any index.
    pub fn at(self, buffer: &[Block], index: usize) -> f64 {
        self.elements(buffer)[if self.is_scalar() { 0 } else { index }]
    }

    /// The elements, for writing. Call [`pad`](Self::pad) afterwards.
    #[inline(always)]
    pub fn elements_mut(self, buffer: &mut [Block]) -> &mut [f64] {
        &mut flat_mut(buffer)[self.element(0)..self.element(self.len)]
    }

    /// Writes all elements, and fills the spare lanes.
    #[inline(always)]
    pub fn store(self, elements: &[f64], values: &mut [Block]) {
        let Some(&last) = elements.last() else { return };
        values[self.start + self.blocks() - 1] = Block::splat(last);
        if !self.is_scalar() {
            self.elements_mut(values).copy_from_slice(elements);
        }
    }

    /// Restores the spare lanes after the elements were written one by one.
    #[inline(always)]
    pub fn pad(self, values: &mut [Block]) {
        if let Some(&last) = self.elements(values).last() {
            let block = &mut values[self.start + self.blocks() - 1];
            *block = last_block_mask(self.len).select(|used| used > 0.0, *block, Block::splat(last));
        }
    }

    /// Adds `amount(block)` to the adjoint for each of `blocks` blocks, unless the gradient does not pass here.
    #[inline(always)]
    pub fn accumulate(self, adjoints: &mut [Block], blocks: usize, amount: impl Fn(&[Block], usize) -> Block) {
        if !self.has_adjoint() {
            return;
        }
        if self.is_scalar() {
            let mut sum = adjoints[self.start];
            for block in 0..blocks {
                sum += amount(adjoints, block);
            }
            adjoints[self.start] = sum;
        } else {
            for block in 0..blocks {
                let amount = amount(adjoints, block);
                adjoints[self.start + block] += amount;
            }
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
    const USED_THEN_SPARE: [[f64; LANES]; 2] = [[1.0; LANES], [0.0; LANES]];
    let spare = len.wrapping_neg() % LANES;
    let mut mask = Block::ZERO;
    mask.0.copy_from_slice(&USED_THEN_SPARE.as_flattened()[spare..][..LANES]);
    mask
}

/// Adds to an operand's adjoint, block by block. A scalar's stays in a register until the end.
#[derive(Clone, Copy)]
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

    /// Writes a scalar's sum to its adjoint. A vector's is there already.
    #[inline(always)]
    pub fn finish(&self, adjoints: &mut [Block]) {
        if self.slot.has_adjoint() && self.slot.is_scalar() {
            adjoints[self.slot.start] += self.scalar_sum;
        }
    }
}
