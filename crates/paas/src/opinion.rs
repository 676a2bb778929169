//! From trusted opinions to a mark. The paper leaves this step out; it follows the authors' code.

use crate::path::Path;
use crate::settings::Ties;
use crate::trust::Trust;

/// Probabilities closer than this are taken as equal. Chosen by hand, above the error of their arithmetic.
const PROBABILITY_TOLERANCE: f64 = 1e-12;

/// What the teacher would give one submission.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The most probable mark.
    pub mark: usize,
    /// The probability of each mark, from 0 to the top mark.
    pub probabilities: Vec<f64>,
    /// Whether the teacher gave a mark or trusts any of the graders. If not, all marks are equally probable.
    pub informed: bool,
}

/// A student's mark, with the path by which the teacher trusts that student, if there is one.
pub(crate) struct Opinion<'a> {
    pub mark: usize,
    pub path: Option<&'a Path>,
}

impl Prediction {
    /// The prediction where the teacher has given this mark.
    pub(crate) fn certain(mark: usize, top_mark: usize) -> Self {
        let probabilities = (0..=top_mark).map(|candidate| f64::from(candidate == mark)).collect();
        Self { mark, probabilities, informed: true }
    }

    /// A noisy OR: P(x) ∝ 1 − Π(1 − I·P(x | z)), over the opinions z, where I is the information of each one's trust.
    pub(crate) fn from_opinions<'a>(opinions: impl Iterator<Item = Opinion<'a>>, top_mark: usize, ties: Ties) -> Self {
        // For each mark x, the product: the probability that no opinion supports x.
        let mut unsupported = vec![1.0; top_mark + 1];
        let mut mark_count = 0;
        let mut mark_sum = 0;
        for opinion in opinions {
            mark_count += 1;
            mark_sum += opinion.mark;
            let Some(path) = opinion.path else { continue };
            let given_opinion = teacher_mark_probabilities(&path.trust, opinion.mark, top_mark);
            for (product, probability) in unsupported.iter_mut().zip(given_opinion) {
                *product *= 1.0 - path.information * probability;
            }
        }

        let total_support: f64 = unsupported.iter().map(|product| 1.0 - product).sum();
        let informed = total_support > PROBABILITY_TOLERANCE;
        let flat = 1.0 / (top_mark + 1) as f64;
        let normalise = |product: f64| if informed { (1.0 - product) / total_support } else { flat };
        let probabilities: Vec<f64> = unsupported.into_iter().map(normalise).collect();

        let tie_target = match ties {
            Ties::PeerMean if mark_count > 0 => mark_sum as f64 / mark_count as f64,
            _ => top_mark as f64 / 2.0,
        };
        Self { mark: mode_nearest(&probabilities, tie_target), probabilities, informed }
    }
}

/// P(x | z) = T(x − z) for each mark x of the teacher's from 0 to M, given a student's mark z and the trust T in them.
/// The tails are gathered at 0 and M.
fn teacher_mark_probabilities(trust: &Trust, student_mark: usize, top_mark: usize) -> impl Iterator<Item = f64> {
    let (up_to_bottom, above_bottom) = trust.probabilities().split_at(top_mark - student_mark + 1);
    let (between, from_top) = above_bottom.split_at(top_mark - 1);
    let bottom: f64 = up_to_bottom.iter().sum();
    let top: f64 = from_top.iter().sum();
    [bottom].into_iter().chain(between.iter().copied()).chain([top])
}

/// Of the most probable marks, the one nearest to `target`. Of two that are as near, the student gets the higher.
fn mode_nearest(probabilities: &[f64], target: f64) -> usize {
    let highest = probabilities.iter().copied().fold(0.0, f64::max);
    let is_mode = |&mark: &usize| probabilities[mark] >= highest - PROBABILITY_TOLERANCE;
    let distance = |mark: usize| (mark as f64 - target).abs();
    let modes_from_top = (0..probabilities.len()).rev().filter(is_mode);
    modes_from_top.min_by(|&first, &second| distance(first).total_cmp(&distance(second))).unwrap_or(0)
}
