//! The levels, qualities and biases, and the update of each given the rest.

use std::ops::Range;

use gradus_core::{Class, Review};

use super::influence::Influence;
use super::rounding::Opinion;

/// Where the variances start, in squared shares. The first sweep reads only their ratios, so any value will do.
const START_VARIANCE: f64 = 0.01;

/// A review, as the sweeps read it. The indices are narrow so that more marks fit in the cache.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The grade, as a share of the peers' scale.
    pub share: f64,
    /// The share of its gap from the consensus that counts, from 0 to 1.
    pub weight: f64,
    grader: u32,
    submission: u32,
    assignment: u32,
}

impl Mark {
    pub fn grader(&self) -> usize {
        self.grader as usize
    }

    pub fn submission(&self) -> usize {
        self.submission as usize
    }

    pub fn assignment(&self) -> usize {
        self.assignment as usize
    }
}

/// A submission's quality, and the sums over its marks that give it.
pub(crate) struct Submission {
    pub assignment: usize,
    /// Where its marks are in [`Consensus::marks`].
    pub marks: Range<usize>,
    /// Σ weight.
    pub weight: f64,
    /// Σ weight·(share − grader's bias).
    pub corrected_sum: f64,
    /// The posterior mean of the grade that unbiased peers would give.
    pub quality: f64,
}

/// What an assignment's reviews have in common.
#[derive(Clone, Copy)]
pub(crate) struct Assignment {
    /// The mean that its qualities lie about.
    pub level: f64,
    /// The variance of the qualities about the level.
    pub quality_variance: f64,
    /// The variance of a review about its quality plus its grader's bias.
    pub noise_variance: f64,
}

impl Assignment {
    /// How many reviews the prior of a quality is worth.
    pub fn quality_prior_weight(&self) -> f64 {
        self.noise_variance / self.quality_variance
    }
}

/// The random-effects model of one class's reviews.
pub(crate) struct Consensus {
    /// The reviews, in the class's order.
    pub marks: Vec<Mark>,
    /// Every submission of the class, reviewed or not.
    pub submissions: Vec<Submission>,
    pub assignments: Vec<Assignment>,
    /// For each grader, the posterior mean of their bias.
    pub biases: Vec<f64>,
    /// For each grader, the precision that their reviews give their bias, less what the qualities take up.
    pub(super) bias_precisions: Vec<f64>,
    /// For each mark, the probability that it was given without reading.
    pub(super) unread_probabilities: Vec<f64>,
    /// The variance of the biases about 0.
    pub bias_variance: f64,
}

/// The numerator and the denominator of a weighted mean.
#[derive(Clone, Copy, Default)]
struct WeightedSum {
    sum: f64,
    weight: f64,
}

/// Sums over one grader's marks, each weighted by its precision.
#[derive(Clone, Copy, Default)]
struct GraderSums {
    /// Σ precision·(share − quality).
    gap: f64,
    precision: f64,
    /// The precision, less what the qualities take up.
    free_precision: f64,
}

impl Consensus {
    /// The starting point: every review counts in full, and every effect is 0.
    pub fn new(class: &Class) -> Self {
        let roster = class.roster();
        let mut submissions = Vec::with_capacity(roster.submissions().len());
        let mut start = 0;
        for id in roster.submissions() {
            let end = start + class.reviews_of(id).len();
            let assignment = roster.assignment_of(id).index();
            submissions.push(Submission {
                assignment,
                marks: start..end,
                weight: 0.0,
                corrected_sum: 0.0,
                quality: 0.0,
            });
            start = end;
        }
        let mark = |review: &Review| Mark {
            share: review.share,
            weight: 1.0,
            grader: review.grader.index() as u32,
            submission: review.submission.index() as u32,
            assignment: roster.assignment_of(review.submission).index() as u32,
        };
        let assignment = Assignment { level: 0.0, quality_variance: START_VARIANCE, noise_variance: START_VARIANCE };
        Self {
            marks: class.reviews().iter().map(mark).collect(),
            submissions,
            assignments: vec![assignment; roster.assignments().len()],
            biases: vec![0.0; roster.graders().len()],
            bias_precisions: vec![0.0; roster.graders().len()],
            unread_probabilities: vec![0.0; class.reviews().len()],
            bias_variance: START_VARIANCE,
        }
    }

    pub fn marks_of(&self, submission: &Submission) -> &[Mark] {
        &self.marks[submission.marks.clone()]
    }

    /// How far a mark lies above what is expected of its grader for that work.
    pub fn gap(&self, mark: &Mark) -> f64 {
        mark.share - self.submissions[mark.submission()].quality - self.biases[mark.grader()]
    }

    /// What bounding a mark's influence adds to it.
    pub fn tempering(&self, mark: &Mark) -> f64 {
        (mark.weight - 1.0) * self.gap(mark)
    }

    /// The part of a mark's grader's bias that stands for not reading. Every link takes that part off in full.
    pub fn unread_bias(&self, mark_index: usize) -> f64 {
        self.unread_probabilities[mark_index] * self.biases[self.marks[mark_index].grader()]
    }

    /// What a grader of unknown bias is expected to think of a review's submission, going by its other reviews.
    pub(super) fn opinion_without(&self, review: usize) -> Opinion {
        let mark = &self.marks[review];
        let submission = &self.submissions[mark.submission()];
        let assignment = &self.assignments[submission.assignment];
        let prior_weight = assignment.quality_prior_weight();
        let own_part = mark.weight * (mark.share - self.biases[mark.grader()]);
        let weight = submission.weight - mark.weight + prior_weight;
        let variance = assignment.noise_variance * (1.0 + 1.0 / weight) + self.bias_variance;
        Opinion {
            mean: (submission.corrected_sum - own_part + prior_weight * assignment.level) / weight,
            sd: variance.sqrt(),
        }
    }

    /// The posterior variance of a submission's quality, given the biases and the level.
    pub fn posterior_variance_of_quality(&self, submission: &Submission) -> f64 {
        let assignment = &self.assignments[submission.assignment];
        assignment.noise_variance / (submission.weight + assignment.quality_prior_weight())
    }

    /// The posterior variance of a grader's bias, taking the graph of the reviews for a tree.
    pub fn posterior_variance_of_bias(&self, grader: usize) -> f64 {
        1.0 / (self.bias_precisions[grader] + 1.0 / self.bias_variance)
    }

    /// Updates the levels, the qualities and the biases once, and returns the largest change of a bias.
    pub(super) fn sweep(&mut self) -> f64 {
        self.update_qualities();
        self.update_biases()
    }

    /// Sets each weight to the share of the mark's gap that counts, and returns the largest change of a tempered mark.
    ///
    /// Sweeping and reweighing in turn is iteratively reweighted least squares. Its objective is convex.
    pub(super) fn reweigh(&mut self, influences: &[Influence]) -> f64 {
        let mut largest_change = 0.0_f64;
        for (index, influence) in influences.iter().enumerate() {
            let gap = self.gap(&self.marks[index]);
            let weight = influence.weight(gap);
            largest_change = largest_change.max(((weight - self.marks[index].weight) * gap).abs());
            self.marks[index].weight = weight;
        }
        largest_change
    }

    /// Sets the levels and the qualities to their joint posterior mean, given the biases.
    pub(super) fn update_qualities(&mut self) {
        let mut level_sums = vec![WeightedSum::default(); self.assignments.len()];
        for submission in &mut self.submissions {
            submission.weight = 0.0;
            submission.corrected_sum = 0.0;
            for mark in &self.marks[submission.marks.clone()] {
                submission.weight += mark.weight;
                submission.corrected_sum += mark.weight * (mark.share - self.biases[mark.grader()]);
            }
            let weight_with_prior = submission.weight + self.assignments[submission.assignment].quality_prior_weight();
            let sums = &mut level_sums[submission.assignment];
            sums.sum += submission.corrected_sum / weight_with_prior;
            sums.weight += submission.weight / weight_with_prior;
        }
        for (assignment, sums) in self.assignments.iter_mut().zip(level_sums) {
            assignment.level = if sums.weight > 0.0 { sums.sum / sums.weight } else { 0.0 };
        }
        for submission in &mut self.submissions {
            let assignment = &self.assignments[submission.assignment];
            let prior_weight = assignment.quality_prior_weight();
            submission.quality =
                (submission.corrected_sum + prior_weight * assignment.level) / (submission.weight + prior_weight);
        }
    }

    /// Sets the biases to their posterior means given the qualities, and returns the largest change.
    fn update_biases(&mut self) -> f64 {
        let mut grader_sums = vec![GraderSums::default(); self.biases.len()];
        for submission in &self.submissions {
            let assignment = &self.assignments[submission.assignment];
            let noise_precision = 1.0 / assignment.noise_variance;
            let leverage_per_weight = 1.0 / (submission.weight + assignment.quality_prior_weight());
            for mark in self.marks_of(submission) {
                let precision = mark.weight * noise_precision;
                let sums = &mut grader_sums[mark.grader()];
                sums.gap += precision * (mark.share - submission.quality);
                sums.precision += precision;
                sums.free_precision += precision * (1.0 - mark.weight * leverage_per_weight);
            }
        }

        // The levels have no prior, so the biases sum to zero at the solution. Sweeps alone would get there slowly.
        let prior_precision = 1.0 / self.bias_variance;
        let uncentred_bias = |sums: &GraderSums| sums.gap / (sums.precision + prior_precision);
        let mean_bias = grader_sums.iter().map(uncentred_bias).sum::<f64>() / grader_sums.len() as f64;
        let mut largest_change = 0.0_f64;
        for (grader, sums) in grader_sums.iter().enumerate() {
            let bias = uncentred_bias(sums) - mean_bias;
            largest_change = largest_change.max((bias - self.biases[grader]).abs());
            self.biases[grader] = bias;
            self.bias_precisions[grader] = sums.free_precision;
        }
        largest_change
    }
}
