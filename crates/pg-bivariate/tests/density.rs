//! The density against a plain sum of bivariate normals, with the unknown grades integrated numerically.

use std::collections::HashMap;

use bayes_core::LogDensity;
use gradus_core::{Class, Scale, stream};
use pg_bivariate::{BivariateSettings, Form};
use rand::Rng;

type Submission = (&'static str, &'static [(&'static str, f64)], Option<f64>);

const REVIEWS: [Submission; 6] = [
    ("u1", &[("a", 3.13), ("b", 4.2), ("c", 2.9)], Some(3.5)),
    ("u2", &[("a", 7.0), ("b", 8.1)], Some(7.5)),
    ("u3", &[("a", 5.5), ("b", 5.0), ("d", 6.5)], None),
    ("u4", &[("c", 8.0), ("d", 9.0)], None),
    ("u5", &[("d", 4.0)], None),
    ("u6", &[], Some(6.0)),
];

fn density(form: Form) -> bayes_core::Model {
    let mut class = Class::builder(Scale::TEN);
    for (submission, reviews, teacher) in REVIEWS {
        reviews.iter().for_each(|(grader, grade)| class.review("", submission, grader, *grade).unwrap());
        teacher.into_iter().for_each(|grade| class.teacher_grade("", submission, grade).unwrap());
    }
    let mut settings = BivariateSettings::default();
    (settings.form, settings.eta) = (form, 2.0);
    settings.check().unwrap().density(&class.build().unwrap()).unwrap()
}

fn evaluate(density: &bayes_core::Model, x: &[f64]) -> (f64, Vec<f64>) {
    let mut gradient = vec![0.0; x.len()];
    (density.gradient(&mut density.workspace(), x, &mut gradient), gradient)
}

fn values(density: &bayes_core::Model, x: &[f64], seed: u64) -> HashMap<String, f64> {
    let mut values = vec![0.0; density.names().len()];
    density.report(&mut density.workspace(), x, &mut stream(seed, 0), &mut values);
    density.names().into_iter().zip(values).collect()
}

/// Eq. 15 for one submission, when the teacher's mark is s.
fn submission(v: &HashMap<String, f64>, form: Form, reviews: &[(&str, f64)], s: f64) -> f64 {
    let marks: Vec<(&str, f64)> = reviews.iter().copied().chain([("teacher", s)]).collect();
    let sigma = |who: &str| v[&format!("sigma[{who}]")];
    let standard = |(who, mark): (&str, f64)| (mark - v[&format!("mu[{who}]")]) / sigma(who);
    let mut total = 0.0;
    for (i, &first) in marks.iter().enumerate() {
        for &second in &marks[i + 1..] {
            let (a, b, r) = (standard(first), standard(second), v[&format!("rho[{}:{}]", first.0, second.0)]);
            total -= (sigma(first.0) * sigma(second.0) * (1.0 - r * r).sqrt()).ln();
            total -= (a * a - 2.0 * r * a * b + b * b) / (2.0 * (1.0 - r * r));
        }
    }
    let surplus = if form == Form::Paper { 0.0 } else { reviews.len() as f64 - 1.0 };
    total + surplus * (sigma("teacher").ln() + standard(("teacher", s)).powi(2) / 2.0)
}

fn grid() -> impl Iterator<Item = f64> {
    (-1000..2000).map(|i| f64::from(i) / 100.0)
}

/// With the Jacobians, which follow from the constrained values.
fn naive(v: &HashMap<String, f64>, form: Form) -> f64 {
    let mut total = v["sigma[teacher]"].ln();
    for (name, &x) in v {
        let (paper, teacher) = (form == Form::Paper, name.contains("teacher"));
        let (low, high) = if paper { (-1.0, 1.0) } else { (if teacher { 0.0 } else { -0.95 }, 0.95) };
        total += match &name[..2] {
            "mu" => -(x - 5.0).powi(2) / 200.0,
            "si" => (x - if paper && teacher { 0.0 } else { 0.1 }).ln() - (x / 0.25).powi(2).ln_1p(),
            "rh" => (1.0 - x * x).ln() + ((x - low) * (high - x)).ln(),
            _ => 0.0,
        };
    }
    for (_, reviews, teacher) in REVIEWS {
        let at = |s| submission(v, form, reviews, s);
        total += teacher.map_or_else(|| grid().map(|s| at(s).exp()).sum::<f64>().ln(), at);
    }
    total
}

fn random_position(density: &bayes_core::Model, seed: u64) -> Vec<f64> {
    let mut rng = stream(seed, 0);
    let centre = density.position(&[("mu", &[5.0; 4]), ("sigma", &[2.0; 4])]).unwrap_or(vec![0.5; density.dim()]);
    centre.iter().map(|x| x + rng.random_range(-0.7..0.7)).collect()
}

#[test]
fn the_density_differs_from_the_plain_sum_by_a_constant() {
    for form in [Form::Paper, Form::Repaired] {
        let density = density(form);
        let gaps = [1, 2, 3].map(|seed| {
            let x = random_position(&density, seed);
            evaluate(&density, &x).0 - naive(&values(&density, &x, 0), form)
        });
        assert!(gaps.iter().all(|gap| (gap - gaps[0]).abs() < 1e-8), "{form:?}: {gaps:?}");
    }
}

#[test]
fn unknown_grades_are_drawn_from_their_conditional() {
    for form in [Form::Paper, Form::Repaired] {
        let density = density(form);
        let x = random_position(&density, 1);
        let v = values(&density, &x, 0);
        let moment = |power| grid().map(|s| submission(&v, form, REVIEWS[2].1, s).exp() * s.powi(power)).sum::<f64>();
        let mean = moment(1) / moment(0);
        let sd = (moment(2) / moment(0) - mean * mean).sqrt();
        let draws: ndarray::Array1<f64> = (0..2500).map(|seed| values(&density, &x, seed)["s[u3]"]).collect();
        // Four standard errors of 2,500 draws.
        assert!((draws.mean().unwrap() - mean).abs() < 0.08 * sd && (draws.std(1.0) / sd - 1.0).abs() < 0.057);
    }
}

#[test]
fn the_gradient_of_each_form_matches_finite_differences() {
    for form in [Form::Paper, Form::Repaired, Form::Pooled] {
        let density = density(form);
        let x = random_position(&density, 4);
        for (i, slope) in evaluate(&density, &x).1.into_iter().enumerate() {
            let at = |shift: f64| evaluate(&density, &[&x[..i], &[x[i] + shift], &x[i + 1..]].concat()).0;
            assert!(((at(1e-5) - at(-1e-5)) / 2e-5 - slope).abs() < 1e-6 * (1.0 + slope.abs()));
        }
    }
}
