//! Two kinds of review say nothing about the work: one mark given to everything, and a top mark given as a favour.
//!
//! A review's weight is the posterior probability that it is neither, given what the other reviews predict for it.
//! Other outliers keep their weight: in real classes the one harsh review is often the one that found the flaw.

use std::f64::consts::FRAC_1_SQRT_2;

use gradus_core::Class;
use statrs::function::erf::erfc;

use crate::consensus::{Consensus, Mark};

/// A mark from here up is a top mark.
const TOP: f64 = 0.95;
/// The prior share of reviews that are favours: at least this, and more if the class shows them.
const FAVOURS: std::ops::RangeInclusive<f64> = 0.005..=0.3;
/// An honest mark lies this many deviations out, on one side, once in two hundred.
const FAR: f64 = 2.576;
/// The prior odds that a grader gave the bottom mark to all without reading, and likewise the top mark.
/// The marks between share half as much.
const UNREAD: f64 = 0.02;
/// Fewer equal marks than this are common among honest graders, unless they are zeros.
const TELLING: usize = 4;
const LEAST_WEIGHT: f64 = 1e-3;

pub(crate) struct Discounter {
    /// For each assignment, half the width of one mark.
    half_steps: Vec<f64>,
    /// For each review, its batch if that is uniform: all that one grader gave in one assignment, and all equal.
    batch_of: Vec<Option<u32>>,
    /// Each uniform batch's mark, size and assignment.
    batches: Vec<(f64, usize, usize)>,
    favours: f64,
    without: Vec<Without>,
}

fn above(deviations: f64) -> f64 {
    0.5 * erfc(deviations * FRAC_1_SQRT_2)
}

/// The probability that a normal value is written as this mark. The end marks take the tails.
fn chance(share: f64, half_step: f64, mean: f64, sd: f64) -> f64 {
    let from = if share <= 0.0 { 1.0 } else { above((share - half_step - mean) / sd) };
    let past = if share >= TOP { 0.0 } else { above((share + half_step - mean) / sd) };
    (from - past).max(1e-12)
}

impl Discounter {
    pub fn new(class: &Class) -> Self {
        let (roster, reviews) = (class.roster(), class.reviews());
        let (mut batch_of, mut batches) = (vec![None; reviews.len()], Vec::new());
        for grader in roster.graders() {
            let given: Vec<_> = class.reviews_by(grader).collect();
            let by_assignment =
                given.chunk_by(|a, b| roster.assignment_of(a.submission) == roster.assignment_of(b.submission));
            for batch in
                by_assignment.filter(|batch| batch.len() > 1 && batch.iter().all(|r| r.share == batch[0].share))
            {
                for review in batch {
                    let place = reviews.partition_point(|r| (r.submission, r.grader) < (review.submission, grader));
                    batch_of[place] = Some(batches.len() as u32);
                }
                batches.push((batch[0].share, batch.len(), roster.assignment_of(batch[0].submission).index()));
            }
        }
        let half_steps = class.peer_steps().iter().map(|step| step.max(0.05) / 2.0).collect();
        Self { half_steps, batch_of, batches, favours: *FAVOURS.start(), without: Vec::new() }
    }

    /// Batches of zeros start out discounted. They would otherwise inflate the noise, and so excuse themselves.
    pub fn start(&self, marks: &mut [Mark]) {
        let zeros = marks.iter_mut().zip(&self.batch_of).filter(|(mark, batch)| batch.is_some() && mark.share <= 0.0);
        zeros.for_each(|(mark, _)| mark.weight = 0.05);
    }

    pub fn weigh(&mut self, consensus: &mut Consensus) {
        let (noise, bias_prior) = (consensus.noise_variance, consensus.priors().1);
        leave_one_out(consensus, &mut self.without);
        // For each grader, the precision and the weighted sum of their gaps from the others.
        let mut gaps = vec![(bias_prior, 0.0); consensus.biases.len()];
        for (mark, without) in consensus.marks.iter().zip(&self.without) {
            let sums = &mut gaps[mark.grader as usize];
            *sums = (sums.0 + without.weight, sums.1 + without.weight * (mark.share - without.quality));
        }
        // In a loop of its own, the processor waits for many graders' sums at once.
        for (mark, without) in consensus.marks.iter().zip(&mut self.without) {
            without.graders_gaps = gaps[mark.grader as usize];
        }

        let (mut honest, mut surplus) = (vec![1.0; self.batches.len()], 0.0);
        for ((mark, without), batch) in consensus.marks.iter_mut().zip(&self.without).zip(&self.batch_of) {
            let Without { quality: others, doubt, weight: own, graders_gaps: (precision, sum), assignment } = *without;
            let half_step = self.half_steps[assignment];
            let expected = others + (sum - own * (mark.share - others)) / (precision - own);
            let sd = (noise * (1.0 + doubt + 1.0 / (precision - own))).sqrt();
            let is_top = mark.share >= TOP;
            surplus += f64::from(is_top && mark.share - half_step - expected > FAR * sd);
            surplus -= f64::from(mark.weight > 0.5 && expected - mark.share - half_step > FAR * sd);
            let earned = if is_top { (1.0 - self.favours) * chance(mark.share, half_step, expected, sd) } else { 1.0 };
            mark.weight = if is_top { earned / (earned + self.favours) } else { 1.0 };
            if let &Some(batch) = batch {
                let sd = (noise * (1.0 + doubt) + consensus.bias_variance).sqrt();
                honest[batch as usize] *= chance(mark.share, half_step, others, sd);
            }
        }

        // Honest classes have more marks far too low than far too high. Only a surplus of high ones shows favours,
        // and about half of all favours are that far out.
        self.favours = (2.0 * surplus / self.without.len() as f64).clamp(*FAVOURS.start(), *FAVOURS.end());
        for (honest, &(share, size, assignment)) in honest.iter_mut().zip(&self.batches) {
            let odds = (self.favours - FAVOURS.start()) + if size >= TELLING || share <= 0.0 { UNREAD } else { 0.0 };
            let odds = if share <= 0.0 || share >= TOP { odds } else { odds * self.half_steps[assignment] };
            *honest = if odds > 0.0 { *honest / (*honest + odds) } else { 1.0 };
        }
        for (mark, batch) in consensus.marks.iter_mut().zip(&self.batch_of) {
            mark.weight = (mark.weight * batch.map_or(1.0, |batch| honest[batch as usize])).max(LEAST_WEIGHT);
        }
    }
}

/// What is known of a submission without one of its reviews.
#[derive(Clone, Copy, Default)]
struct Without {
    assignment: usize,
    quality: f64,
    /// That quality's variance over the noise's.
    doubt: f64,
    /// The review's weight as evidence of its grader's bias, and that grader's sums.
    weight: f64,
    graders_gaps: (f64, f64),
}

fn leave_one_out(consensus: &Consensus, all: &mut Vec<Without>) {
    let part = |mark: &Mark| mark.weight * (mark.share - consensus.biases[mark.grader as usize]);
    all.clear();
    all.extend(consensus.marks.iter().map(|mark| Without { quality: part(mark), ..Without::default() }));
    let (prior, mut rest) = (consensus.priors().0, &mut all[..]);
    for (own, marks) in consensus.rows() {
        let row = rest.split_off_mut(..marks.len()).unwrap_or_default();
        let sum = row.iter().map(|without| without.quality).sum::<f64>() + prior * consensus.levels[own.assignment];
        for (mark, without) in marks.iter().zip(row) {
            let doubt = 1.0 / (own.weight - mark.weight + prior);
            let (quality, weight) = ((sum - without.quality) * doubt, mark.weight / (1.0 + mark.weight * doubt));
            *without = Without { assignment: own.assignment, quality, doubt, weight, ..*without };
        }
    }
}
