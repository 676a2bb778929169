//! Both paths against the exact posterior: dense Gaussian algebra given σ², and quadrature over σ².

use bayes_core::LogDensity;
use gradus_core::{Class, Fit, Model, Run, Scale, stream};
use ndarray::{Array1, Array2};
use pg1_bias::{Method, Pg1, Pg1Fit, Pg1Settings};
use rand::Rng;
use sim::{Design, Pg1Population};

// The paper's priors, written out so that the exact posterior shares nothing with the model.
const GRADE_MEAN: f64 = 5.0;
const GRADE_PRECISION: f64 = 0.01;
const BIAS_PRECISION: f64 = 1.0;
const NOISE_SHAPE: f64 = 0.01;
const NOISE_SCALE: f64 = 0.01;

/// An invented class that has lost a fifth of its reviews, so that the counts are uneven. The teacher has graded the
/// first `known` submissions.
fn class(students: usize, known: usize) -> Class {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, 5).unwrap().pg1(&population, &mut stream(3, 0)).unwrap();
    let roster = invented.class().roster();
    let mut rng = stream(3, 1);
    let mut class = Class::builder(population.scale);
    for review in invented.class().reviews().iter().filter(|_| rng.random_bool(0.8)) {
        class.review("", &roster.label(review.submission), roster.grader_name(review.grader), review.grade).unwrap();
    }
    for id in roster.submissions().take(known) {
        class.teacher_grade("", &roster.label(id), invented.truth(id)).unwrap();
    }
    class.build().unwrap()
}

/// The inverse of a positive definite matrix and its ln det, by Gauss–Jordan, which needs no pivoting on such a one.
fn invert(mut matrix: Array2<f64>) -> (Array2<f64>, f64) {
    let mut inverse = Array2::eye(matrix.nrows());
    let mut ln_determinant = 0.0;
    for i in 0..matrix.nrows() {
        let pivot = matrix[(i, i)];
        ln_determinant += pivot.ln();
        let pivot_row = &matrix.row(i) / pivot;
        let inverse_pivot_row = &inverse.row(i) / pivot;
        for j in 0..matrix.nrows() {
            let factor = matrix[(j, i)] - f64::from(i == j);
            matrix.row_mut(j).scaled_add(-factor, &pivot_row);
            inverse.row_mut(j).scaled_add(-factor, &inverse_pivot_row);
        }
    }
    (inverse, ln_determinant)
}

/// The moments of the unknown grades, then of the biases, then of σ².
struct Moments {
    means: Array1<f64>,
    variances: Array1<f64>,
}

/// The posterior at one value of σ².
struct GivenNoise {
    /// The log posterior density of ln σ², up to a constant.
    ln_density: f64,
    moments: Moments,
}

fn given_noise(class: &Class, noise_variance: f64) -> GivenNoise {
    // The unknowns are each ungraded submission's grade less its prior mean, and then the biases.
    let ungraded: Vec<_> = class.roster().submissions().filter(|&id| class.teacher_grade(id).is_none()).collect();
    let size = ungraded.len() + class.roster().graders().len();
    let is_grade = |index: usize| index < ungraded.len();

    let prior_precisions = Array1::from_shape_fn(size, |i| if is_grade(i) { GRADE_PRECISION } else { BIAS_PRECISION });
    let mut precision = Array2::from_diag(&prior_precisions);
    let mut right_side = Array1::zeros(size);
    let mut squares = 0.0;
    for review in class.reviews() {
        let centred = review.grade - class.teacher_grade(review.submission).unwrap_or(GRADE_MEAN);
        let mut columns = vec![ungraded.len() + review.grader.index()];
        columns.extend(ungraded.iter().position(|&id| id == review.submission));
        squares += centred * centred / noise_variance;
        for &i in &columns {
            right_side[i] += centred / noise_variance;
            for &j in &columns {
                precision[(i, j)] += 1.0 / noise_variance;
            }
        }
    }
    let (covariance, ln_determinant) = invert(precision);
    let centred_means = covariance.dot(&right_side);

    let ln_noise_variances = class.reviews().len() as f64 * noise_variance.ln();
    let ln_likelihood = -0.5 * (ln_noise_variances + ln_determinant + squares - centred_means.dot(&right_side));
    let ln_prior = -NOISE_SHAPE * noise_variance.ln() - NOISE_SCALE / noise_variance;
    let means = centred_means.iter().enumerate().map(|(i, &mean)| if is_grade(i) { mean + GRADE_MEAN } else { mean });
    let moments = Moments {
        means: means.chain([noise_variance]).collect(),
        variances: covariance.diag().iter().copied().chain([0.0]).collect(),
    };
    GivenNoise { ln_density: ln_likelihood + ln_prior, moments }
}

/// The full posterior, by a grid over ln σ² from −2 to 2.
fn exact_moments(class: &Class) -> Moments {
    let grid: Vec<GivenNoise> = (-25..=25).map(|step| given_noise(class, (0.08 * f64::from(step)).exp())).collect();
    let peak = grid.iter().map(|point| point.ln_density).fold(f64::MIN, f64::max);
    let weight = |point: &GivenNoise| (point.ln_density - peak).exp();
    let total_weight: f64 = grid.iter().map(weight).sum();

    let size = grid[0].moments.means.len();
    let mut means = Array1::zeros(size);
    let mut second_moments = Array1::zeros(size);
    for point in &grid {
        let probability = weight(point) / total_weight;
        let conditional = &point.moments;
        means.scaled_add(probability, &conditional.means);
        second_moments.scaled_add(probability, &(&conditional.means * &conditional.means + &conditional.variances));
    }
    let variances = second_moments - &means * &means;
    Moments { means, variances }
}

#[test]
fn nuts_has_the_exact_means_and_deviations() {
    for known in [0, 5, 20] {
        let class = class(20, known);
        let exact = exact_moments(&class);
        let draws = Pg1::default().draws(&class, &Run::new(1)).unwrap();
        for (i, summary) in draws.posterior().summaries().iter().enumerate() {
            let mean = exact.means[i];
            let sd = exact.variances[i].sqrt();
            // 4.5 standard errors, because some two hundred numbers are compared.
            assert!((summary.mean - mean).abs() < 4.5 * summary.mcse_mean, "{i}: {summary:?} against {mean}");
            assert!((summary.sd - sd).abs() < 4.5 * summary.mcse_sd, "{i}: {summary:?} against {sd}");
        }
    }
}

fn fit_by(method: Method, class: &Class) -> Pg1Fit {
    let mut settings = Pg1Settings::default();
    settings.method = method;
    settings.check().unwrap().fit(class, &Run::new(1)).unwrap()
}

#[test]
fn the_gaussian_path_is_exact_given_its_noise_and_finds_the_most_probable_noise() {
    for known in [0, 10] {
        let class = class(80, known);
        let fit = fit_by(Method::Gaussian, &class);
        let exact = given_noise(&class, fit.noise_variance());

        let mut means_and_sds = Vec::new();
        for id in class.roster().submissions().skip(known) {
            let estimate = fit.grades().get(id).unwrap();
            means_and_sds.push((estimate.grade(), estimate.sd()));
        }
        for grader in class.roster().graders() {
            let bias = fit.grades().bias(grader).unwrap();
            means_and_sds.push((Scale::TEN.range() * bias.mean, Scale::TEN.range() * bias.sd));
        }
        for (i, (mean, sd)) in means_and_sds.into_iter().enumerate() {
            assert!((mean - exact.moments.means[i]).abs() < 1e-5);
            // 128 draws give a part of each variance, so a deviation is off by about 2%.
            let exact_sd = exact.moments.variances[i].sqrt();
            assert!((sd / exact_sd - 1.0).abs() < 0.1, "{i}: {sd} against {exact_sd}");
        }
        for factor in [0.95, 1.05] {
            assert!(given_noise(&class, factor * fit.noise_variance()).ln_density < exact.ln_density);
        }
    }
}

#[test]
fn a_large_class_takes_the_gaussian_path_and_agrees_with_nuts() {
    let class = class(1300, 100);
    let auto_fit = fit_by(Method::Auto, &class);
    let nuts_fit = fit_by(Method::Nuts, &class);
    assert_eq!(auto_fit.method(), Method::Gaussian);
    assert_eq!(auto_fit.grades().notes().len(), 1);
    assert!((auto_fit.noise_variance() / nuts_fit.noise_variance() - 1.0).abs() < 0.01);
    for id in class.roster().submissions().skip(100) {
        let solved = auto_fit.grades().get(id).unwrap();
        let sampled = nuts_fit.grades().get(id).unwrap();
        // With 2,000 effective draws or more, a mean is off by 0.02 deviations.
        assert!((solved.grade() - sampled.grade()).abs() < 0.1 * sampled.sd(), "{solved:?} {sampled:?}");
        assert!((solved.sd() / sampled.sd() - 1.0).abs() < 0.15, "{solved:?} {sampled:?}");
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    const STEP: f64 = 1e-5;
    let density = Pg1::default().density(&class(20, 4)).unwrap();
    let mut rng = stream(1, 0);
    let position: Vec<f64> = (0..density.dim()).map(|_| rng.random_range(-1.0..1.0)).collect();
    let mut workspace = density.workspace();
    let mut gradient = vec![0.0; position.len()];
    density.gradient(&mut workspace, &position, &mut gradient);

    for (i, slope) in gradient.into_iter().enumerate() {
        let mut ln_density_at = |shift: f64| {
            let mut shifted = position.clone();
            shifted[i] += shift;
            density.gradient(&mut workspace, &shifted, &mut vec![0.0; position.len()])
        };
        let finite_difference = (ln_density_at(STEP) - ln_density_at(-STEP)) / (2.0 * STEP);
        assert!((finite_difference - slope).abs() < 1e-5);
    }
}
