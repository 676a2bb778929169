//! One Gaussian linear model in closed form: y = x·θ + assignment's offset + residual.
//!
//! x is a submission's terms, and y is the teacher's grade less the weighted mean of the reviews. Each row has the
//! weight w = 1/(its residual's variance). The offsets are integrated out, so no matrix is wider than θ.

use super::prior::Prior;
use super::residual::Residual;
use crate::predictors::Predictors;
use crate::terms::{Matrix, Vector};

/// A submission with both peer reviews and a teacher's grade: one row of the regression.
pub(super) struct Anchor<'a> {
    pub predictors: &'a Predictors,
    /// The teacher's grade, as a share of the teacher's scale.
    pub teacher_share: f64,
}

/// Sums over the anchors of one assignment.
#[derive(Clone, Copy, Default)]
pub(super) struct AssignmentSums {
    /// Σ w
    pub weight: f64,
    /// Σ w·x
    pub x: Vector,
    /// Σ w·y
    pub y: f64,
}

impl AssignmentSums {
    /// The posterior variance of the assignment's offset, given θ.
    pub fn offset_variance(&self, prior: &Prior) -> f64 {
        1.0 / (self.weight + 1.0 / prior.assignment_variance)
    }
}

/// All that the posterior needs of the anchors, for one size of the residual.
pub(super) struct SufficientStatistics {
    pub assignments: Vec<AssignmentSums>,
    /// Σ w·x·xᵀ
    xx: Matrix,
    /// Σ w·x·y
    xy: Vector,
    /// Σ w·y²
    yy: f64,
    /// Σ ln(1/w)
    ln_variances: f64,
}

/// The normal posterior of θ under one prior.
pub(super) struct Posterior {
    /// The logarithm of the marginal likelihood of the teacher's grades, up to a constant.
    pub ln_evidence: f64,
    pub mean: Vector,
    pub covariance: Matrix,
}

impl SufficientStatistics {
    pub fn new(anchors: &[Anchor<'_>], residual: Residual, assignment_count: usize) -> Self {
        let mut sums = Self {
            assignments: vec![AssignmentSums::default(); assignment_count],
            xx: Matrix::zeros(),
            xy: Vector::zeros(),
            yy: 0.0,
            ln_variances: 0.0,
        };
        for &Anchor { predictors, teacher_share } in anchors {
            let weight = 1.0 / residual.variance(predictors);
            let x = predictors.terms.to_vector();
            let y = teacher_share - predictors.weighted_mean;

            let assignment = &mut sums.assignments[predictors.assignment];
            assignment.weight += weight;
            assignment.x += x * weight;
            assignment.y += y * weight;

            sums.xx += x * weight * x.transpose();
            sums.xy += x * (y * weight);
            sums.yy += y * y * weight;
            sums.ln_variances -= weight.ln();
        }
        sums
    }

    /// The posterior under a prior. Nothing if rounding has left its precision without a Cholesky factor.
    pub fn posterior(&self, prior: &Prior) -> Option<Posterior> {
        // Integrating out an assignment's offset takes a term of rank one off each sum.
        let Self { mut xx, mut xy, mut yy, .. } = *self;
        let mut ln_determinant = self.ln_variances;
        for assignment in self.assignments.iter().filter(|assignment| assignment.weight > 0.0) {
            let offset_variance = assignment.offset_variance(prior);
            xx -= assignment.x * offset_variance * assignment.x.transpose();
            xy -= assignment.x * (offset_variance * assignment.y);
            yy -= offset_variance * assignment.y * assignment.y;
            ln_determinant += (prior.assignment_variance * assignment.weight).ln_1p();
        }

        // In units of the prior's deviations, so that a deviation of zero fixes its coefficient.
        let prior_sd = Matrix::from_diagonal(&prior.sd);
        let scaled_precision = prior_sd * xx * prior_sd + Matrix::identity();
        let cholesky = scaled_precision.cholesky()?;
        let covariance = prior_sd * cholesky.inverse() * prior_sd;

        // The log likelihood's gradient at the prior mean, from which one Newton step reaches the posterior mean.
        let gradient = xy - xx * prior.mean;
        let step = covariance * gradient;
        let squares_at_prior_mean = yy - prior.mean.dot(&(xy + gradient));
        let squared_mahalanobis = squares_at_prior_mean - gradient.dot(&step);
        Some(Posterior {
            ln_evidence: -0.5 * (ln_determinant + cholesky.determinant().ln() + squared_mahalanobis),
            mean: prior.mean + step,
            covariance,
        })
    }
}
