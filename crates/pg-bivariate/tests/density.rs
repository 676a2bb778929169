//! The density against a plain sum of bivariate normals, with the unknown grades integrated numerically.

use std::collections::HashMap;

use bayes_core::{LogDensity, Model as Density};
use gradus_core::{Class, Scale, stream};
use pg_bivariate::{BivariateSettings, Form};
use rand::Rng;

/// The shape of the LKJ prior. It is not the default of 1, whose density is flat and so would go untested.
const ETA: f64 = 2.0;
// The default settings, written out so that the plain sum shares nothing with the model.
const MEAN_LOCATION: f64 = 5.0;
const MEAN_SD: f64 = 10.0;
const SPREAD_SCALE: f64 = 0.25;
const MIN_SPREAD: f64 = 0.1;
const MAX_CORRELATION: f64 = 0.95;

struct Submission {
    name: &'static str,
    /// Each review's grader and mark.
    reviews: &'static [(&'static str, f64)],
    teacher_mark: Option<f64>,
}

const SUBMISSIONS: [Submission; 6] = [
    Submission { name: "u1", reviews: &[("a", 3.13), ("b", 4.2), ("c", 2.9)], teacher_mark: Some(3.5) },
    Submission { name: "u2", reviews: &[("a", 7.0), ("b", 8.1)], teacher_mark: Some(7.5) },
    Submission { name: "u3", reviews: &[("a", 5.5), ("b", 5.0), ("d", 6.5)], teacher_mark: None },
    Submission { name: "u4", reviews: &[("c", 8.0), ("d", 9.0)], teacher_mark: None },
    Submission { name: "u5", reviews: &[("d", 4.0)], teacher_mark: None },
    Submission { name: "u6", reviews: &[], teacher_mark: Some(6.0) },
];

/// The values that the density reports at one position, by name.
type Values = HashMap<String, f64>;

fn density(form: Form) -> Density {
    let mut class = Class::builder(Scale::TEN);
    for submission in SUBMISSIONS {
        for &(grader, mark) in submission.reviews {
            class.review("", submission.name, grader, mark).unwrap();
        }
        if let Some(mark) = submission.teacher_mark {
            class.teacher_grade("", submission.name, mark).unwrap();
        }
    }
    let mut settings = BivariateSettings::default();
    settings.form = form;
    settings.eta = ETA;
    settings.check().unwrap().density(&class.build().unwrap()).unwrap()
}

fn ln_density_at(density: &Density, position: &[f64]) -> f64 {
    density.gradient(&mut density.workspace(), position, &mut vec![0.0; position.len()])
}

fn gradient_at(density: &Density, position: &[f64]) -> Vec<f64> {
    let mut gradient = vec![0.0; position.len()];
    density.gradient(&mut density.workspace(), position, &mut gradient);
    gradient
}

fn values_at(density: &Density, position: &[f64], seed: u64) -> Values {
    let mut values = vec![0.0; density.names().len()];
    density.report(&mut density.workspace(), position, &mut stream(seed, 0), &mut values);
    density.names().into_iter().zip(values).collect()
}

/// The logarithm of Eq. 15 for one submission, at this mark of the teacher's.
fn ln_likelihood(values: &Values, form: Form, submission: &Submission, teacher_mark: f64) -> f64 {
    let mu = |grader: &str| values[&format!("mu[{grader}]")];
    let sigma = |grader: &str| values[&format!("sigma[{grader}]")];
    let standardise = |grader: &str, mark: f64| (mark - mu(grader)) / sigma(grader);

    let mut marks = submission.reviews.to_vec();
    marks.push(("teacher", teacher_mark));
    let mut total = 0.0;
    for (index, &(first, first_mark)) in marks.iter().enumerate() {
        for &(second, second_mark) in &marks[index + 1..] {
            let x = standardise(first, first_mark);
            let y = standardise(second, second_mark);
            let rho = values[&format!("rho[{first}:{second}]")];
            total -= (sigma(first) * sigma(second) * (1.0 - rho * rho).sqrt()).ln();
            total -= (x * x - 2.0 * rho * x * y + y * y) / (2.0 * (1.0 - rho * rho));
        }
    }

    // The repair takes back all but one count of the teacher's own density.
    let extra_counts = if form == Form::Paper { 0.0 } else { submission.reviews.len() as f64 - 1.0 };
    let teacher_ln_density = -sigma("teacher").ln() - standardise("teacher", teacher_mark).powi(2) / 2.0;
    total - extra_counts * teacher_ln_density
}

/// The teacher's marks that integrals are sums over: from −10 to 20, in steps of 0.01.
fn mark_grid() -> impl Iterator<Item = f64> {
    (-1000..2000).map(|step| f64::from(step) / 100.0)
}

/// The log prior of one reported value, with the log Jacobian of its constraint.
fn ln_prior(name: &str, value: f64, form: Form) -> f64 {
    let is_paper = form == Form::Paper;
    let is_teachers = name.contains("teacher");
    if name.starts_with("mu") {
        -((value - MEAN_LOCATION) / MEAN_SD).powi(2) / 2.0
    } else if name.starts_with("sigma") {
        let floor = if is_paper && is_teachers { 0.0 } else { MIN_SPREAD };
        (value - floor).ln() - (value / SPREAD_SCALE).powi(2).ln_1p()
    } else if name.starts_with("rho") {
        let high = if is_paper { 1.0 } else { MAX_CORRELATION };
        let low = if is_teachers && !is_paper { 0.0 } else { -high };
        (ETA - 1.0) * (1.0 - value * value).ln() + ((value - low) * (high - value)).ln()
    } else {
        0.0
    }
}

fn plain_sum(values: &Values, form: Form) -> f64 {
    // The sampler has the teacher's mean in standard errors, whose Jacobian is proportional to the teacher's σ.
    let mut total = values["sigma[teacher]"].ln();
    for (name, &value) in values {
        total += ln_prior(name, value, form);
    }
    for submission in &SUBMISSIONS {
        let at = |teacher_mark| ln_likelihood(values, form, submission, teacher_mark);
        total += match submission.teacher_mark {
            Some(mark) => at(mark),
            None => mark_grid().map(|mark| at(mark).exp()).sum::<f64>().ln(),
        };
    }
    total
}

fn random_position(density: &Density, seed: u64) -> Vec<f64> {
    let mut rng = stream(seed, 0);
    // The pooled form has no parameters of these names.
    let centre = density.position(&[("mu", &[5.0; 4]), ("sigma", &[2.0; 4])]).unwrap_or(vec![0.5; density.dim()]);
    centre.iter().map(|coordinate| coordinate + rng.random_range(-0.7..0.7)).collect()
}

#[test]
fn the_density_differs_from_the_plain_sum_by_a_constant() {
    for form in [Form::Paper, Form::Repaired] {
        let density = density(form);
        let gaps = [1, 2, 3].map(|seed| {
            let position = random_position(&density, seed);
            ln_density_at(&density, &position) - plain_sum(&values_at(&density, &position, 0), form)
        });
        assert!(gaps.iter().all(|gap| (gap - gaps[0]).abs() < 1e-8), "{form:?}: {gaps:?}");
    }
}

#[test]
fn unknown_grades_are_drawn_from_their_conditional() {
    let submission = SUBMISSIONS.iter().find(|submission| submission.name == "u3").unwrap();
    for form in [Form::Paper, Form::Repaired] {
        let density = density(form);
        let position = random_position(&density, 1);
        let values = values_at(&density, &position, 0);
        let likelihood = |mark: f64| ln_likelihood(&values, form, submission, mark).exp();
        let moment = |power| mark_grid().map(|mark| likelihood(mark) * mark.powi(power)).sum::<f64>();
        let mean = moment(1) / moment(0);
        let sd = (moment(2) / moment(0) - mean * mean).sqrt();

        let draws: ndarray::Array1<f64> = (0..2500).map(|seed| values_at(&density, &position, seed)["s[u3]"]).collect();
        // Four standard errors of 2,500 draws.
        assert!((draws.mean().unwrap() - mean).abs() < 0.08 * sd);
        assert!((draws.std(1.0) / sd - 1.0).abs() < 0.057);
    }
}

#[test]
fn the_gradient_of_each_form_matches_finite_differences() {
    const STEP: f64 = 1e-5;
    for form in [Form::Paper, Form::Repaired, Form::Pooled] {
        let density = density(form);
        let position = random_position(&density, 4);
        for (i, slope) in gradient_at(&density, &position).into_iter().enumerate() {
            let shifted_by = |shift: f64| {
                let mut shifted = position.clone();
                shifted[i] += shift;
                ln_density_at(&density, &shifted)
            };
            let finite_difference = (shifted_by(STEP) - shifted_by(-STEP)) / (2.0 * STEP);
            assert!((finite_difference - slope).abs() < 1e-6 * (1.0 + slope.abs()));
        }
    }
}
