//! Two kinds of review say nothing about the work: one mark given to everything, and a top mark given as a favour.
//!
//! A review's weight is the posterior probability that it is neither, given what the other reviews predict for it.
//! Other outliers keep their weight: in real classes the one harsh review is often the one that found the flaw.

use gradus_core::Class;

use super::batches::{UniformBatch, UniformBatches};
use super::effects::{Consensus, Mark};
use super::leave_one_out::LeaveOneOut;
use super::rounding::{self, Opinion, is_bottom_mark, is_top_mark};

/// The prior share of reviews that are favours, in a class that shows no sign of them. Chosen by hand;
/// `cargo xtask study --only coalition` measures what colluders gain.
const MIN_FAVOUR_RATE: f64 = 0.005;
/// The highest share of reviews that are taken for favours, whatever the class shows. Chosen by hand.
const MAX_FAVOUR_RATE: f64 = 0.3;
/// A mark this many standard deviations from its prediction is an outlier. It is the standard normal's 99.5%
/// quantile, so one honest mark in two hundred lies beyond it on each side.
const OUTLIER_Z_SCORE: f64 = 2.576;
/// The favours that each surplus high outlier stands for. Chosen by hand: about half of all favours are outliers.
const FAVOURS_PER_OUTLIER: f64 = 2.0;
/// The prior odds that a grader gave the bottom mark to everything without reading, and also those for the top mark.
/// The marks between share half as much. Chosen by hand.
const UNREAD_ODDS: f64 = 0.02;
/// The fewest equal marks, other than zeros, that suggest unread work. Chosen by hand: fewer are common among honest
/// graders.
const MIN_SUSPECT_BATCH_SIZE: usize = 4;
/// The weight, of a full 1, that a batch of zeros starts with. Chosen by hand.
const ZEROS_FIRST_WEIGHT: f64 = 0.05;
/// The least weight of a review, of a full 1. Chosen by hand, too small to move a grade that has other reviews.
const MIN_WEIGHT: f64 = 1e-3;

/// Sets the reviews' weights, and learns how common favours are in the class.
pub(super) struct Discounter {
    /// For each assignment, half the width of one mark.
    half_steps: Vec<f64>,
    uniform: UniformBatches,
    /// The prior share of reviews that are favours.
    favour_rate: f64,
    /// One for each review. It is kept between rounds only to reuse the memory.
    leave_one_out: Vec<LeaveOneOut>,
}

/// What one pass over the reviews finds.
struct Findings {
    /// The top marks that are outliers upward, less the counted marks that are outliers downward.
    surplus_high_outliers: f64,
    /// For each uniform batch, the probability that an honest grader gives its marks.
    honest_likelihoods: Vec<f64>,
}

impl Discounter {
    pub fn new(class: &Class) -> Self {
        Self {
            half_steps: rounding::half_steps(class),
            uniform: UniformBatches::find(class),
            favour_rate: MIN_FAVOUR_RATE,
            leave_one_out: Vec::new(),
        }
    }

    /// Discounts the batches of zeros from the start. They would otherwise inflate the noise, and so excuse themselves.
    pub fn set_first_weights(&self, marks: &mut [Mark]) {
        for (mark, batch) in marks.iter_mut().zip(&self.uniform.batch_of_review) {
            if batch.is_some() && is_bottom_mark(mark.share) {
                mark.weight = ZEROS_FIRST_WEIGHT;
            }
        }
    }

    /// Weighs every review anew, against the consensus as it stands.
    pub fn weigh(&mut self, consensus: &mut Consensus) {
        LeaveOneOut::compute(consensus, &mut self.leave_one_out);
        let findings = self.discount_favours(consensus);

        // Honest classes have more marks far too low than far too high. Only a surplus of high ones shows favours.
        let favours = FAVOURS_PER_OUTLIER * findings.surplus_high_outliers;
        self.favour_rate = (favours / consensus.marks.len() as f64).clamp(MIN_FAVOUR_RATE, MAX_FAVOUR_RATE);

        self.discount_batches(&mut consensus.marks, findings.honest_likelihoods);
    }

    /// Sets each weight to the probability that the review is no favour, and gathers the findings in the same pass.
    fn discount_favours(&self, consensus: &mut Consensus) -> Findings {
        let Consensus { noise_variance, bias_variance, .. } = *consensus;
        let mut surplus_high_outliers = 0.0;
        let mut honest_likelihoods = vec![1.0; self.uniform.batches.len()];
        let contexts = self.leave_one_out.iter().zip(&self.uniform.batch_of_review);
        for (mark, (leave_one_out, batch)) in consensus.marks.iter_mut().zip(contexts) {
            let half_step = self.half_steps[mark.assignment()];
            let expected = leave_one_out.opinion_of_this_grader(mark.share, noise_variance);

            let outlier_distance = OUTLIER_Z_SCORE * expected.sd;
            let is_high = is_top_mark(mark.share) && mark.share - half_step - expected.mean > outlier_distance;
            let is_low = mark.counts_over_half() && expected.mean - mark.share - half_step > outlier_distance;
            surplus_high_outliers += f64::from(is_high);
            surplus_high_outliers -= f64::from(is_low);

            mark.weight = self.probability_of_no_favour(mark.share, half_step, expected);

            if let Some(batch) = *batch {
                // This grader's bias is learned from the batch itself, and so would excuse it.
                let expected = leave_one_out.opinion_of_any_grader(noise_variance, bias_variance);
                honest_likelihoods[batch as usize] *= expected.probability_of_mark(mark.share, half_step);
            }
        }
        Findings { surplus_high_outliers, honest_likelihoods }
    }

    /// Bayes' rule, where a favour is always a top mark.
    fn probability_of_no_favour(&self, share: f64, half_step: f64, expected: Opinion) -> f64 {
        if !is_top_mark(share) {
            return 1.0;
        }
        let honest_and_top = (1.0 - self.favour_rate) * expected.probability_of_mark(share, half_step);
        honest_and_top / (honest_and_top + self.favour_rate)
    }

    /// Multiplies the weights in each uniform batch by the probability that the batch is honest.
    fn discount_batches(&self, marks: &mut [Mark], honest_likelihoods: Vec<f64>) {
        let batch_weights: Vec<f64> = honest_likelihoods
            .into_iter()
            .zip(&self.uniform.batches)
            .map(|(likelihood, batch)| self.probability_of_honest_batch(batch, likelihood))
            .collect();
        for (mark, batch) in marks.iter_mut().zip(&self.uniform.batch_of_review) {
            let batch_weight = batch.map_or(1.0, |batch| batch_weights[batch as usize]);
            mark.weight = (mark.weight * batch_weight).max(MIN_WEIGHT);
        }
    }

    /// Bayes' rule, where a grader who does not read is sure to give a uniform batch.
    fn probability_of_honest_batch(&self, batch: &UniformBatch, honest_likelihood: f64) -> f64 {
        let is_suspect = batch.size >= MIN_SUSPECT_BATCH_SIZE || is_bottom_mark(batch.share);
        let base_odds = if is_suspect { UNREAD_ODDS } else { 0.0 };
        // Where the class shows favours, every uniform batch is that much more suspect.
        let odds_at_end = (self.favour_rate - MIN_FAVOUR_RATE) + base_odds;
        let is_at_end = is_bottom_mark(batch.share) || is_top_mark(batch.share);
        let odds = if is_at_end { odds_at_end } else { odds_at_end * self.half_steps[batch.assignment] };
        if odds > 0.0 { honest_likelihood / (honest_likelihood + odds) } else { 1.0 }
    }
}
