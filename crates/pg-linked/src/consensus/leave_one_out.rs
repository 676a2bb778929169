//! What the other reviews predict for each review.

use super::effects::Consensus;
use super::rounding::Opinion;

/// What is known of a review's submission and grader without that review.
#[derive(Clone, Copy, Default)]
pub(super) struct LeaveOneOut {
    /// What is left out of the submission's corrected sum: weight·(share − grader's bias).
    contribution: f64,
    /// The submission's quality by its other reviews.
    quality: f64,
    /// The variance of that quality, as a multiple of the noise's.
    relative_variance: f64,
    /// How many reviews' worth this review's gap from that quality says about its grader's bias.
    gap_weight: f64,
    /// The sums over all of the grader's reviews, this one included.
    grader_gaps: GapSums,
}

/// Sums over a grader's gaps, each from the quality that the submission's other reviews give.
#[derive(Clone, Copy, Default)]
struct GapSums {
    /// Σ gap's weight, plus the weight of the bias's prior.
    weight: f64,
    /// Σ gap's weight · gap.
    weighted_sum: f64,
}

impl LeaveOneOut {
    /// Fills `entries` with one for each mark of the consensus, and reuses its memory.
    ///
    /// Each look-up by grader has a short loop of its own, so that the processor waits for many cache misses at once.
    pub fn compute(consensus: &Consensus, entries: &mut Vec<Self>) {
        entries.clear();
        entries.extend(consensus.marks.iter().map(|mark| {
            let contribution = mark.weight * (mark.share - consensus.biases[mark.grader()]);
            Self { contribution, ..Self::default() }
        }));
        Self::set_qualities(consensus, entries);
        Self::set_grader_gaps(consensus, entries);
    }

    fn set_qualities(consensus: &Consensus, entries: &mut [Self]) {
        let prior_weight = consensus.quality_prior_weight();
        for submission in &consensus.submissions {
            let entries = &mut entries[submission.marks.clone()];
            let corrected_sum: f64 = entries.iter().map(|entry| entry.contribution).sum();
            let sum_with_prior = corrected_sum + prior_weight * consensus.levels[submission.assignment];
            for (mark, entry) in consensus.marks_of(submission).iter().zip(entries) {
                entry.relative_variance = 1.0 / (submission.weight - mark.weight + prior_weight);
                entry.quality = (sum_with_prior - entry.contribution) * entry.relative_variance;
                entry.gap_weight = mark.weight / (1.0 + mark.weight * entry.relative_variance);
            }
        }
    }

    fn set_grader_gaps(consensus: &Consensus, entries: &mut [Self]) {
        let prior = GapSums { weight: consensus.bias_prior_weight(), weighted_sum: 0.0 };
        let mut by_grader = vec![prior; consensus.biases.len()];
        for (mark, entry) in consensus.marks.iter().zip(entries.iter()) {
            let sums = &mut by_grader[mark.grader()];
            sums.weight += entry.gap_weight;
            sums.weighted_sum += entry.gap_weight * (mark.share - entry.quality);
        }
        for (mark, entry) in consensus.marks.iter().zip(entries) {
            entry.grader_gaps = by_grader[mark.grader()];
        }
    }

    /// The opinion that is expected of this review's grader, with the bias that their other reviews show. `share` is
    /// the mark that is left out.
    pub fn opinion_of_this_grader(&self, share: f64, noise_variance: f64) -> Opinion {
        let other_gaps_sum = self.grader_gaps.weighted_sum - self.gap_weight * (share - self.quality);
        let other_gaps_weight = self.grader_gaps.weight - self.gap_weight;
        let bias = other_gaps_sum / other_gaps_weight;
        let variance = noise_variance * (1.0 + self.relative_variance + 1.0 / other_gaps_weight);
        Opinion { mean: self.quality + bias, sd: variance.sqrt() }
    }

    /// The opinion that is expected of a grader whose bias is unknown.
    pub fn opinion_of_any_grader(&self, noise_variance: f64, bias_variance: f64) -> Opinion {
        let variance = noise_variance * (1.0 + self.relative_variance) + bias_variance;
        Opinion { mean: self.quality, sd: variance.sqrt() }
    }
}
