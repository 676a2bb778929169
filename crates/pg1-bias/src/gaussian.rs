//! The path for large classes. Given σ², the posterior is Gaussian, and with many reviews σ² is nearly known.
//!
//! The means solve a sparse system by conjugate gradients. Solving it again for data and priors that are pure noise
//! gives an exact draw about the mean; such draws supply the part of each variance that has no closed form.

use std::array::from_fn;

use gradus_core::{Class, FitError, Run, stream};
use rand::Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::Pg1Settings;
use crate::marks::Marks;

/// Draws are solved for this many at a time, which shares the walk over the reviews.
const LANES: usize = 8;
const BATCHES: u64 = 16;
const MAX_NOISE_ROUNDS: usize = 30;
const MAX_STEPS: usize = 2000;

/// Means and variances: of the unknown grades in the order of [`Marks::unknown`], and of the biases.
pub(crate) struct Gaussian {
    pub mean: Effects<1>,
    pub variance: Effects<1>,
    pub noise: f64,
    /// The reviews that are left to estimate the noise with, once grades and biases are fitted.
    pub spare_reviews: f64,
    pub converged: bool,
}

#[derive(Clone)]
pub(crate) struct Effects<const N: usize> {
    pub grades: Vec<[f64; N]>,
    pub biases: Vec<[f64; N]>,
}

/// The normal equations times σ², with the grades eliminated.
struct System<'a> {
    marks: &'a Marks,
    /// The graders of each unknown submission, one submission after another.
    graders: &'a [u32],
    noise: f64,
    /// σ²/γ² and σ²/η²: the priors, in reviews' worth.
    grade_prior: f64,
    bias_prior: f64,
}

fn add<const N: usize>(to: &mut [f64; N], factor: [f64; N], x: &[f64; N]) {
    (0..N).for_each(|lane| to[lane] += factor[lane] * x[lane]);
}

impl System<'_> {
    /// For each unknown submission: 1/(its reviews + its prior), and its graders.
    fn rows(&self) -> impl Iterator<Item = (f64, &[u32])> {
        let mut rest = self.graders;
        self.marks.unknown.iter().map(move |unknown| {
            let own = rest.split_off(..unknown.count).unwrap_or_default();
            (1.0 / (unknown.count as f64 + self.grade_prior), own)
        })
    }

    fn sum<const N: usize>(graders: &[u32], biases: &[[f64; N]]) -> [f64; N] {
        let mut sum = [0.0; N];
        graders.iter().for_each(|&grader| add(&mut sum, [1.0; N], &biases[grader as usize]));
        sum
    }

    fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.marks.counts.iter().map(|count| count + self.bias_prior)
    }

    /// Turns the right-hand sides into the solution, by conjugate gradients with the diagonal as preconditioner.
    fn solve<const N: usize>(&self, sides: Effects<N>, tolerance: f64) -> (Effects<N>, bool) {
        let Effects { mut grades, biases: mut residual } = sides;
        for ((weight, graders), side) in self.rows().zip(&grades) {
            graders.iter().for_each(|&grader| add(&mut residual[grader as usize], [-weight; N], side));
        }
        let inverse: Vec<f64> = self.diagonal().map(f64::recip).collect();
        let size = |residual: &[[f64; N]]| {
            let mut sum = [0.0; N];
            residual.iter().zip(&inverse).for_each(|(r, inverse)| add(&mut sum, r.map(|r| r * inverse), r));
            sum
        };
        let ratio = |a: [f64; N], b: [f64; N]| from_fn::<f64, N, _>(|lane| a[lane] / b[lane].max(f64::MIN_POSITIVE));
        let [mut biases, mut direction, mut image] = from_fn(|_| vec![[0.0; N]; residual.len()]);
        let (first, mut carry) = (size(&residual), [0.0; N]);
        let mut current = first;
        let is_done = |current: [f64; N]| (0..N).all(|lane| current[lane] <= tolerance.powi(2) * first[lane]);
        for _ in 0..MAX_STEPS {
            if is_done(current) {
                break;
            }
            for (((d, r), image), inverse) in direction.iter_mut().zip(&residual).zip(&mut image).zip(&inverse) {
                *d = from_fn(|lane| r[lane] * inverse + carry[lane] * d[lane]);
                *image = d.map(|d| d / inverse);
            }
            for (weight, graders) in self.rows() {
                let sum = Self::sum(graders, &direction);
                graders.iter().for_each(|&grader| add(&mut image[grader as usize], [-weight; N], &sum));
            }
            let mut curvature = [0.0; N];
            direction.iter().zip(&image).for_each(|(d, image)| add(&mut curvature, *d, image));
            let step = ratio(current, curvature);
            biases.iter_mut().zip(&direction).for_each(|(bias, d)| add(bias, step, d));
            residual.iter_mut().zip(&image).for_each(|(r, image)| add(r, step.map(|step| -step), image));
            let next = size(&residual);
            (carry, current) = (ratio(next, current), next);
        }
        for ((weight, graders), grade) in self.rows().zip(&mut grades) {
            let sum = Self::sum(graders, &biases);
            *grade = from_fn(|lane| weight * (grade[lane] - sum[lane]));
        }
        (Effects { grades, biases }, is_done(current))
    }

    /// The posterior means, with each grade less its submission's mean.
    fn mean(&self, grade_mean: f64) -> (Effects<1>, bool) {
        let grades =
            self.marks.unknown.iter().map(|unknown| [self.grade_prior * (grade_mean - unknown.mean)]).collect();
        self.solve(Effects { grades, biases: self.marks.gaps.iter().map(|&gap| [gap]).collect() }, 1e-7)
    }

    /// Each variance, as that given all other values plus the spread of its conditional mean over one batch of draws.
    fn variance(&self, rng: &mut impl Rng) -> (Effects<1>, bool) {
        let mut draw = |worth: f64| {
            let sd = (self.noise * worth).sqrt();
            from_fn::<f64, LANES, _>(|_| sd * rng.sample::<f64, _>(StandardNormal))
        };
        let mut alone: Vec<f64> = self.diagonal().collect();
        self.graders.iter().for_each(|&grader| alone[grader as usize] -= 1.0);
        let mut sides =
            Effects { grades: Vec::new(), biases: alone.iter().map(|&worth| draw(worth.max(0.0))).collect() };
        for (_, graders) in self.rows() {
            let mut side = draw(self.grade_prior);
            for &grader in graders {
                let noise = draw(1.0);
                add(&mut side, [1.0; LANES], &noise);
                add(&mut sides.biases[grader as usize], [1.0; LANES], &noise);
            }
            sides.grades.push(side);
        }
        let (draws, converged) = self.solve(sides, 3e-3);

        let total = |weight: f64, sum: [f64; LANES]| {
            [weight * self.noise + weight * weight * sum.iter().map(|x| x * x).sum::<f64>() / LANES as f64]
        };
        let mut grade_sums = vec![[0.0; LANES]; draws.biases.len()];
        for ((_, graders), grade) in self.rows().zip(&draws.grades) {
            graders.iter().for_each(|&grader| add(&mut grade_sums[grader as usize], [1.0; LANES], grade));
        }
        let grades = self.rows().map(|(weight, graders)| total(weight, Self::sum(graders, &draws.biases))).collect();
        let biases = self.diagonal().zip(grade_sums).map(|(diagonal, sum)| total(1.0 / diagonal, sum)).collect();
        (Effects { grades, biases }, converged)
    }

    /// Σ (gap − grade − bias)² over all reviews.
    fn squared_residuals(&self, mean: &Effects<1>) -> f64 {
        let graders = self.marks.counts.iter().zip(&self.marks.gaps).zip(&mean.biases);
        let by_grader: f64 = graders.map(|((count, gap), [bias])| bias * (count * bias - 2.0 * gap)).sum();
        let by_grade = self.rows().zip(&mean.grades).map(|((_, graders), [grade])| {
            grade * (graders.len() as f64 * grade + 2.0 * Self::sum(graders, &mean.biases)[0])
        });
        (self.marks.squared_gaps + by_grader + by_grade.sum::<f64>()).max(0.0)
    }
}

pub(crate) fn posterior(
    priors: &Pg1Settings,
    class: &Class,
    marks: &Marks,
    run: &Run<'_>,
) -> Result<Gaussian, FitError> {
    let reviews = marks.unknown.iter().flat_map(|unknown| class.reviews_of(unknown.id));
    let graders: Vec<u32> = reviews.map(|review| review.grader.index() as u32).collect();
    let (grade_variance, bias_variance) = (priors.grade_sd.powi(2), priors.bias_sd.powi(2));
    let system = |noise: f64| System {
        marks,
        graders: &graders,
        noise,
        grade_prior: noise / grade_variance,
        bias_prior: noise / bias_variance,
    };

    // The mode of ln σ² is a fixed point: squared residuals over the reviews that the effects have not used up.
    let (mut noise, mut spare_reviews, mut converged) = (marks.rough_noise(), 0.0, false);
    for round in 0..MAX_NOISE_ROUNDS {
        run.progress(0.4 * (1.0 - 0.7_f64.powi(round as i32)))?;
        let system = system(noise);
        let ((mean, _), (variance, _)) =
            rayon::join(|| system.mean(priors.grade_mean), || system.variance(&mut stream(run.seed(), 0)));
        let used = |variances: &[[f64; 1]], prior: f64| variances.iter().map(|[v]| 1.0 - v / prior).sum::<f64>();
        let used = used(&variance.grades, grade_variance) + used(&variance.biases, bias_variance);
        spare_reviews = (class.reviews().len() as f64 - used).max(0.0);
        let next =
            (system.squared_residuals(&mean) + 2.0 * priors.noise_scale) / (spare_reviews + 2.0 * priors.noise_shape);
        converged = (std::mem::replace(&mut noise, next) / next - 1.0).abs() < 3e-3;
        if converged {
            break;
        }
    }

    let system = system(noise);
    let (mut mean, solved) = system.mean(priors.grade_mean);
    converged &= solved;
    mean.grades.iter_mut().zip(&marks.unknown).for_each(|([grade], unknown)| *grade += unknown.mean);
    let batches = if run.is_rough() { 2 } else { BATCHES };
    let mut variance = Effects { grades: vec![[0.0]; mean.grades.len()], biases: vec![[0.0]; mean.biases.len()] };
    let streams: Vec<u64> = (1..=batches).collect();
    for group in streams.chunks(4) {
        run.progress(0.4 + 0.6 * (group[0] - 1) as f64 / batches as f64)?;
        let parts: Vec<_> = group.par_iter().map(|&index| system.variance(&mut stream(run.seed(), index))).collect();
        for (part, solved) in parts {
            converged &= solved;
            let sums = variance.grades.iter_mut().chain(&mut variance.biases);
            sums.zip(part.grades.iter().chain(&part.biases)).for_each(|(sum, x)| add(sum, [1.0 / batches as f64], x));
        }
    }
    Ok(Gaussian { mean, variance, noise, spare_reviews, converged })
}
