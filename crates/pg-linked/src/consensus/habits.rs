//! Graders who give one mark to everything in an assignment, without reading.
//!
//! A review is suspected by its grader's *other* reviews alone. If its own mark had a say, raising a 9 to a 10 could
//! make the grader look lazy, and cost the student the review. For the same reason one other mark does not clear a
//! grader at once.

use gradus_core::{Class, Review};

use super::effects::Consensus;
use super::rounding::{self, is_bottom_mark, is_top_mark};
use crate::constants::Constants;

/// The odds that a grader who does not read gives one review another mark all the same.
const EXCEPTION_ODDS: f64 = 0.5;
/// The most exceptions in a batch: a review's own, and one among the others.
const MAX_EXCEPTIONS: usize = 2;

/// One grader's reviews of one assignment, of which nearly all have the same mark.
struct Batch {
    /// As a share of the scale.
    mark: f64,
    /// The reviews with that mark, as indices among the class's reviews.
    alike: Vec<usize>,
    /// The reviews with another.
    exceptions: Vec<usize>,
}

/// What a grader's other reviews say of one review.
pub(super) struct Suspicion {
    /// Its index among the class's reviews.
    pub review: usize,
    /// The probability that its grader gives one mark without reading.
    pub probability: f64,
    /// That mark, as a share of the scale.
    pub mark: f64,
}

pub(super) struct Habits {
    batches: Vec<Batch>,
    /// For each assignment, half the width of one mark.
    pub half_steps: Vec<f64>,
}

impl Batch {
    /// How many exceptions there are beside a review that is one, or is not. Nothing if the others show no habit.
    fn other_exceptions(&self, is_exception: bool) -> Option<usize> {
        let exceptions = self.exceptions.len() - usize::from(is_exception);
        let alike = self.alike.len() - usize::from(!is_exception);
        (exceptions < MAX_EXCEPTIONS && alike >= exceptions.max(1)).then_some(exceptions)
    }

    /// The reviews whose grader's other reviews show the habit.
    fn suspects(&self) -> impl Iterator<Item = usize> {
        let alike = self.alike.iter().filter(|_| self.other_exceptions(false).is_some());
        alike.chain(self.exceptions.iter().filter(|_| self.other_exceptions(true).is_some())).copied()
    }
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

    /// The reviews whose graders gave the bottom mark to nearly all else in the assignment.
    pub fn among_bottom_marks(&self) -> impl Iterator<Item = usize> {
        self.batches.iter().filter(|batch| is_bottom_mark(batch.mark)).flat_map(Batch::suspects)
    }

    /// Bayes' rule for each review whose grader's other marks are nearly all equal.
    pub fn suspicions(&self, consensus: &Consensus, constants: &Constants) -> Vec<Suspicion> {
        let mut suspicions = Vec::new();
        for batch in &self.batches {
            let half_step = self.half_steps[consensus.marks[batch.alike[0]].assignment()];
            let ln_probability_of = |&review: &usize| {
                let probability = consensus.opinion_without(review).probability_of_mark(batch.mark, half_step);
                (probability + constants.stray_mark_probability).min(1.0).ln()
            };
            let ln_probabilities: Vec<f64> = batch.alike.iter().map(ln_probability_of).collect();
            let ln_likelihood: f64 = ln_probabilities.iter().sum();
            let mut suspect = |review: usize, is_exception: bool, ln_likelihood_of_others: f64| {
                let Some(exceptions) = batch.other_exceptions(is_exception) else { return };
                let odds = prior_odds(batch.mark, half_step, constants) * EXCEPTION_ODDS.powi(exceptions as i32);
                let probability = odds / (odds + ln_likelihood_of_others.exp());
                suspicions.push(Suspicion { review, probability, mark: batch.mark });
            };
            for (&review, ln_probability) in batch.alike.iter().zip(&ln_probabilities) {
                suspect(review, false, ln_likelihood - ln_probability);
            }
            for &review in &batch.exceptions {
                suspect(review, true, ln_likelihood);
            }
        }
        suspicions
    }
}

/// The batches among one grader's reviews of one assignment.
fn batches_among(class: &Class, reviews: &[&Review]) -> Vec<Batch> {
    // A mark with so few exceptions is among the first three.
    let mut marks: Vec<f64> = reviews.iter().take(MAX_EXCEPTIONS + 1).map(|review| review.share).collect();
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    let batch_of = |mark: f64| {
        let indices = |is_alike: bool| {
            let chosen = reviews.iter().filter(|review| (review.share == mark) == is_alike);
            chosen.map(|review| index_in_class(class, review)).collect()
        };
        let exceptions = reviews.iter().filter(|review| review.share != mark).count();
        (exceptions <= MAX_EXCEPTIONS).then(|| Batch { mark, alike: indices(true), exceptions: indices(false) })
    };
    marks.into_iter().filter_map(batch_of).collect()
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
