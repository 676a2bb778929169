//! Sparse linear maps: gathers, sums by group, joins and products with a constant matrix.
//!
//! Eight rows are stored side by side, so a step adds one entry to each of eight independent sums. The backward pass
//! is the same loop on the transpose, stored the same way: it never scatters.

use crate::block::{Block, LANES, Lanes, flat};

/// `to += weight · from`, by indices into the flattened buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub to: usize,
    pub from: usize,
    pub weight: f64,
}

/// Eight neighbouring rows, whose sums fill one block.
#[derive(Clone, Copy, Debug)]
struct RowGroup {
    /// The index of the block that is written.
    target: u32,
    /// The number of entries in the longest of the rows.
    steps: u32,
}

/// A sparse matrix that maps one part of a buffer onto another.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    groups: Vec<RowGroup>,
    /// For each step of each group, the element that each row reads.
    /// A row that is shorter than its neighbours reads element 0, which is always zero.
    sources: Vec<[u32; LANES]>,
    /// The weight of each source. Empty if every weight is 1.
    weights: Vec<Block>,
}

impl Sparse {
    /// Arranges entries, given in any order. The builder has checked that indices fit in 32 bits.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| (entry.to, entry.from));
        let is_weighted = entries.iter().any(|entry| entry.weight != 1.0);
        let mut sparse = Self::default();
        for group in entries.chunk_by(|a, b| a.to / LANES == b.to / LANES) {
            sparse.push_group(group, is_weighted);
        }
        sparse
    }

    /// Appends the sorted entries that write to one block.
    fn push_group(&mut self, entries: &[Entry], is_weighted: bool) {
        let rows = || entries.chunk_by(|a, b| a.to == b.to);
        let first_step = self.sources.len();
        let steps = rows().map(<[Entry]>::len).max().unwrap_or(0);
        self.groups.push(RowGroup { target: (entries[0].to / LANES) as u32, steps: steps as u32 });
        self.sources.resize(first_step + steps, [0; LANES]);
        if is_weighted {
            self.weights.resize(first_step + steps, Block::ZERO);
        }
        for row in rows() {
            for (step, entry) in (first_step..).zip(row) {
                let lane = entry.to % LANES;
                self.sources[step][lane] = entry.from as u32;
                if is_weighted {
                    self.weights[step].0[lane] = entry.weight;
                }
            }
        }
    }

    /// Overwrites the target blocks with the product. Blocks with no entry are left alone.
    #[inline(always)]
    pub fn write_product(&self, buffer: &mut [Block]) {
        self.multiply::<false>(buffer);
    }

    /// Adds the product to the target blocks.
    #[inline(always)]
    pub fn add_product(&self, buffer: &mut [Block]) {
        self.multiply::<true>(buffer);
    }

    #[inline(always)]
    fn multiply<const ADD: bool>(&self, buffer: &mut [Block]) {
        let mut first_step = 0;
        for &RowGroup { target, steps } in &self.groups {
            let range = first_step..first_step + steps as usize;
            first_step = range.end;
            let mut sum = if ADD { buffer[target as usize] } else { Block::ZERO };
            let elements = flat(buffer);
            if self.weights.is_empty() {
                for sources in &self.sources[range] {
                    sum += gather(elements, sources);
                }
            } else {
                for (sources, &weights) in self.sources[range.clone()].iter().zip(&self.weights[range]) {
                    sum += gather(elements, sources) * weights;
                }
            }
            buffer[target as usize] = sum;
        }
    }
}

/// Reads one element for each lane.
///
/// Without the bounds checks the compiler emits gather instructions, which take twice as long on some processors.
#[inline(always)]
fn gather(elements: &[f64], sources: &[u32; LANES]) -> Block {
    let mut block = Block::ZERO;
    for lane in 0..LANES {
        block.0[lane] = elements[sources[lane] as usize];
    }
    block
}
