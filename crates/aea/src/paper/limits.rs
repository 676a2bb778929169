//! From a similarity score to a grade (section 2.1).

use gradus_core::measures::sorted;
use serde::{Deserialize, Serialize};

/// A scored essay's similarity score, with the teacher's grade.
#[derive(Clone, Copy)]
pub(super) struct GradedScore {
    pub score: f64,
    pub grade: f64,
}

/// The teacher's distinct grades g₁ … g_C in rising order, and the scores l₂ … l_C that part them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GradeLimits {
    grades: Vec<f64>,
    limits: Vec<f64>,
}

impl GradeLimits {
    /// Sets each limit to the mean score of two neighbouring grades' essays.
    ///
    /// With few essays those means can be out of order, so they are sorted: a higher score never gets a lower grade.
    pub fn fit(essays: impl IntoIterator<Item = GradedScore>) -> Self {
        let mut essays: Vec<GradedScore> = essays.into_iter().collect();
        essays.sort_by(|left, right| left.grade.total_cmp(&right.grade));
        let by_grade: Vec<&[GradedScore]> = essays.chunk_by(|left, right| left.grade == right.grade).collect();
        let limits = by_grade.windows(2).map(|neighbours| pooled_mean_score(neighbours[0], neighbours[1]));
        Self { grades: by_grade.iter().map(|essays| essays[0].grade).collect(), limits: sorted(limits) }
    }

    /// The grade gᵢ with lᵢ < score ≤ lᵢ₊₁.
    pub fn grade(&self, score: f64) -> f64 {
        let limits_passed = self.limits.partition_point(|&limit| limit < score);
        self.grades.get(limits_passed).copied().unwrap_or_default()
    }
}

fn pooled_mean_score(lower: &[GradedScore], higher: &[GradedScore]) -> f64 {
    let total: f64 = lower.iter().chain(higher).map(|essay| essay.score).sum();
    total / (lower.len() + higher.len()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_weighted_means_and_belong_to_the_lower_grade() {
        let limits = GradeLimits::fit([
            GradedScore { score: 1.0, grade: 0.0 },
            GradedScore { score: 4.0, grade: 2.0 },
            GradedScore { score: 7.0, grade: 2.0 },
            GradedScore { score: 10.0, grade: 3.0 },
        ]);
        assert_eq!([-9.0, 4.0, 4.1, 7.0, 7.1].map(|score| limits.grade(score)), [0.0, 0.0, 2.0, 2.0, 3.0]);
    }
}
