//! One Gaussian linear model in closed form: y = x·θ + group's offset + residual.
//!
//! x is a submission's terms, and y is the teacher's grade less the tempered mean of the reviews. Each row has the
//! weight w = 1/(its residual's variance). The offsets are integrated out, so no matrix is wider than θ.

use std::f64::consts::TAU;

use super::prior::Prior;
use crate::predictors::Predictors;
use crate::terms::{Matrix, Vector};

/// A submission with both peer reviews and a teacher's grade: one row of the regression.
#[derive(Clone, Copy)]
pub(crate) struct Anchor<'a> {
    pub predictors: &'a Predictors,
    /// The teacher's grade, as a share of the teacher's scale.
    pub teacher_share: f64,
}

/// Sums over the anchors of one group.
#[derive(Clone, Copy, Default)]
pub(super) struct GroupSums {
    /// Σ w
    pub weight: f64,
    /// Σ w·x
    pub x: Vector,
    /// Σ w·y
    pub y: f64,
}

impl GroupSums {
    /// The posterior variance of the group's offset, given θ.
    pub fn offset_variance(&self, prior_variance: f64) -> f64 {
        1.0 / (self.weight + 1.0 / prior_variance)
    }
}

/// All that the posterior needs of the anchors, for one size of the residual.
pub(super) struct SufficientStatistics {
    pub groups: Vec<GroupSums>,
    /// Σ w·x·xᵀ
    xx: Matrix,
    /// Σ w·x·y
    xy: Vector,
    /// Σ w·y²
    yy: f64,
    /// Σ ln(2π/w)
    ln_variances: f64,
}

/// The posterior of θ under one prior.
pub(super) struct Posterior {
    /// The logarithm of the marginal density of the teacher's grades.
    pub ln_evidence: f64,
    pub mean: Vector,
    pub covariance: Matrix,
}

impl SufficientStatistics {
    pub fn new(anchors: &[Anchor<'_>], residual_variance: f64, group_count: usize) -> Self {
        let mut sums = Self {
            groups: vec![GroupSums::default(); group_count],
            xx: Matrix::zeros(),
            xy: Vector::zeros(),
            yy: 0.0,
            ln_variances: 0.0,
        };
        for &Anchor { predictors, teacher_share } in anchors {
            let weight = 1.0 / (residual_variance * predictors.crowding_factor + predictors.review_variance);
            let x = predictors.terms.to_vector();
            let y = teacher_share - predictors.tempered_mean;

            let group = &mut sums.groups[predictors.group];
            group.weight += weight;
            group.x += x * weight;
            group.y += y * weight;

            sums.xx += x * weight * x.transpose();
            sums.xy += x * (y * weight);
            sums.yy += y * y * weight;
            sums.ln_variances += (TAU / weight).ln();
        }
        sums
    }

    /// The posterior under a prior. Nothing if rounding has left its precision without a Cholesky factor.
    pub fn posterior(&self, prior: &Prior) -> Option<Posterior> {
        // Integrating out a group's offset takes a term of rank one off each sum.
        let Self { mut xx, mut xy, mut yy, .. } = *self;
        let mut ln_determinant = self.ln_variances;
        for (index, group) in self.groups.iter().enumerate().filter(|(_, group)| group.weight > 0.0) {
            let prior_variance = prior.variance_of(index);
            let offset_variance = group.offset_variance(prior_variance);
            xx -= group.x * offset_variance * group.x.transpose();
            xy -= group.x * (offset_variance * group.y);
            yy -= offset_variance * group.y * group.y;
            ln_determinant += (prior_variance * group.weight).ln_1p();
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
