//! Both paths against the exact posterior: dense Gaussian algebra given σ², and quadrature over σ².

use bayes_core::LogDensity;
use gradus_core::{Class, Fit, Model, Run, Scale, stream};
use ndarray::{Array1, Array2};
use pg1_bias::{Method, Pg1, Pg1Settings};
use rand::Rng;
use sim::{Design, Pg1Population};

/// An invented class that has lost a fifth of its reviews, so that the counts are uneven.
fn class(students: usize, known: usize) -> Class {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, 5).unwrap().pg1(&population, &mut stream(3, 0)).unwrap();
    let (roster, mut rng, mut class) = (invented.class().roster(), stream(3, 1), Class::builder(population.scale));
    for review in invented.class().reviews().iter().filter(|_| rng.random_bool(0.8)) {
        class.review("", &roster.label(review.submission), roster.grader_name(review.grader), review.grade).unwrap();
    }
    for id in roster.submissions().take(known) {
        class.teacher_grade("", &roster.label(id), invented.truth(id)).unwrap();
    }
    class.build().unwrap()
}

/// Gauss–Jordan, which needs no pivoting on a positive definite matrix. Gives the inverse and ln det.
fn invert(mut a: Array2<f64>) -> (Array2<f64>, f64) {
    let (mut inverse, mut ln_det) = (Array2::eye(a.nrows()), 0.0);
    for i in 0..a.nrows() {
        ln_det += a[(i, i)].ln();
        let (row, inverse_row) = (&a.row(i) / a[(i, i)], &inverse.row(i) / a[(i, i)]);
        for j in 0..a.nrows() {
            let factor = a[(j, i)] - f64::from(i == j);
            a.row_mut(j).scaled_add(-factor, &row);
            inverse.row_mut(j).scaled_add(-factor, &inverse_row);
        }
    }
    (inverse, ln_det)
}

/// The log evidence of ln σ², and the means and variances of (unknown s, b, σ²).
fn given_noise(class: &Class, noise: f64) -> (f64, Array1<f64>, Array1<f64>) {
    let unknown: Vec<_> = class.roster().submissions().filter(|&id| class.teacher_grade(id).is_none()).collect();
    let size = unknown.len() + class.roster().graders().len();
    let prior = Array1::from_shape_fn(size, |i| if i < unknown.len() { 0.01 } else { 1.0 });
    let (mut precision, mut side, mut squares) = (Array2::from_diag(&prior), Array1::zeros(size), 0.0);
    for review in class.reviews() {
        let z = review.grade - class.teacher_grade(review.submission).unwrap_or(5.0);
        let own = unknown.iter().position(|&id| id == review.submission);
        let columns: Vec<usize> = own.into_iter().chain([unknown.len() + review.grader.index()]).collect();
        squares += z * z / noise;
        for &i in &columns {
            side[i] += z / noise;
            columns.iter().for_each(|&j| precision[(i, j)] += 1.0 / noise);
        }
    }
    let (covariance, ln_det) = invert(precision);
    let mean = covariance.dot(&side);
    let likelihood = -0.5 * (class.reviews().len() as f64 * noise.ln() + ln_det + squares - mean.dot(&side));
    let mean = mean.iter().enumerate().map(|(i, m)| if i < unknown.len() { m + 5.0 } else { *m }).chain([noise]);
    (
        likelihood - 0.01 * noise.ln() - 0.01 / noise,
        mean.collect(),
        covariance.diag().iter().copied().chain([0.0]).collect(),
    )
}

fn exact(class: &Class) -> (Array1<f64>, Array1<f64>) {
    let grid: Vec<_> = (-25..=25).map(|i| given_noise(class, (0.08 * f64::from(i)).exp())).collect();
    let peak = grid.iter().map(|point| point.0).fold(f64::MIN, f64::max);
    let total: f64 = grid.iter().map(|point| (point.0 - peak).exp()).sum();
    let (mut first, mut second) = (Array1::zeros(grid[0].1.len()), Array1::zeros(grid[0].1.len()));
    for (evidence, mean, variance) in &grid {
        first.scaled_add((evidence - peak).exp() / total, mean);
        second.scaled_add((evidence - peak).exp() / total, &(mean * mean + variance));
    }
    let sd = (second - &first * &first).sqrt();
    (first, sd)
}

#[test]
fn nuts_has_the_exact_means_and_deviations() {
    for known in [0, 5, 20] {
        let class = class(20, known);
        let (mean, sd) = exact(&class);
        let draws = Pg1::default().draws(&class, &Run::new(1)).unwrap();
        for (i, summary) in draws.posterior().summaries().iter().enumerate() {
            // 4.5 standard errors, because some two hundred numbers are compared.
            assert!((summary.mean - mean[i]).abs() < 4.5 * summary.mcse_mean, "{i}: {summary:?} against {}", mean[i]);
            assert!((summary.sd - sd[i]).abs() < 4.5 * summary.mcse_sd, "{i}: {summary:?} against {}", sd[i]);
        }
    }
}

fn with(method: Method) -> Pg1 {
    let mut settings = Pg1Settings::default();
    settings.method = method;
    settings.check().unwrap()
}

#[test]
fn the_gaussian_path_is_exact_given_its_noise_and_finds_the_most_probable_noise() {
    for known in [0, 10] {
        let class = class(80, known);
        let fit = with(Method::Gaussian).fit(&class, &Run::new(1)).unwrap();
        let (evidence, mean, variance) = given_noise(&class, fit.noise_variance());
        let grades = class.roster().submissions().skip(known).map(|id| fit.grades().get(id).unwrap());
        let biases = class.roster().graders().map(|grader| fit.grades().bias(grader).unwrap());
        let all = grades.map(|e| (e.grade(), e.sd())).chain(biases.map(|b| (10.0 * b.mean, 10.0 * b.sd)));
        for (i, (got, sd)) in all.enumerate() {
            assert!((got - mean[i]).abs() < 1e-5);
            // 128 draws give a part of each variance, so a deviation is off by about 2%.
            assert!((sd / variance[i].sqrt() - 1.0).abs() < 0.1, "{i}: {sd} against {}", variance[i].sqrt());
        }
        assert!([0.95, 1.05].iter().all(|factor| given_noise(&class, factor * fit.noise_variance()).0 < evidence));
    }
}

#[test]
fn a_large_class_takes_the_gaussian_path_and_agrees_with_nuts() {
    let class = class(1300, 100);
    let [fast, sampled] = [Method::Auto, Method::Nuts].map(|method| with(method).fit(&class, &Run::new(1)).unwrap());
    assert_eq!((fast.method(), fast.grades().notes().len()), (Method::Gaussian, 1));
    assert!((fast.noise_variance() / sampled.noise_variance() - 1.0).abs() < 0.01);
    for id in class.roster().submissions().skip(100) {
        let (a, b) = (fast.grades().get(id).unwrap(), sampled.grades().get(id).unwrap());
        // With 2,000 effective draws or more, a mean is off by 0.02 deviations.
        assert!((a.grade() - b.grade()).abs() < 0.1 * b.sd() && (a.sd() / b.sd() - 1.0).abs() < 0.15, "{a:?} {b:?}");
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let density = Pg1::default().density(&class(20, 4)).unwrap();
    let (mut rng, mut workspace) = (stream(1, 0), density.workspace());
    let x = Array1::from_shape_simple_fn(density.dim(), || rng.random_range(-1.0..1.0));
    let mut at = |x: Array1<f64>| {
        let mut gradient = vec![0.0; x.len()];
        (density.gradient(&mut workspace, x.as_slice().unwrap(), &mut gradient), gradient)
    };
    for (step, slope) in (Array2::<f64>::eye(x.len()) * 1e-5).rows().into_iter().zip(at(x.clone()).1) {
        assert!(((at(&x + &step).0 - at(&x - &step).0) / 2e-5 - slope).abs() < 1e-5);
    }
}
