//! From the peers to the teacher: an average of Gaussian linear models, each weighted by its evidence.
//!
//! teacher's grade = weighted mean + terms·θ + assignment's offset + residual
//!
//! The models differ in their prior on θ, in how far assignments may differ, and in the residual's size and shape.
//! Assignments' offsets are eliminated in closed form, so no matrix is wider than θ.

use nalgebra::SMatrix;

use crate::LinkedSettings;
use crate::predictors::{COUNT, Predictors, Terms, Vector};

type Square = SMatrix<f64, COUNT, COUNT>;

/// The teacher's level is either close to the peers' or well off it, with even odds.
const OFFSET_SDS: [f64; 2] = [0.03, 0.1];
/// The residual's deviation is log-t about this, with this scale and 4 degrees of freedom.
const RESIDUAL: (f64, f64) = (0.11, 0.45);
/// The prior probability that the residual shrinks near the top mark.
const UNEVEN: f64 = 0.85;
/// The share of a quality's own variance that is added to the residual's. The rest cannot be told from it.
const DOUBT: f64 = 0.6;
/// With different scales, a plain offset is this much less likely.
const PLAIN_ON_OTHER_SCALES: f64 = 0.03;

struct Prior {
    plain: bool,
    ln_weight: f64,
    mean: Vector,
    sd: Vector,
    assignment_variance: f64,
}

fn priors(settings: &LinkedSettings, skew: f64, other_scales: bool) -> Vec<Prior> {
    let plain_share = settings.plain_share * if other_scales { PLAIN_ON_OTHER_SCALES } else { 1.0 };
    let mut priors = Vec::new();
    for offset_sd in OFFSET_SDS {
        // Each is a mean and a deviation.
        let plain = Terms {
            offset: (settings.median_pull * skew, offset_sd),
            other_scale: (0.0, 0.1),
            within: (0.0, 0.05),
            between: (0.0, 0.0),
            bias: (0.25, 0.0),
            shrinkage: (0.2, 0.0),
            spread: (settings.spread_weight, 0.0),
            history: (0.15, 0.1),
        };
        let line = Terms {
            within: (settings.slope - 1.0, 0.25),
            between: (2.0 * (settings.slope - 1.0), 0.4),
            bias: (1.0, 0.2),
            shrinkage: (0.4, 0.2),
            spread: (settings.spread_weight, 0.1),
            ..plain
        };
        let half = (1.0 - plain_share) / 2.0;
        for (is_plain, terms, weight, assignment_sd) in
            [(true, plain, plain_share, 0.001), (false, line, half, 0.015), (false, line, half, 0.05)]
        {
            let (mean, sd) =
                (terms.into_array().map(|term| term.0).into(), terms.into_array().map(|term| term.1).into());
            let assignment_variance = assignment_sd * assignment_sd;
            priors.extend((weight > 0.0).then(|| Prior {
                plain: is_plain,
                ln_weight: weight.ln(),
                mean,
                sd,
                assignment_variance,
            }));
        }
    }
    priors
}

/// The residual's variance is even + uneven·scatter + the share of the doubt.
#[derive(Clone, Copy, Default)]
struct Residual {
    even: f64,
    uneven: f64,
}

impl Residual {
    /// From 0.005 to 0.5 in steps of 8%, each with its log prior.
    fn grid() -> impl Iterator<Item = (Self, f64)> {
        (0..60).map(|step| 0.005 * 1.08_f64.powi(step)).flat_map(|sd| {
            let ln_prior = -2.5 * (((sd / RESIDUAL.0).ln() / RESIDUAL.1).powi(2) / 4.0).ln_1p();
            [
                (Self { even: 0.0, uneven: sd * sd }, ln_prior + UNEVEN.ln()),
                (Self { even: sd * sd, uneven: 0.0 }, ln_prior + (1.0 - UNEVEN).ln()),
            ]
        })
    }

    fn variance(self, own: &Predictors) -> f64 {
        self.even + self.uneven * own.scatter + DOUBT * own.doubt
    }
}

/// Sums over one assignment's anchors, weighted by precision: of 1, of the terms x, and of y = grade − mean.
#[derive(Clone, Copy, Default)]
struct Group {
    weight: f64,
    x: Vector,
    y: f64,
}

/// All that the evidence needs of the anchors, for one residual.
struct Sums {
    groups: Vec<Group>,
    xx: Square,
    xy: Vector,
    yy: f64,
    ln_variances: f64,
}

fn terms(own: &Predictors) -> Vector {
    own.terms.into_array().into()
}

impl Sums {
    fn new(anchors: &[(&Predictors, f64)], residual: Residual, assignments: usize) -> Self {
        let groups = vec![Group::default(); assignments];
        let mut sums = Self { groups, xx: Square::zeros(), xy: Vector::zeros(), yy: 0.0, ln_variances: 0.0 };
        for &(own, grade) in anchors {
            let (weight, x, y) = (1.0 / residual.variance(own), terms(own), grade - own.mean);
            let group = &mut sums.groups[own.assignment];
            *group = Group { weight: group.weight + weight, x: group.x + x * weight, y: group.y + y * weight };
            sums.xx += x * weight * x.transpose();
            sums.xy += x * (y * weight);
            sums.yy += y * y * weight;
            sums.ln_variances -= weight.ln();
        }
        sums
    }

    /// The log evidence, and the posterior mean and covariance of θ.
    fn posterior(&self, prior: &Prior) -> Option<(f64, Vector, Square)> {
        let (mut xx, mut xy, mut yy, mut ln_determinant) = (self.xx, self.xy, self.yy, self.ln_variances);
        for group in self.groups.iter().filter(|group| group.weight > 0.0) {
            let kept = prior.offset_variance(group);
            xx -= group.x * kept * group.x.transpose();
            xy -= group.x * (kept * group.y);
            yy -= kept * group.y * group.y;
            ln_determinant += (prior.assignment_variance * group.weight).ln_1p();
        }
        // In units of the prior's deviations, so that a deviation of zero fixes its coefficient.
        let (scale, pull) = (Square::from_diagonal(&prior.sd), xy - xx * prior.mean);
        let factor = (scale * xx * scale + Square::identity()).cholesky()?;
        let covariance = scale * factor.inverse() * scale;
        let misfit = yy - prior.mean.dot(&(xy + pull)) - pull.dot(&(covariance * pull));
        let ln_evidence = -0.5 * (ln_determinant + factor.determinant().ln() + misfit);
        Some((ln_evidence, prior.mean + covariance * pull, covariance))
    }
}

impl Prior {
    /// The variance of an assignment's offset, given θ.
    fn offset_variance(&self, group: &Group) -> f64 {
        1.0 / (group.weight + 1.0 / self.assignment_variance)
    }
}

/// Moments of an assignment's offset o over all the models: E o, E o², E oθ.
#[derive(Clone, Copy, Default)]
struct Offset {
    mean: f64,
    square: f64,
    with_theta: Vector,
}

/// The average model, by its first two moments.
#[derive(Default)]
pub(crate) struct Link {
    pub theta: Vector,
    /// E θθᵀ
    square: Square,
    offsets: Vec<Offset>,
    residual: Residual,
    /// The posterior probability of the plain models.
    pub plain: f64,
}

impl Link {
    pub fn learn(settings: &LinkedSettings, all: &[Predictors], anchors: &[(&Predictors, f64)], skew: f64) -> Self {
        let priors = priors(settings, skew, all.iter().any(|own| own.terms.other_scale > 0.0));
        Self::average(
            &priors,
            &Residual::grid().collect::<Vec<_>>(),
            anchors,
            all.last().map_or(0, |own| own.assignment + 1),
        )
    }

    fn average(
        priors: &[Prior],
        residuals: &[(Residual, f64)],
        anchors: &[(&Predictors, f64)],
        assignments: usize,
    ) -> Self {
        let ln_weights = |&(residual, ln_prior): &(Residual, f64)| -> Vec<f64> {
            let sums = Sums::new(anchors, residual, assignments);
            priors
                .iter()
                .map(|prior| sums.posterior(prior).map_or(f64::MIN, |fit| fit.0 + prior.ln_weight + ln_prior))
                .collect()
        };
        let ln_weights: Vec<Vec<f64>> = residuals.iter().map(ln_weights).collect();
        let peak = ln_weights.iter().flatten().copied().fold(f64::MIN, f64::max);
        // A model with under e⁻²⁰ of the best one's weight is left out.
        let weight = |ln_weight: &f64| if *ln_weight > peak - 20.0 { (ln_weight - peak).exp() } else { 0.0 };
        let total: f64 = ln_weights.iter().flatten().map(weight).sum();

        let mut link = Self { offsets: vec![Offset::default(); assignments], ..Self::default() };
        for (&(residual, _), row) in
            residuals.iter().zip(&ln_weights).filter(|(_, row)| row.iter().any(|w| weight(w) > 0.0))
        {
            let sums = Sums::new(anchors, residual, assignments);
            priors
                .iter()
                .zip(row)
                .for_each(|(prior, ln_weight)| link.add(weight(ln_weight) / total, prior, residual, &sums));
        }
        link
    }

    fn add(&mut self, weight: f64, prior: &Prior, residual: Residual, sums: &Sums) {
        let Some((_, theta, covariance)) = sums.posterior(prior) else { return };
        self.theta += theta * weight;
        self.square += (covariance + theta * theta.transpose()) * weight;
        self.residual.even += weight * residual.even;
        self.residual.uneven += weight * residual.uneven;
        self.plain += weight * f64::from(prior.plain);
        for (offset, group) in self.offsets.iter_mut().zip(&sums.groups) {
            let kept = prior.offset_variance(group);
            let (mean, with_theta) = (kept * (group.y - group.x.dot(&theta)), covariance * group.x * -kept);
            offset.mean += weight * mean;
            offset.square += weight * (mean * mean + kept - kept * group.x.dot(&with_theta));
            offset.with_theta += (with_theta + theta * mean) * weight;
        }
    }

    /// The share of the graders' biases that is taken off.
    pub fn bias_share(&self) -> f64 {
        self.theta[4]
    }

    /// What is added beyond that: for shrinkage, spread and history, and for the teacher's standard.
    pub fn shifts(&self, own: &Predictors) -> [f64; 4] {
        let [offset, other_scale, within, between, _, shrinkage, spread, history]: [f64; COUNT] =
            terms(own).component_mul(&self.theta).into();
        [shrinkage, spread, history, offset + other_scale + within + between + self.offsets[own.assignment].mean]
    }

    /// The mean and the variance of the grade that the teacher would give.
    pub fn predict(&self, own: &Predictors) -> (f64, f64) {
        let (x, offset) = (terms(own), &self.offsets[own.assignment]);
        let shift = x.dot(&self.theta) + offset.mean;
        let square = x.dot(&(self.square * x)) + 2.0 * x.dot(&offset.with_theta) + offset.square;
        (own.mean + shift, (square - shift * shift).max(0.0) + self.residual.variance(own))
    }
}

#[cfg(test)]
mod tests {
    use gradus_core::stream;
    use nalgebra::{DMatrix, DVector};
    use rand::Rng;

    use super::*;

    /// Each model as a Gaussian process with a dense covariance, and their mixture by brute force.
    #[test]
    fn the_average_equals_that_of_dense_gaussian_processes() {
        let (mut rng, invented) =
            (stream(1, 0), sim::Design::new(2, 1).unwrap().pg1(&Default::default(), &mut stream(1, 1)));
        let id = invented.unwrap().class().roster().submissions().next().unwrap();
        let one = |n: usize| {
            let [within, between, bias, shrinkage, spread, history, mean] =
                std::array::from_fn(|_| rng.random_range(-0.2..0.2));
            let terms = Terms { offset: 1.0, other_scale: 0.0, within, between, bias, shrinkage, spread, history };
            Predictors { id, assignment: n / 4, mean, terms, scatter: rng.random_range(0.5..2.0), doubt: 0.004 }
        };
        let all: Vec<Predictors> = (0..12).map(one).collect();
        let anchors: Vec<_> = all[..7].iter().map(|own| (own, own.mean + rng.random_range(-0.1..0.25))).collect();
        let (priors, residuals) =
            (priors(&LinkedSettings::default(), 0.02, false), Residual::grid().step_by(9).collect::<Vec<_>>());
        let link = Link::average(&priors, &residuals, &anchors, 3);

        for target in &all[7..] {
            let [mut total, mut first, mut second] = [0.0; 3];
            for (prior, &(residual, ln_prior)) in
                priors.iter().flat_map(|prior| residuals.iter().map(move |r| (prior, r)))
            {
                let kernel = |a: &Predictors, b: &Predictors| {
                    terms(a).component_mul(&prior.sd).dot(&terms(b).component_mul(&prior.sd))
                        + prior.assignment_variance * f64::from(a.assignment == b.assignment)
                        + residual.variance(a) * f64::from(std::ptr::eq(a, b))
                };
                let expected = |own: &Predictors| own.mean + terms(own).dot(&prior.mean);
                let inverse = DMatrix::from_fn(7, 7, |i, j| kernel(&all[i], &all[j])).try_inverse().unwrap();
                let y = DVector::from_fn(7, |i, _| anchors[i].1 - expected(&all[i]));
                let across = DVector::from_fn(7, |i, _| kernel(&all[i], target));
                let weight =
                    (prior.ln_weight + ln_prior - 0.5 * y.dot(&(&inverse * &y))).exp() * inverse.determinant().sqrt();
                let mean = expected(target) + across.dot(&(&inverse * y));
                total += weight;
                first += weight * mean;
                second += weight * (mean * mean + kernel(target, target) - across.dot(&(&inverse * &across)));
            }
            let (mean, variance) = link.predict(target);
            assert!((mean - first / total).abs() < 1e-8 && (variance - (second / total - mean * mean)).abs() < 1e-8);
        }
    }
}
