//! From a similarity score to a grade (section 2.1).

use serde::{Deserialize, Serialize};

use crate::numbers::sorted;

/// The grades in order, and the limits l₂ … l_C between them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Limits {
    grades: Vec<f64>,
    limits: Vec<f64>,
}

impl Limits {
    /// Each limit is the mean score of two neighbouring grades' essays. With few essays those means can be out of
    /// order, so they are sorted: a higher score never gets a lower grade.
    pub fn new(scored: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut scored: Vec<(f64, f64)> = scored.into_iter().collect();
        scored.sort_by(|a, b| a.1.total_cmp(&b.1));
        let groups: Vec<&[(f64, f64)]> = scored.chunk_by(|a, b| a.1 == b.1).collect();
        let between = |pair: &[&[(f64, f64)]]| {
            pair.iter().copied().flatten().map(|essay| essay.0).sum::<f64>() / (pair[0].len() + pair[1].len()) as f64
        };
        Self { grades: groups.iter().map(|group| group[0].1).collect(), limits: sorted(groups.windows(2).map(between)) }
    }

    /// The gᵢ with lᵢ < score ≤ lᵢ₊₁.
    pub fn grade(&self, score: f64) -> f64 {
        self.grades.get(self.limits.partition_point(|&limit| limit < score)).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::Limits;

    #[test]
    fn limits_are_weighted_means_and_belong_to_the_lower_grade() {
        let limits = Limits::new([(1.0, 0.0), (4.0, 2.0), (7.0, 2.0), (10.0, 3.0)]);
        assert_eq!([-9.0, 4.0, 4.1, 7.0, 7.1].map(|score| limits.grade(score)), [0.0, 0.0, 2.0, 2.0, 3.0]);
    }
}
