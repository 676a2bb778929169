//! Counting and grouping the items of a sequence.

use std::ops::Range;

/// Each distinct item with its count, in ascending order of the items.
pub(crate) fn tally<T: Ord + Copy>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.chunk_by(|left, right| left == right).map(|equal| (equal[0], equal.len())).collect()
}

/// The ranges of positions over which `mask` is true without a break.
pub(crate) fn true_ranges(mask: impl IntoIterator<Item = bool>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (position, is_set) in mask.into_iter().enumerate() {
        if !is_set {
            continue;
        }
        match ranges.last_mut() {
            Some(last) if last.end == position => last.end += 1,
            _ => ranges.push(position..position + 1),
        }
    }
    ranges
}
