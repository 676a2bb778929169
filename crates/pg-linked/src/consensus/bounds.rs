//! Sets the bounds on each review's influence.
//!
//! They are wide in an honest class. They close in from above where the class shows top marks that are given as
//! favours, and for a grader who seems to give one mark to everything.
//!
//! Both are judged once, from a consensus with no bounds. Judged again under the bounds, each would confirm itself, and
//! one review could tip the whole class from one state to the other.

use super::effects::Consensus;
use super::habits::{Habits, Suspicion};
use super::influence::{Bound, Influence};
use super::rounding::{is_bottom_mark, is_top_mark};
use crate::constants::Constants;

/// The bound on a mark that was given without reading: little of its gap counts, but more than the mark does through
/// its grader's other reviews.
const UNREAD: Bound = Bound { limit: 0.0, tail_slope: 0.05 };
/// The limit above the consensus in a class full of favours, in deviations of the noise. It and the next were chosen by
/// `cargo xtask study --only coalition`, as the tightest that keep a higher review from lowering a grade.
const FAVOURS_LIMIT: f64 = 0.25;
/// The tail slope above the consensus in a class full of favours.
const FAVOURS_TAIL_SLOPE: f64 = 0.15;
/// The share of the reviews that are taken for favours beforehand, in weighing one top mark.
const FAVOUR_PROBABILITY: f64 = 0.02;
/// The surplus of favours, as a share of the reviews, at which a class counts as full of them.
const FULL_SURPLUS: f64 = 0.012;
/// The least such surplus, so that no one review changes the bounds by much.
const MIN_FULL_SURPLUS: f64 = 7.0;
/// The surplus that any class may have by chance.
const CHANCE_SURPLUS: f64 = 1.0;
/// A mark begins to count as far off at this many deviations from what is expected, and wholly does at one more.
const OUTLIER_START: f64 = 2.1;

/// How far a value has come from `start` to `end`, from 0 to 1. A sharp threshold would let a grade jump.
fn ramp(value: f64, start: f64, end: f64) -> f64 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// For each submission, how many of its reviews look like favours, less those that only show how far honest graders
/// stray: bottom marks that are as surprising, and other marks that lie far off.
fn favour_surpluses(consensus: &Consensus, half_steps: &[f64]) -> Vec<f64> {
    let mut surpluses = vec![0.0; consensus.submissions.len()];
    for (review, mark) in consensus.marks.iter().enumerate() {
        let opinion = consensus.opinion_without(review);
        // A mark that an honest grader gives with probability p is a favour with probability f/(f + p).
        let excess = |end: f64, is_given: bool| {
            let if_honest = opinion.probability_of_mark(end, half_steps[mark.assignment()]);
            (f64::from(is_given) - if_honest) * FAVOUR_PROBABILITY / (FAVOUR_PROBABILITY + if_honest)
        };
        let is_top = is_top_mark(mark.share);
        let z_score = (mark.share - opinion.mean) / opinion.sd;
        let outlier = if is_top { 0.0 } else { ramp(z_score.abs(), OUTLIER_START, OUTLIER_START + 1.0) };
        surpluses[mark.submission()] += excess(1.0, is_top) - excess(0.0, is_bottom_mark(mark.share)) - outlier;
    }
    surpluses
}

/// What the reviews show of favours and of habits.
pub(super) struct Bounds {
    /// For each submission, how full of favours the rest of the class is, from 0 to 1.
    favours: Vec<f64>,
    suspicions: Vec<Suspicion>,
}

impl Bounds {
    pub fn judge(consensus: &Consensus, habits: &Habits, constants: &Constants) -> Self {
        let suspicions = habits.suspicions(consensus, constants);
        let surpluses = favour_surpluses(consensus, &habits.half_steps);
        let class_surplus = surpluses.iter().sum::<f64>() - CHANCE_SURPLUS;
        let full_surplus = (FULL_SURPLUS * consensus.marks.len() as f64).max(MIN_FULL_SURPLUS);
        // A submission's own reviews have no say in their bounds.
        let favours = surpluses.iter().map(|own_surplus| ramp(class_surplus - own_surplus, 0.0, full_surplus));
        Self { favours: favours.collect(), suspicions }
    }

    /// For each review, the probability that it was given without reading.
    pub fn unread_probabilities(&self, review_count: usize) -> Vec<f64> {
        let mut probabilities = vec![0.0_f64; review_count];
        for suspicion in &self.suspicions {
            probabilities[suspicion.review] = probabilities[suspicion.review].max(suspicion.probability);
        }
        probabilities
    }

    /// The bounds of every review, for the noise that the consensus has now.
    pub fn influences(&self, consensus: &Consensus, constants: &Constants) -> Vec<Influence> {
        let mut influences = Vec::with_capacity(consensus.marks.len());
        for (submission, &favours) in consensus.submissions.iter().zip(&self.favours) {
            let noise_sd = consensus.assignments[submission.assignment].noise_variance.sqrt();
            let below = Bound { limit: constants.low_limit * noise_sd, tail_slope: constants.tail_slope };
            let if_honest = Bound { limit: constants.high_limit * noise_sd, tail_slope: constants.tail_slope };
            let if_favours = Bound { limit: FAVOURS_LIMIT * noise_sd, tail_slope: FAVOURS_TAIL_SLOPE };
            let influence = Influence { below, above: if_honest.toward(if_favours, favours) };
            influences.extend(std::iter::repeat_n(influence, submission.marks.len()));
        }
        for suspicion in &self.suspicions {
            let influence = &mut influences[suspicion.review];
            // One who gives the top mark without reading has read what they mark down, and the other way round.
            if !is_top_mark(suspicion.mark) {
                influence.below = influence.below.toward(UNREAD, suspicion.probability);
            }
            if !is_bottom_mark(suspicion.mark) {
                influence.above = influence.above.toward(UNREAD, suspicion.probability);
            }
        }
        influences
    }
}
