//! How a grader's opinion, which is normal, is written down as a mark on a scale with steps and ends.

use std::f64::consts::FRAC_1_SQRT_2;

use gradus_core::Class;
use statrs::function::erf::erfc;

/// A mark from this share of the scale up is a top mark. Chosen by hand.
const TOP_MARK_SHARE: f64 = 0.95;
/// The least width of a mark, as a share of the scale. Chosen by hand, so that marks on no grid have a probability too.
const MIN_STEP: f64 = 0.05;
/// The least probability of a mark. Any tiny value will do: it keeps a far tail from rounding to 0.
const MIN_PROBABILITY: f64 = 1e-12;

pub(super) fn is_top_mark(share: f64) -> bool {
    share >= TOP_MARK_SHARE
}

pub(super) fn is_bottom_mark(share: f64) -> bool {
    share <= 0.0
}

/// For each assignment, half the width of one mark, as a share of the scale.
pub(super) fn half_steps(class: &Class) -> Vec<f64> {
    class.peer_steps().iter().map(|step| step.max(MIN_STEP) / 2.0).collect()
}

/// The normal distribution of an honest grader's opinion, in shares of the scale.
#[derive(Clone, Copy)]
pub(super) struct Opinion {
    pub mean: f64,
    pub sd: f64,
}

impl Opinion {
    /// The probability that the opinion is written as this mark. The marks at the ends take the tails.
    pub fn probability_of_mark(self, share: f64, half_step: f64) -> f64 {
        let above_lower_edge = if is_bottom_mark(share) { 1.0 } else { self.probability_above(share - half_step) };
        let above_upper_edge = if is_top_mark(share) { 0.0 } else { self.probability_above(share + half_step) };
        (above_lower_edge - above_upper_edge).max(MIN_PROBABILITY)
    }

    fn probability_above(self, share: f64) -> f64 {
        let z_score = (share - self.mean) / self.sd;
        0.5 * erfc(z_score * FRAC_1_SQRT_2)
    }
}
