//! How a model compares with the peers' mean over a whole course.

use std::fmt;

use super::held_out::{Change, HeldOut, Score};
use crate::{Class, Unit};

/// The number of teacher's grades of reviewed work that a verdict needs. Chosen by hand: one for each fold.
pub const ENOUGH_GRADES: usize = 10;
/// The share of the teacher's grades that intervals should hold.
const NOMINAL_COVERAGE: f64 = 0.9;
/// Two standard deviations of whether one 90% interval holds: 2 √(0.9 · 0.1).
const TWO_SDS_OF_COVERAGE: f64 = 0.6;

/// How a model's held-out predictions compare with the peers' mean's, over all assignments. It displays as one sentence.
///
/// It does not say whether an assignment's grades can be trusted: a [`Check`](super::Check) does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The number of teacher's grades of reviewed work.
    anchor_count: usize,
    unit: Unit,
    scores: Option<Scores>,
    /// The model's RMSE against the peer mean's.
    change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Scores {
    model: Score,
    peer_mean: Score,
}

/// Whether the coverage lies over two standard errors under 90%.
pub(super) fn is_overconfident(score: Score) -> bool {
    score.coverage < NOMINAL_COVERAGE - TWO_SDS_OF_COVERAGE / (score.count as f64).sqrt()
}

impl Verdict {
    /// Judges a model by its held-out predictions and by those of the peers' mean.
    pub fn new(class: &Class, model: &HeldOut, peer_mean: &HeldOut) -> Self {
        Self {
            anchor_count: class.anchors().count(),
            unit: Unit::of(class.roster()),
            scores: model.score().zip(peer_mean.score()).map(|(model, peer_mean)| Scores { model, peer_mean }),
            change: model.change_from(peer_mean),
        }
    }

    /// How many more grades the teacher must give before there is a verdict.
    pub fn grades_needed(&self) -> usize {
        ENOUGH_GRADES.saturating_sub(self.anchor_count)
    }

    /// Whether the model was checked, is not clearly worse than the peer mean, and has intervals that hold.
    pub fn is_sound(&self) -> bool {
        let Some(scores) = self.checked_scores() else { return false };
        let is_clearly_worse = self.change.is_some_and(|Change { interval: (low, _high), .. }| low > 0.0);
        !is_clearly_worse && !is_overconfident(scores.model)
    }

    /// The scores, if they rest on enough grades.
    fn checked_scores(&self) -> Option<Scores> {
        self.scores.filter(|_| self.grades_needed() == 0)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Scores { model, peer_mean }) = self.checked_scores() else {
            let needed = self.grades_needed();
            let given = self.anchor_count;
            return write!(
                f,
                "These grades are unchecked: grade {needed} more yourself (you have {given}) for a verdict."
            );
        };

        let model_error = self.unit.show(model.rmse);
        write!(
            f,
            "On {} of your grades that it was not shown, the model was typically {model_error} off",
            model.count
        )?;

        let peer_error = self.unit.show(peer_mean.rmse);
        match self.change.map(|change| change.interval) {
            _ if model.rmse == peer_mean.rmse => write!(f, ", as the peer mean is")?,
            Some((_, high)) if high < 0.0 => write!(f, ", clearly closer than the peer mean ({peer_error})")?,
            Some((low, _)) if low <= 0.0 => write!(f, " and the peer mean {peer_error}, which is too close to call")?,
            _ => write!(f, ", clearly worse than the peer mean ({peer_error})")?,
        }

        let percent_held = 100.0 * model.coverage;
        if is_overconfident(model) {
            write!(f, ", but its 90% intervals held only {percent_held:.0}% of them.")
        } else {
            write!(f, ", and its 90% intervals held {percent_held:.0}% of them.")
        }
    }
}
