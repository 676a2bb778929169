//! Sets the bounds on each review's influence.
//!
//! They are wide in an honest class. They close in from above where the class shows top marks that are given as
//! favours, and on one side for a grader who seems to give one mark to everything.

use super::effects::Consensus;
use super::habits::Habits;
use super::influence::{Bound, Influence};
use crate::constants::Constants;

/// The bound on a mark that was given without reading: next to nothing of its gap counts.
const UNREAD: Bound = Bound { limit: 0.0, tail_slope: 0.01 };
/// The limit above the consensus in a class full of favours, in deviations of the noise. It and the next were chosen by
/// `cargo xtask study --only coalition`, as the tightest that keep a higher review from lowering a grade.
const FAVOURS_LIMIT: f64 = 0.25;
/// The tail slope above the consensus in a class full of favours.
const FAVOURS_TAIL_SLOPE: f64 = 0.08;
/// The surplus of high outliers, as a share of the reviews, at which a class counts as full of favours.
const FULL_SURPLUS: f64 = 0.012;
/// The surplus of high outliers that any class may have by chance.
const CHANCE_SURPLUS: f64 = 1.5;
/// A gap begins to count as an outlier at this many deviations of the noise, and is wholly one at one more.
const OUTLIER_START: f64 = 1.8;
/// A mark begins to count as a top mark at this share of the scale, and is wholly one at the top.
const TOP_MARK_START: f64 = 0.85;

/// How far a value has come from `start` to `end`, from 0 to 1. A sharp threshold would let a grade jump.
fn ramp(value: f64, start: f64, end: f64) -> f64 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// For each submission, its top marks that lie far above the consensus, less its other marks that lie far off.
///
/// Honest classes have more marks far too low than far too high, so only a surplus of top marks shows favours.
fn outlier_surpluses(consensus: &Consensus, unread_below: &[f64]) -> Vec<f64> {
    let mut surpluses = vec![0.0; consensus.submissions.len()];
    for (mark, unread) in consensus.marks.iter().zip(unread_below) {
        let z_score = consensus.gap(mark) / consensus.assignments[mark.assignment()].noise_variance.sqrt();
        let outlier = ramp(z_score.abs(), OUTLIER_START, OUTLIER_START + 1.0);
        let direction = if z_score > 0.0 { 2.0 * ramp(mark.share, TOP_MARK_START, 1.0) - 1.0 } else { unread - 1.0 };
        surpluses[mark.submission()] += outlier * direction;
    }
    surpluses
}

/// The bounds of every review, given the consensus as it stands.
pub(super) fn influences(consensus: &Consensus, habits: &Habits, constants: &Constants) -> Vec<Influence> {
    let suspicions = habits.suspicions(consensus, constants);
    let mut unread_below = vec![0.0; consensus.marks.len()];
    for suspicion in suspicions.iter().filter(|suspicion| suspicion.is_too_low) {
        unread_below[suspicion.review] = suspicion.probability;
    }
    let surpluses = outlier_surpluses(consensus, &unread_below);
    let class_surplus = surpluses.iter().sum::<f64>() - CHANCE_SURPLUS;

    let mut influences = Vec::with_capacity(consensus.marks.len());
    for (submission, own_surplus) in consensus.submissions.iter().zip(surpluses) {
        let noise_sd = consensus.assignments[submission.assignment].noise_variance.sqrt();
        let below = Bound { limit: constants.low_limit * noise_sd, tail_slope: constants.tail_slope };
        let if_honest = Bound { limit: constants.high_limit * noise_sd, tail_slope: constants.tail_slope };
        let if_favours = Bound { limit: FAVOURS_LIMIT * noise_sd, tail_slope: FAVOURS_TAIL_SLOPE };
        // A submission's own reviews have no say in their bounds.
        let favours = ramp((class_surplus - own_surplus) / consensus.marks.len() as f64, 0.0, FULL_SURPLUS);
        let influence = Influence { below, above: if_honest.toward(if_favours, favours) };
        influences.extend(std::iter::repeat_n(influence, submission.marks.len()));
    }
    for suspicion in suspicions {
        let influence = &mut influences[suspicion.review];
        let side = if suspicion.is_too_low { &mut influence.below } else { &mut influence.above };
        *side = side.toward(UNREAD, suspicion.probability);
    }
    influences
}
