//! From trusted opinions to a mark. The paper leaves this step out; it follows the authors' code.

use crate::indirect::Link;
use crate::settings::Ties;

/// What the teacher would give one submission.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The most probable mark.
    pub mark: usize,
    /// The probability of each mark, from 0 to M.
    pub probabilities: Vec<f64>,
    /// Whether the teacher gave a mark or trusts any of the graders. If not, all marks are equally probable.
    pub informed: bool,
}

impl Prediction {
    pub(crate) fn certain(mark: usize, top_mark: usize) -> Self {
        Self { mark, probabilities: (0..=top_mark).map(|x| f64::from(x == mark)).collect(), informed: true }
    }

    /// P(x) ∝ 1 − Π(1 − I·P(x | z)), where P(x | z) = T(x − z) with the tails gathered at 0 and M.
    pub(crate) fn from_opinions<'a>(
        opinions: impl Iterator<Item = (usize, Option<&'a Link>)>,
        top: usize,
        ties: Ties,
    ) -> Self {
        let (mut doubt, mut count, mut sum) = (vec![1.0; top + 1], 0, 0);
        for (mark, link) in opinions {
            (count, sum) = (count + 1, sum + mark);
            let Some(Link { trust, information, .. }) = link else { continue };
            let (low, rest) = trust.0.split_at(top - mark + 1);
            let (middle, high) = rest.split_at(top - 1);
            let given = [low.iter().sum()].into_iter().chain(middle.iter().copied()).chain([high.iter().sum()]);
            doubt.iter_mut().zip(given).for_each(|(doubt, p): (_, f64)| *doubt *= 1.0 - information * p);
        }
        let total: f64 = doubt.iter().map(|doubt| 1.0 - doubt).sum();
        let informed = total > 1e-12;
        let mut probabilities = doubt;
        probabilities.iter_mut().for_each(|p| *p = if informed { (1.0 - *p) / total } else { 1.0 / (top + 1) as f64 });

        let anchor = if ties == Ties::PeerMean && count > 0 { sum as f64 / count as f64 } else { top as f64 / 2.0 };
        let highest = probabilities.iter().copied().fold(0.0, f64::max);
        // Of two marks as near as each other, the student gets the higher.
        let modes = (0..=top).rev().filter(|&mark| probabilities[mark] >= highest - 1e-12);
        let mark = modes.min_by(|&a, &b| (a as f64 - anchor).abs().total_cmp(&(b as f64 - anchor).abs())).unwrap_or(0);
        Self { mark, probabilities, informed }
    }
}
