//! Graders who give one mark to everything in an assignment, without reading.
//!
//! A review is suspected by its grader's *other* reviews alone. If its own mark had a say, raising a 9 to a 10 could
//! make the grader look lazy, and cost the student the review.

use gradus_core::{Class, Review};

use super::effects::Consensus;
use super::rounding::{self, Opinion, is_bottom_mark, is_top_mark};
use crate::constants::Constants;

/// The reviews to which one grader gave the same mark in one assignment, where at most one other has another mark.
struct Batch {
    /// As a share of the scale.
    mark: f64,
    /// Indices among the class's reviews.
    reviews: Vec<usize>,
    /// The grader's one review with another mark.
    odd_review: Option<usize>,
}

/// What a grader's other reviews say of one review.
pub(super) struct Suspicion {
    /// Its index among the class's reviews.
    pub review: usize,
    /// The probability that its grader gives one mark without reading.
    pub probability: f64,
    /// Whether that mark lies below what the submission's other reviews suggest.
    pub is_too_low: bool,
}

pub(super) struct Habits {
    batches: Vec<Batch>,
    /// For each assignment, half the width of one mark.
    half_steps: Vec<f64>,
}

impl Habits {
    pub fn find(class: &Class) -> Self {
        let assignment_of = |review: &Review| class.roster().assignment_of(review.submission);
        let mut batches = Vec::new();
        for grader in class.roster().graders() {
            let reviews: Vec<&Review> = class.reviews_by(grader).collect();
            for reviews in reviews.chunk_by(|first, second| assignment_of(first) == assignment_of(second)) {
                batches.extend(batches_among(class, reviews));
            }
        }
        Self { batches, half_steps: rounding::half_steps(class) }
    }

    /// The reviews of the graders who gave the bottom mark to everything in an assignment.
    pub fn among_bottom_marks(&self) -> impl Iterator<Item = usize> {
        let batches = self.batches.iter().filter(|batch| is_bottom_mark(batch.mark) && batch.odd_review.is_none());
        batches.flat_map(|batch| batch.reviews.iter().copied())
    }

    /// Bayes' rule for each review whose grader's other marks are all equal.
    pub fn suspicions(&self, consensus: &Consensus, constants: &Constants) -> Vec<Suspicion> {
        let mut suspicions = Vec::new();
        for batch in &self.batches {
            let half_step = self.half_steps[consensus.marks[batch.reviews[0]].assignment()];
            let ln_probability_of = |&review: &usize| {
                let probability = opinion_without(consensus, review).probability_of_mark(batch.mark, half_step);
                (probability + constants.stray_mark_probability).min(1.0).ln()
            };
            let ln_probabilities: Vec<f64> = batch.reviews.iter().map(ln_probability_of).collect();
            let ln_likelihood: f64 = ln_probabilities.iter().sum();
            let odds = prior_odds(batch.mark, half_step, constants);
            let mut suspect = |review: usize, ln_likelihood_of_others: f64| {
                let probability = odds / (odds + ln_likelihood_of_others.exp());
                let is_too_low = batch.mark < opinion_without(consensus, review).mean;
                suspicions.push(Suspicion { review, probability, is_too_low });
            };
            match batch.odd_review {
                Some(review) => suspect(review, ln_likelihood),
                None => {
                    for (&review, ln_probability) in batch.reviews.iter().zip(&ln_probabilities) {
                        suspect(review, ln_likelihood - ln_probability);
                    }
                }
            }
        }
        suspicions
    }
}

/// The batches among one grader's reviews of one assignment. Two different marks make two, each odd to the other.
fn batches_among(class: &Class, reviews: &[&Review]) -> Vec<Batch> {
    let [first, second, ..] = reviews else { return Vec::new() };
    let marks = if first.share == second.share { &[first.share][..] } else { &[first.share, second.share][..] };
    let batch_of = |&mark: &f64| {
        let mut others = reviews.iter().filter(|review| review.share != mark);
        let odd_review = others.next();
        if others.next().is_some() {
            return None;
        }
        let alike = reviews.iter().filter(|review| review.share == mark);
        Some(Batch {
            mark,
            reviews: alike.map(|review| index_in_class(class, review)).collect(),
            odd_review: odd_review.map(|review| index_in_class(class, review)),
        })
    };
    marks.iter().filter_map(batch_of).collect()
}

/// A review's index among the class's reviews, which are sorted by submission and then by grader.
fn index_in_class(class: &Class, review: &Review) -> usize {
    class.reviews().partition_point(|other| (other.submission, other.grader) < (review.submission, review.grader))
}

fn prior_odds(mark: f64, half_step: f64, constants: &Constants) -> f64 {
    if is_bottom_mark(mark) {
        constants.all_bottom_odds
    } else if is_top_mark(mark) {
        constants.all_top_odds
    } else {
        constants.all_top_odds * half_step
    }
}

/// What a grader of unknown bias is expected to think of a review's submission, going by its other reviews.
fn opinion_without(consensus: &Consensus, review: usize) -> Opinion {
    let mark = &consensus.marks[review];
    let submission = &consensus.submissions[mark.submission()];
    let assignment = &consensus.assignments[submission.assignment];
    let prior_weight = assignment.quality_prior_weight();
    let own_part = mark.weight * (mark.share - consensus.biases[mark.grader()]);
    let weight = submission.weight - mark.weight + prior_weight;
    let variance = assignment.noise_variance * (1.0 + 1.0 / weight) + consensus.bias_variance;
    Opinion {
        mean: (submission.corrected_sum - own_part + prior_weight * assignment.level) / weight,
        sd: variance.sqrt(),
    }
}
