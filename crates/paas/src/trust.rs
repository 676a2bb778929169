//! Trust as a distribution, and its algebra: Eq. 3 to 6.

use serde::{Deserialize, Serialize};

/// The trust of i in j: a distribution over (i's mark − j's mark), from −M to M.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trust(pub(crate) Vec<f64>);

/// The teacher's trust in a student, and where it comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrustPath {
    /// Over (the teacher's mark − the student's).
    pub trust: Trust,
    /// The students that it passes through, starting at the teacher's end. Empty if the trust is direct.
    pub via: Vec<String>,
}

/// Eq. 5 and 6: the observed difference gains γ of what it lacks, and the others shrink in proportion.
pub(crate) fn learn(trust: &mut [f64], index: usize, rate: f64) {
    trust.iter_mut().for_each(|p| *p *= 1.0 - rate);
    trust[index] += rate;
}

pub(crate) fn fade(trust: &mut [f64], kept: f64) {
    if kept < 1.0 {
        let flat = 1.0 / trust.len() as f64;
        trust.iter_mut().for_each(|p| *p = flat + (*p - flat) * kept);
    }
}

impl Trust {
    /// 𝔽, which finds every difference equally likely.
    pub(crate) fn ignorance(top_mark: usize) -> Self {
        Self(vec![1.0 / (2 * top_mark + 1) as f64; 2 * top_mark + 1])
    }

    pub(crate) fn top_mark(&self) -> usize {
        self.0.len() / 2
    }

    /// The probability of each difference, from −M to M.
    pub fn probabilities(&self) -> &[f64] {
        &self.0
    }

    /// Eq. 3, ⊗: the distribution of the sum of two differences, with the tails gathered at ±M.
    pub(crate) fn combine(&self, other: &[f64]) -> Self {
        let (top, len) = (self.top_mark(), self.0.len());
        let mut sums = vec![0.0; 2 * len - 1];
        for (i, p) in self.0.iter().enumerate() {
            sums[i..].iter_mut().zip(other).for_each(|(sum, q)| *sum += p * q);
        }
        sums[top] += sums[..top].iter().sum::<f64>();
        sums[3 * top] += sums[3 * top + 1..].iter().sum::<f64>();
        sums.truncate(3 * top + 1);
        sums.drain(..top);
        Self(sums)
    }

    /// The earth mover's distance to complete agreement 𝕆, which Eq. 4 minimises: the expected |difference|.
    pub fn distance(&self) -> f64 {
        self.0.iter().enumerate().map(|(i, p)| p * i.abs_diff(self.top_mark()) as f64).sum()
    }

    /// The distance of this trust combined with each sure difference. That of `self ⊗ q` is then a dot product with q.
    pub(crate) fn onward_distances(&self) -> Vec<f64> {
        let (top, len) = (self.top_mark(), self.0.len());
        let clipped: Vec<f64> = (0..2 * len - 1).map(|sum| sum.abs_diff(2 * top).min(top) as f64).collect();
        let mut distances = vec![0.0; len];
        for (i, p) in self.0.iter().enumerate() {
            distances.iter_mut().zip(&clipped[i..]).for_each(|(distance, size)| *distance += p * size);
        }
        distances
    }

    /// The earth mover's distance to ignorance, over the largest that there is, M: from 0 to 1.
    pub fn information(&self) -> f64 {
        let (flat, mut surplus) = (1.0 / self.0.len() as f64, 0.0);
        let moved = self.0.iter().map(|p| {
            surplus += p - flat;
            surplus.abs()
        });
        moved.sum::<f64>() / self.top_mark().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_papers_worked_example_goes_from_0_6_to_0_64() {
        let mut trust = [0.1, 0.6, 0.3];
        super::learn(&mut trust, 1, 0.1);
        assert!(trust.iter().zip([0.09, 0.64, 0.27]).all(|(got, want)| (got - want).abs() < 1e-15));
    }
}
