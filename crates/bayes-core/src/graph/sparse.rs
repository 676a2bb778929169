//! Sparse linear maps: gathers, sums by group, joins and products with a constant matrix.
//!
//! Eight rows are stored side by side, so a step adds one entry to each of eight independent sums. The backward pass
//! is the same loop on the transpose, stored the same way: it never scatters.

use crate::block::{Block, LANES, flat};

/// `to += weight · from`, by indices into the flattened buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub to: usize,
    pub from: usize,
    pub weight: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    /// Each block that is written, and its number of steps.
    targets: Vec<(u32, u32)>,
    /// A row that is shorter than its neighbours reads element 0, which is always zero.
    sources: Vec<[u32; LANES]>,
    /// Empty if every weight is 1.
    weights: Vec<Block>,
}

impl Sparse {
    /// The builder has checked that indices fit in 32 bits.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| (entry.to, entry.from));
        let weighted = entries.iter().any(|entry| entry.weight != 1.0);
        let mut sparse = Self::default();
        for block in entries.chunk_by(|a, b| a.to / LANES == b.to / LANES) {
            let rows = || block.chunk_by(|a, b| a.to == b.to);
            let (first, steps) = (sparse.sources.len(), rows().map(<[Entry]>::len).max().unwrap_or(0));
            sparse.targets.push(((block[0].to / LANES) as u32, steps as u32));
            sparse.sources.resize(first + steps, [0; LANES]);
            sparse.weights.resize(if weighted { first + steps } else { 0 }, Block::ZERO);
            for (step, entry) in rows().flat_map(|row| row.iter().enumerate()) {
                sparse.sources[first + step][entry.to % LANES] = entry.from as u32;
                if weighted {
                    sparse.weights[first + step].0[entry.to % LANES] = entry.weight;
                }
            }
        }
        sparse
    }

    /// With `ADD`, adds to the blocks that it writes. Blocks with no entry are left alone either way.
    #[inline(always)]
    pub fn apply<const ADD: bool>(&self, buffer: &mut [Block]) {
        let mut first = 0;
        for &(target, steps) in &self.targets {
            let range = first..first + steps as usize;
            first = range.end;
            let mut sum = if ADD { buffer[target as usize] } else { Block::ZERO };
            let elements = flat(buffer);
            if self.weights.is_empty() {
                for sources in &self.sources[range] {
                    sum += fetch(elements, sources);
                }
            } else {
                for (sources, &weights) in self.sources[range.clone()].iter().zip(&self.weights[range]) {
                    sum += fetch(elements, sources) * weights;
                }
            }
            buffer[target as usize] = sum;
        }
    }
}

/// Without the bounds checks the compiler emits gather instructions, which take twice as long on some processors.
#[inline(always)]
fn fetch(elements: &[f64], sources: &[u32; LANES]) -> Block {
    let mut block = Block::ZERO;
    for lane in 0..LANES {
        block.0[lane] = elements[sources[lane] as usize];
    }
    block
}
