//! The linear regression of the grade on the score. The paper has no intervals, and ours come from this.

use serde::{Deserialize, Serialize};

use crate::statistics::{Standardiser, covariance, mean_or_zero, ratio_or_zero, variance};

/// The number of essays that are taken off the divisor of the residual variance: two for the line's parameters, and two
/// because Student's t with ν degrees of freedom has the variance ν / (ν − 2).
const LOST_DEGREES_OF_FREEDOM: f64 = 4.0;

/// The least-squares line through the scored essays' grades against their scores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Regression {
    #[serde(rename = "score")]
    pub score_standardiser: Standardiser,
    #[serde(rename = "grade")]
    mean_grade: f64,
    /// Grades for each standard deviation of the score.
    pub slope: f64,
    /// The variance of the teacher's grades about the line.
    #[serde(rename = "variance")]
    pub residual_variance: f64,
    #[serde(rename = "count")]
    essay_count: f64,
}

impl Regression {
    /// Fits the line to five or more essays.
    pub fn fit(scores: &[f64], grades: &[f64]) -> Self {
        let score_standardiser = Standardiser::fit(scores);
        let essay_count = scores.len() as f64;
        let slope = ratio_or_zero(covariance(scores, grades), score_standardiser.sd);
        let mean_squared_residual = (variance(grades) - slope * slope).max(0.0);
        let residual_variance = mean_squared_residual * essay_count / (essay_count - LOST_DEGREES_OF_FREEDOM);
        Self { score_standardiser, mean_grade: mean_or_zero(grades), slope, residual_variance, essay_count }
    }

    pub fn expected_grade(&self, score: f64) -> f64 {
        self.mean_grade + self.slope * self.score_standardiser.z_score(score)
    }

    /// The variance of the fitted line itself at a score: σ² (1 + z²) / n.
    pub fn line_variance(&self, score: f64) -> f64 {
        let z_score = self.score_standardiser.z_score(score);
        self.residual_variance * (1.0 + z_score * z_score) / self.essay_count
    }
}
