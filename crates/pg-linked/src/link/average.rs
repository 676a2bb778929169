//! The average of the linear models, each weighted by its posterior probability.

use super::prior::{Kind, Prior};
use super::regression::{Anchor, Posterior, SufficientStatistics};
use super::residual::GridPoint;
use super::rising;
use crate::predictors::Predictors;
use crate::terms::{Matrix, Vector};

/// A model whose log probability is this far under the best one's is left out: e⁻¹⁵ is 3 in ten million.
const NEGLIGIBLE_LN_RATIO: f64 = 15.0;
/// The most that a grade is taken to have pulled the link toward itself, as a share of its error.
const MAX_LEVERAGE: f64 = 0.8;

/// The moments of one group's offset o, over all the models.
#[derive(Clone, Copy, Default)]
pub(super) struct OffsetMoments {
    /// E o
    pub mean: f64,
    /// E o²
    second_moment: f64,
    /// E oθ
    cross_moment: Vector,
}

/// An average of models, by its first two moments.
#[derive(Clone, Default)]
pub(super) struct Average {
    /// E θ
    pub theta_mean: Vector,
    /// E θθᵀ
    theta_second_moment: Matrix,
    /// One for each group.
    pub offsets: Vec<OffsetMoments>,
    residual_variance: f64,
    pub plain_probability: f64,
}

/// The moments of the grade that the teacher would give, in shares of the scale.
pub(super) struct Moments {
    pub mean: f64,
    /// The variance from not knowing the link.
    pub link_variance: f64,
    /// The variance of the teacher's grade about the link.
    pub residual_variance: f64,
}

/// One prior at one point of the grid.
struct Candidate<'a> {
    prior: &'a Prior,
    point: usize,
    posterior: Posterior,
}

/// Turns log weights into probabilities, and also gives the logarithm of the weights' sum.
pub(super) fn normalise(ln_weights: &[f64]) -> (Vec<f64>, f64) {
    let best = ln_weights.iter().copied().fold(f64::MIN, f64::max);
    let weight_of =
        |&ln_weight: &f64| if ln_weight > best - NEGLIGIBLE_LN_RATIO { (ln_weight - best).exp() } else { 0.0 };
    let total: f64 = ln_weights.iter().map(weight_of).sum();
    (ln_weights.iter().map(|ln_weight| weight_of(ln_weight) / total).collect(), best + total.ln())
}

impl Average {
    /// An average of no model yet.
    pub fn empty(group_count: usize) -> Self {
        Self { offsets: vec![OffsetMoments::default(); group_count], ..Self::default() }
    }

    /// The average given these grades, and the logarithm of their marginal density up to a constant of the priors.
    pub fn learn(priors: &[Prior], grid: &[GridPoint], anchors: &[Anchor<'_>], group_count: usize) -> (Self, f64) {
        let statistics: Vec<SufficientStatistics> =
            grid.iter().map(|point| SufficientStatistics::new(anchors, point.variance, group_count)).collect();
        let mut candidates = Vec::with_capacity(grid.len() * priors.len());
        let mut ln_weights = Vec::with_capacity(candidates.capacity());
        for (point, statistics) in statistics.iter().enumerate() {
            for prior in priors {
                let Some(posterior) = statistics.posterior(prior) else { continue };
                let posterior = rising::cut_off(posterior, prior);
                ln_weights.push(posterior.ln_evidence + prior.ln_probability + grid[point].ln_probability);
                candidates.push(Candidate { prior, point, posterior });
            }
        }

        let (probabilities, ln_evidence) = normalise(&ln_weights);
        let mut average = Self::empty(group_count);
        for (candidate, probability) in
            candidates.iter().zip(probabilities).filter(|&(_, probability)| probability > 0.0)
        {
            average.add_model(probability, candidate, grid[candidate.point].variance, &statistics[candidate.point]);
        }
        (average, ln_evidence)
    }

    /// Adds one model's moments, times its posterior probability.
    fn add_model(
        &mut self,
        probability: f64,
        model: &Candidate<'_>,
        residual_variance: f64,
        statistics: &SufficientStatistics,
    ) {
        let Candidate { prior, posterior: theta, .. } = model;
        self.theta_mean += theta.mean * probability;
        self.theta_second_moment += (theta.covariance + theta.mean * theta.mean.transpose()) * probability;
        self.residual_variance += probability * residual_variance;
        self.plain_probability += probability * f64::from(prior.kind == Kind::Plain);

        // Given θ, an offset is normal with some variance v, and mean v·(Σ w·y − θ·Σ w·x).
        for (group, (offset, sums)) in self.offsets.iter_mut().zip(&statistics.groups).enumerate() {
            let variance_given_theta = sums.offset_variance(prior.variance_of(group));
            let mean = variance_given_theta * (sums.y - sums.x.dot(&theta.mean));
            let covariance_with_theta = theta.covariance * sums.x * -variance_given_theta;
            let variance_from_theta = -variance_given_theta * sums.x.dot(&covariance_with_theta);
            offset.mean += probability * mean;
            offset.second_moment += probability * (mean * mean + variance_given_theta + variance_from_theta);
            offset.cross_moment += (covariance_with_theta + theta.mean * mean) * probability;
        }
    }

    /// Adds another average's moments, times its posterior probability.
    pub fn add(&mut self, probability: f64, other: &Self) {
        self.theta_mean += other.theta_mean * probability;
        self.theta_second_moment += other.theta_second_moment * probability;
        self.residual_variance += probability * other.residual_variance;
        self.plain_probability += probability * other.plain_probability;
        for (offset, other) in self.offsets.iter_mut().zip(&other.offsets) {
            offset.mean += probability * other.mean;
            offset.second_moment += probability * other.second_moment;
            offset.cross_moment += other.cross_moment * probability;
        }
    }

    /// The grade that the teacher would give a submission.
    pub fn predict(&self, submission: &Predictors) -> Moments {
        let x = submission.terms.to_vector();
        let offset = &self.offsets[submission.group];
        // The shift is x·θ + o.
        let shift_mean = x.dot(&self.theta_mean) + offset.mean;
        let shift_second_moment =
            x.dot(&(self.theta_second_moment * x)) + 2.0 * x.dot(&offset.cross_moment) + offset.second_moment;
        Moments {
            mean: submission.tempered_mean + shift_mean,
            link_variance: (shift_second_moment - shift_mean * shift_mean).max(0.0),
            residual_variance: self.residual_variance + submission.review_variance,
        }
    }

    /// How many deviations one of the grades that it was learned from lies off it, allowing for that grade's own pull.
    pub fn z_score(&self, anchor: &Anchor<'_>) -> f64 {
        let moments = self.predict(anchor.predictors);
        let leverage = (moments.link_variance / moments.residual_variance).min(MAX_LEVERAGE);
        (anchor.teacher_share - moments.mean) / (moments.residual_variance * (1.0 - leverage)).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use gradus_core::{SubmissionId, stream};
    use nalgebra::{DMatrix, DVector};
    use rand::Rng;

    use super::*;
    use crate::link::residual;
    use crate::predictors::ClassPredictors;
    use crate::terms::{Terms, WITHIN};
    use crate::{Constants, LinkedSettings};

    struct Dense {
        evidence: f64,
        mean: f64,
        variance: f64,
    }

    /// The link reads no id, but predictors must have one.
    fn any_id() -> SubmissionId {
        let invented = sim::Design::new(2, 1).unwrap().pg1(&Default::default(), &mut stream(1, 1)).unwrap();
        invented.class().roster().submissions().next().unwrap()
    }

    fn random_predictors(group: usize, rng: &mut impl Rng) -> Predictors {
        let mut small = || rng.random_range(-0.2..0.2);
        let terms = Terms {
            offset: 1.0,
            other_scale: 0.0,
            within: small(),
            between: small(),
            bias: small(),
            shrinkage: small(),
            history: small(),
        };
        let tempered_mean = small();
        let review_variance = rng.random_range(0.001..0.004);
        Predictors { id: any_id(), group, tempered_mean, terms, crowding_factor: 1.0, review_variance }
    }

    /// One model as a Gaussian process with a dense covariance: its evidence, and its prediction for `target`.
    fn gaussian_process(prior: &Prior, residual_variance: f64, anchors: &[Anchor<'_>], target: &Predictors) -> Dense {
        let scaled_terms = |submission: &Predictors| submission.terms.to_vector().component_mul(&prior.sd);
        let kernel = |first: &Predictors, second: &Predictors| {
            scaled_terms(first).dot(&scaled_terms(second))
                + prior.variance_of(first.group) * f64::from(first.group == second.group)
                + (residual_variance * first.crowding_factor + first.review_variance)
                    * f64::from(std::ptr::eq(first, second))
        };
        let prior_mean =
            |submission: &Predictors| submission.tempered_mean + submission.terms.to_vector().dot(&prior.mean);

        let count = anchors.len();
        let covariance = DMatrix::from_fn(count, count, |i, j| kernel(anchors[i].predictors, anchors[j].predictors));
        let precision = covariance.try_inverse().unwrap();
        let y = DVector::from_fn(count, |i, _| anchors[i].teacher_share - prior_mean(anchors[i].predictors));
        let with_target = DVector::from_fn(count, |i, _| kernel(anchors[i].predictors, target));

        let evidence = (-0.5 * y.dot(&(&precision * &y))).exp() * precision.determinant().sqrt();
        let mean = prior_mean(target) + with_target.dot(&(&precision * y));
        let variance = kernel(target, target) - with_target.dot(&(&precision * &with_target));
        Dense { evidence, mean, variance }
    }

    #[test]
    fn the_average_equals_that_of_dense_gaussian_processes() {
        let mut rng = stream(1, 0);
        let mut submissions: Vec<Predictors> = (0..12).map(|index| random_predictors(index / 4, &mut rng)).collect();
        submissions[..7].iter_mut().for_each(|graded| graded.crowding_factor = rng.random_range(0.4..1.6));
        let (graded, targets) = submissions.split_at(7);
        let mut anchors = Vec::new();
        for predictors in graded {
            anchors.push(Anchor { predictors, teacher_share: predictors.tempered_mean + rng.random_range(-0.1..0.25) });
        }
        let class = ClassPredictors { submissions: Vec::new(), group_count: 3, median_gap: 0.02 };
        let mut priors = Prior::candidates(&class, &LinkedSettings::default(), &Constants::default());
        // A slope this narrow is never cut off at 0, which a Gaussian process could not follow.
        priors.iter_mut().for_each(|prior| prior.sd[WITHIN] /= 4.0);
        priors.extend(priors[0].with_jump_in(1));
        let grid: Vec<GridPoint> = residual::grid(&Constants::default()).into_iter().step_by(5).collect();
        let (average, _) = Average::learn(&priors, &grid, &anchors, 3);

        for target in targets {
            let mut total_weight = 0.0;
            let mut sum = 0.0;
            let mut squares = 0.0;
            for prior in &priors {
                for point in &grid {
                    let dense = gaussian_process(prior, point.variance, &anchors, target);
                    let weight = (prior.ln_probability + point.ln_probability).exp() * dense.evidence;
                    total_weight += weight;
                    sum += weight * dense.mean;
                    squares += weight * (dense.mean * dense.mean + dense.variance);
                }
            }
            let Moments { mean, link_variance, residual_variance } = average.predict(target);
            assert!((mean - sum / total_weight).abs() < 1e-6);
            assert!((link_variance + residual_variance - (squares / total_weight - mean * mean)).abs() < 1e-6);
        }
    }
}
