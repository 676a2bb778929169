//! Trust as a distribution, and its algebra: Eq. 3 to 6.

use serde::{Deserialize, Serialize};

/// The trust of one grader in another: a distribution over (the first's mark − the second's), from −M to M, where M is
/// the top mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trust(pub(crate) Vec<f64>);

/// The teacher's trust in a student, and where it comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrustPath {
    /// The distribution of (the teacher's mark − the student's).
    pub trust: Trust,
    /// The students that the trust passes through, starting at the teacher's end. Empty if the trust is direct.
    pub via: Vec<String>,
}

/// The number of differences from −M to M.
pub(crate) fn difference_count(top_mark: usize) -> usize {
    2 * top_mark + 1
}

/// Eq. 5 and 6: the observed difference gains γ of what it lacks, and the others shrink in proportion.
pub(crate) fn learn(probabilities: &mut [f64], observed_index: usize, learning_rate: f64) {
    for probability in probabilities.iter_mut() {
        *probability *= 1.0 - learning_rate;
    }
    probabilities[observed_index] += learning_rate;
}

/// Moves a trust toward the flat distribution, and keeps this share of its distance from that.
pub(crate) fn fade(probabilities: &mut [f64], retained_share: f64) {
    if retained_share < 1.0 {
        let flat = 1.0 / probabilities.len() as f64;
        for probability in probabilities {
            *probability = flat + (*probability - flat) * retained_share;
        }
    }
}

impl Trust {
    /// 𝔽, which finds every difference equally likely.
    pub(crate) fn ignorance(top_mark: usize) -> Self {
        let count = difference_count(top_mark);
        Self(vec![1.0 / count as f64; count])
    }

    /// M, which is also the index of the difference 0.
    fn top_mark(&self) -> usize {
        self.0.len() / 2
    }

    /// The probability of each difference, from −M to M.
    pub fn probabilities(&self) -> &[f64] {
        &self.0
    }

    /// The expected difference, in marks.
    pub(crate) fn mean_difference(&self, top_mark: usize) -> f64 {
        let difference_at = |index: usize| index as f64 - top_mark as f64;
        self.0.iter().enumerate().map(|(index, probability)| probability * difference_at(index)).sum()
    }

    /// Eq. 3, ⊗: the distribution of the sum of two differences, with the tails gathered at ±M.
    pub(crate) fn combine(&self, other: &Self) -> Self {
        let top_mark = self.top_mark();
        // The sum runs from −2M to 2M.
        let mut convolution = vec![0.0; difference_count(2 * top_mark)];
        for (index, p) in self.0.iter().enumerate() {
            for (sum, q) in convolution[index..].iter_mut().zip(&other.0) {
                *sum += p * q;
            }
        }
        let lowest = top_mark; // the index of −M
        let highest = 3 * top_mark; // the index of M
        convolution[lowest] += convolution[..lowest].iter().sum::<f64>();
        convolution[highest] += convolution[highest + 1..].iter().sum::<f64>();
        convolution.truncate(highest + 1);
        convolution.drain(..lowest);
        Self(convolution)
    }

    /// The earth mover's distance to complete agreement 𝕆, which Eq. 4 minimises: the expected |difference|, in marks.
    pub fn distance(&self) -> f64 {
        let top_mark = self.top_mark();
        self.0.iter().enumerate().map(|(index, probability)| probability * index.abs_diff(top_mark) as f64).sum()
    }

    /// The distance of this trust combined with each sure difference. That of `self ⊗ q` is then a dot product with q.
    pub(crate) fn onward_distances(&self) -> Vec<f64> {
        let top_mark = self.top_mark();
        // For each sum of two differences, from −2M to 2M, its size once the tails are gathered.
        let sizes: Vec<f64> = (0..difference_count(2 * top_mark))
            .map(|index| index.abs_diff(2 * top_mark).min(top_mark) as f64)
            .collect();
        let mut distances = vec![0.0; self.0.len()];
        for (index, probability) in self.0.iter().enumerate() {
            for (distance, size) in distances.iter_mut().zip(&sizes[index..]) {
                *distance += probability * size;
            }
        }
        distances
    }

    /// How much this trust says, from 0 to 1: the earth mover's distance to ignorance, over the largest there is, M.
    pub fn information(&self) -> f64 {
        let flat = 1.0 / self.0.len() as f64;
        // In one dimension, that distance is the area between the two cumulative distributions.
        let mut cumulative_gap = 0.0;
        let mut area = 0.0;
        for probability in &self.0 {
            cumulative_gap += probability - flat;
            area += f64::abs(cumulative_gap);
        }
        area / self.top_mark().max(1) as f64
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
