//! From the peers to the teacher: an average of Gaussian linear models, each weighted by its posterior probability.
//!
//! teacher's grade = weighted mean + terms·θ + assignment's offset + residual
//!
//! There is one model for each [`prior`] and each size and shape of the [`residual`]. [`regression`] solves one.

mod prior;
mod regression;
mod residual;

use gradus_core::Class;

use crate::predictors::Predictors;
use crate::settings::LinkedSettings;
use crate::shifts::Shifts;
use crate::terms::{Matrix, Terms, Vector};
use prior::{Kind, Prior};
use regression::{Anchor, SufficientStatistics};
use residual::{GridPoint, Residual};

/// A model whose log probability is this far under the best one's is left out. Chosen by hand: e⁻²⁰ is 2 in a billion.
const NEGLIGIBLE_LN_RATIO: f64 = 20.0;

/// The moments of one assignment's offset o, over all the models.
#[derive(Clone, Copy, Default)]
struct OffsetMoments {
    /// E o
    mean: f64,
    /// E o²
    second_moment: f64,
    /// E oθ
    cross_moment: Vector,
}

/// The average model, by its first two moments.
#[derive(Default)]
pub(crate) struct Link {
    /// E θ
    theta_mean: Vector,
    /// E θθᵀ
    theta_second_moment: Matrix,
    /// One for each assignment.
    offsets: Vec<OffsetMoments>,
    residual: Residual,
    plain_probability: f64,
}

/// The moments of the grade that the teacher would give, in shares of the scale.
pub(crate) struct Prediction {
    pub mean: f64,
    pub variance: f64,
}

impl Link {
    /// Learns from the teacher's grades in `class`. With none, the link is the average of the priors.
    pub fn learn(settings: &LinkedSettings, class: &Class, predictors: &[Predictors], median_gap: f64) -> Self {
        let anchors: Vec<Anchor<'_>> = predictors
            .iter()
            .filter_map(|predictors| Some(Anchor { predictors, teacher_share: class.teacher_share(predictors.id)? }))
            .collect();
        let scales_differ = predictors.iter().any(|submission| submission.terms.other_scale > 0.0);
        let priors = Prior::candidates(settings, median_gap, scales_differ);
        let assignment_count = predictors.last().map_or(0, |submission| submission.assignment + 1);
        Self::average(&priors, &residual::grid(), &anchors, assignment_count)
    }

    /// Finds every model's weight in a first pass, and adds up the moments in a second, so that no posterior is stored.
    fn average(priors: &[Prior], grid: &[GridPoint], anchors: &[Anchor<'_>], assignment_count: usize) -> Self {
        let statistics_at = |point: &GridPoint| SufficientStatistics::new(anchors, point.residual, assignment_count);

        // A row for each point of the grid, and a column for each prior.
        let ln_weights: Vec<Vec<f64>> =
            grid.iter().map(|point| ln_weights_at(point, priors, &statistics_at(point))).collect();
        let best = ln_weights.iter().flatten().copied().fold(f64::MIN, f64::max);
        let weight_of = |&ln_weight: &f64| {
            if ln_weight > best - NEGLIGIBLE_LN_RATIO { (ln_weight - best).exp() } else { 0.0 }
        };
        let total_weight: f64 = ln_weights.iter().flatten().map(weight_of).sum();

        let mut link = Self { offsets: vec![OffsetMoments::default(); assignment_count], ..Self::default() };
        for (point, row) in grid.iter().zip(&ln_weights) {
            if row.iter().any(|ln_weight| weight_of(ln_weight) > 0.0) {
                let statistics = statistics_at(point);
                for (prior, ln_weight) in priors.iter().zip(row) {
                    link.add_model(weight_of(ln_weight) / total_weight, prior, point.residual, &statistics);
                }
            }
        }
        link
    }

    /// Adds one model's moments, times its posterior probability.
    fn add_model(&mut self, probability: f64, prior: &Prior, residual: Residual, statistics: &SufficientStatistics) {
        let Some(theta) = statistics.posterior(prior) else { return };
        self.theta_mean += theta.mean * probability;
        self.theta_second_moment += (theta.covariance + theta.mean * theta.mean.transpose()) * probability;
        self.residual.constant += probability * residual.constant;
        self.residual.varying += probability * residual.varying;
        self.plain_probability += probability * f64::from(prior.kind == Kind::Plain);

        // Given θ, an offset is normal with some variance v, and mean v·(Σ w·y − θ·Σ w·x).
        for (offset, sums) in self.offsets.iter_mut().zip(&statistics.assignments) {
            let variance_given_theta = sums.offset_variance(prior);
            let mean = variance_given_theta * (sums.y - sums.x.dot(&theta.mean));
            let covariance_with_theta = theta.covariance * sums.x * -variance_given_theta;
            let variance_from_theta = -variance_given_theta * sums.x.dot(&covariance_with_theta);
            offset.mean += probability * mean;
            offset.second_moment += probability * (mean * mean + variance_given_theta + variance_from_theta);
            offset.cross_moment += (covariance_with_theta + theta.mean * mean) * probability;
        }
    }

    /// The posterior probability of the plain models.
    pub fn plain_probability(&self) -> f64 {
        self.plain_probability
    }

    /// The posterior mean of each term's coefficient.
    pub fn coefficients(&self) -> Terms<f64> {
        Terms::from_vector(self.theta_mean)
    }

    /// What is added to a submission's weighted mean, beyond the correction for its graders' biases.
    pub fn shifts(&self, submission: &Predictors) -> Shifts {
        let added = Terms::from_vector(submission.terms.to_vector().component_mul(&self.theta_mean));
        let assignment_offset = self.offsets[submission.assignment].mean;
        Shifts {
            shrinkage: added.shrinkage,
            spread: added.spread,
            history: added.history,
            teacher_standard: added.offset + added.other_scale + added.within + added.between + assignment_offset,
        }
    }

    /// The grade that the teacher would give a submission.
    pub fn predict(&self, submission: &Predictors) -> Prediction {
        let x = submission.terms.to_vector();
        let offset = &self.offsets[submission.assignment];
        // The shift is x·θ + o.
        let shift_mean = x.dot(&self.theta_mean) + offset.mean;
        let shift_second_moment =
            x.dot(&(self.theta_second_moment * x)) + 2.0 * x.dot(&offset.cross_moment) + offset.second_moment;
        let shift_variance = (shift_second_moment - shift_mean * shift_mean).max(0.0);
        Prediction {
            mean: submission.weighted_mean + shift_mean,
            variance: shift_variance + self.residual.variance(submission),
        }
    }
}

/// For each prior, the log posterior probability of its model at one point of the grid, up to a constant.
fn ln_weights_at(point: &GridPoint, priors: &[Prior], statistics: &SufficientStatistics) -> Vec<f64> {
    let ln_weight = |prior: &Prior| match statistics.posterior(prior) {
        Some(posterior) => posterior.ln_evidence + prior.ln_probability + point.ln_probability,
        None => f64::MIN,
    };
    priors.iter().map(ln_weight).collect()
}

#[cfg(test)]
mod tests {
    use gradus_core::{SubmissionId, stream};
    use nalgebra::{DMatrix, DVector};
    use rand::Rng;

    use super::*;

    /// The link reads no id, but predictors must have one.
    fn any_id() -> SubmissionId {
        let invented = sim::Design::new(2, 1).unwrap().pg1(&Default::default(), &mut stream(1, 1)).unwrap();
        invented.class().roster().submissions().next().unwrap()
    }

    fn random_predictors(assignment: usize, rng: &mut impl Rng) -> Predictors {
        let mut small = || rng.random_range(-0.2..0.2);
        let terms = Terms {
            offset: 1.0,
            other_scale: 0.0,
            within: small(),
            between: small(),
            bias: small(),
            shrinkage: small(),
            spread: small(),
            history: small(),
        };
        let weighted_mean = small();
        let residual_factor = rng.random_range(0.5..2.0);
        Predictors { id: any_id(), assignment, weighted_mean, terms, residual_factor, quality_variance: 0.004 }
    }

    /// One model as a Gaussian process with a dense covariance: its evidence, and its prediction for `target`.
    fn gaussian_process(
        prior: &Prior,
        residual: Residual,
        anchors: &[Anchor<'_>],
        target: &Predictors,
    ) -> (f64, Prediction) {
        let scaled_terms = |submission: &Predictors| submission.terms.to_vector().component_mul(&prior.sd);
        let kernel = |first: &Predictors, second: &Predictors| {
            scaled_terms(first).dot(&scaled_terms(second))
                + prior.assignment_variance * f64::from(first.assignment == second.assignment)
                + residual.variance(first) * f64::from(std::ptr::eq(first, second))
        };
        let prior_mean =
            |submission: &Predictors| submission.weighted_mean + submission.terms.to_vector().dot(&prior.mean);

        let count = anchors.len();
        let covariance = DMatrix::from_fn(count, count, |i, j| kernel(anchors[i].predictors, anchors[j].predictors));
        let precision = covariance.try_inverse().unwrap();
        let y = DVector::from_fn(count, |i, _| anchors[i].teacher_share - prior_mean(anchors[i].predictors));
        let with_target = DVector::from_fn(count, |i, _| kernel(anchors[i].predictors, target));

        let evidence = (-0.5 * y.dot(&(&precision * &y))).exp() * precision.determinant().sqrt();
        let mean = prior_mean(target) + with_target.dot(&(&precision * y));
        let variance = kernel(target, target) - with_target.dot(&(&precision * &with_target));
        (evidence, Prediction { mean, variance })
    }

    #[test]
    fn the_average_equals_that_of_dense_gaussian_processes() {
        let mut rng = stream(1, 0);
        let submissions: Vec<Predictors> = (0..12).map(|index| random_predictors(index / 4, &mut rng)).collect();
        let (graded, targets) = submissions.split_at(7);
        let mut anchors = Vec::new();
        for predictors in graded {
            anchors.push(Anchor { predictors, teacher_share: predictors.weighted_mean + rng.random_range(-0.1..0.25) });
        }
        let priors = Prior::candidates(&LinkedSettings::default(), 0.02, false);
        let grid: Vec<GridPoint> = residual::grid().into_iter().step_by(9).collect();
        let link = Link::average(&priors, &grid, &anchors, 3);

        for target in targets {
            let mut total_weight = 0.0;
            let mut sum = 0.0;
            let mut squares = 0.0;
            for prior in &priors {
                for point in &grid {
                    let (evidence, dense) = gaussian_process(prior, point.residual, &anchors, target);
                    let weight = (prior.ln_probability + point.ln_probability).exp() * evidence;
                    total_weight += weight;
                    sum += weight * dense.mean;
                    squares += weight * (dense.mean * dense.mean + dense.variance);
                }
            }
            let Prediction { mean, variance } = link.predict(target);
            assert!((mean - sum / total_weight).abs() < 1e-8);
            assert!((variance - (squares / total_weight - mean * mean)).abs() < 1e-8);
        }
    }
}
