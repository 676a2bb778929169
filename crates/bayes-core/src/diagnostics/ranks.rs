//! Rank normalisation: each draw is replaced by the normal quantile of its rank.

use statrs::distribution::{ContinuousCDF, Normal};

/// Blom's offset: rank r of n has the quantile (r − ⅜)/(n + ¼).
const BLOM_OFFSET: f64 = 0.375;

/// A value, with the index that it had before sorting.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub value: f64,
    pub index: usize,
}

/// The values in rising order.
pub(super) fn rank(values: &[f64]) -> Vec<Ranked> {
    let mut sorted: Vec<Ranked> = values.iter().enumerate().map(|(index, &value)| Ranked { value, index }).collect();
    sorted.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    sorted
}

/// The distances of sorted values from their median, in rising order.
pub(super) fn fold(sorted: &[Ranked], median: f64) -> Vec<Ranked> {
    let distance = |draw: &Ranked| Ranked { value: (draw.value - median).abs(), index: draw.index };
    let mut distances: Vec<Ranked> = sorted.iter().map(distance).collect();
    // The distances fall and then rise, so with the first part reversed the stable sort only has to merge two runs.
    let below_median = sorted.partition_point(|draw| draw.value < median);
    distances[..below_median].reverse();
    distances.sort_by(|a, b| a.value.total_cmp(&b.value));
    distances
}

/// The normal score of each whole rank, which all values of a run share.
pub(super) struct NormalScores {
    by_rank: Vec<f64>,
}

impl NormalScores {
    /// The scores for a sample of `count` draws.
    pub fn new(count: usize) -> Self {
        Self { by_rank: (1..=count).map(|rank| normal_score(rank as f64, count)).collect() }
    }

    /// Each value's normal score, in the order from before sorting. Ties share their mean rank.
    pub fn of(&self, sorted: &[Ranked]) -> Vec<f64> {
        let mut scores = vec![0.0; sorted.len()];
        let mut below = 0;
        for ties in sorted.chunk_by(|a, b| a.value == b.value) {
            let score = if ties.len() % 2 == 1 {
                self.by_rank[below + ties.len() / 2]
            } else {
                let mean_rank = below as f64 + 0.5 * (ties.len() as f64 + 1.0);
                normal_score(mean_rank, sorted.len())
            };
            for tie in ties {
                scores[tie.index] = score;
            }
            below += ties.len();
        }
        scores
    }
}

fn normal_score(rank: f64, count: usize) -> f64 {
    let level = (rank - BLOM_OFFSET) / (count as f64 + (1.0 - 2.0 * BLOM_OFFSET));
    Normal::standard().inverse_cdf(level)
}
