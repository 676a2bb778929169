//! Gathers whose indices come in runs: slices, joins, crossed designs, and groups of data that are sorted by group.
//!
//! A run is copied or filled whole, where a [`Sparse`](super::sparse::Sparse) map would look up each element.

use std::ops::Range;

use super::layout::Slot;
use super::sparse::Entry;
use crate::block::{Block, LANES, Lanes, flat, flat_mut};

/// Runs are used if they are this long on average. Chosen by hand, as where they overtake a sparse map.
const MIN_MEAN_LEN: usize = 4;

/// Neighbouring elements of the output that come from one element, or from as many neighbours.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// The index in the flattened buffer of the first element that is read.
    source: usize,
    len: usize,
    /// Whether that one element is repeated.
    repeats: bool,
}

impl Run {
    /// Takes in the next element of the output, if it continues this run.
    fn extend(&mut self, source: usize) -> bool {
        if self.len == 1 {
            self.repeats = source == self.source;
        }
        let continues = source == self.source + if self.repeats { 0 } else { self.len };
        self.len += usize::from(continues);
        continues
    }

    fn sources(self) -> Range<usize> {
        self.source..self.source + self.len
    }
}

/// A gather, as the runs that fill its output from start to end.
#[derive(Clone, Debug)]
pub(super) struct Runs(Vec<Run>);

impl Runs {
    /// The runs of a linear map, if it is a gather in the order of its rows, and they are long or few.
    pub fn of(rows: usize, entries: &[Entry]) -> Option<Self> {
        let is_gather = entries.iter().enumerate().all(|(row, entry)| entry.to == row && entry.weight == 1.0);
        if !is_gather || entries.len() != rows {
            return None;
        }
        let mut runs: Vec<Run> = Vec::new();
        for entry in entries {
            if !runs.last_mut().is_some_and(|run| run.extend(entry.from)) {
                runs.push(Run { source: entry.from, len: 1, repeats: true });
            }
        }
        for run in runs.iter_mut().filter(|run| run.len == 1) {
            run.repeats = true;
        }
        (runs.len() <= rows.div_ceil(MIN_MEAN_LEN)).then_some(Self(runs))
    }

    /// Writes the output.
    #[inline(always)]
    pub fn forward(&self, output: Slot, values: &mut [Block]) {
        let (before, after) = values.split_at_mut(output.start);
        let before = flat(before);
        if output.is_scalar() {
            after[0] = Block::splat(before[self.0[0].source]);
            return;
        }
        let mut rest = flat_mut(&mut after[..output.blocks()]);
        for run in &self.0 {
            if run.repeats {
                fill(rest, run.len, before[run.source]);
            } else {
                rest[..run.len].copy_from_slice(&before[run.sources()]);
            }
            rest = &mut rest[run.len..];
        }
        if let Some(last) = self.0.last() {
            rest.fill(before[if last.repeats { last.source } else { last.sources().end - 1 }]);
        }
    }

    /// Adds the output's adjoint to those of the elements that it was gathered from.
    #[inline(always)]
    pub fn backward(&self, output: Slot, adjoints: &mut [Block]) {
        let (before, after) = adjoints.split_at_mut(output.start);
        let before = flat_mut(before);
        if output.is_scalar() {
            before[self.0[0].source] += after[0].sum();
            return;
        }
        let mut rest = flat(after);
        for run in &self.0 {
            let (amounts, later) = rest.split_at(run.len);
            if run.repeats {
                before[run.source] += sum(amounts);
            } else {
                for (adjoint, amount) in before[run.sources()].iter_mut().zip(amounts) {
                    *adjoint += amount;
                }
            }
            rest = later;
        }
    }
}

/// Fills the first `len` elements, by whole blocks where there is room. The next run overwrites the excess.
#[inline(always)]
fn fill(elements: &mut [f64], len: usize, value: f64) {
    let mut start = 0;
    while start < len {
        match elements.get_mut(start..start + LANES) {
            Some(block) => block.copy_from_slice(&[value; LANES]),
            None => elements[start..].fill(value),
        }
        start += LANES;
    }
}

#[inline(always)]
fn sum(elements: &[f64]) -> f64 {
    let (blocks, remainder) = elements.as_chunks::<LANES>();
    let remainder: f64 = remainder.iter().sum();
    if blocks.is_empty() {
        return remainder;
    }
    blocks.iter().fold(Block::ZERO, |sum, &block| sum + Block(block)).sum() + remainder
}
