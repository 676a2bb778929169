//! The mode and the Laplace approximation against closed forms.

use bayes_core::{Error, Model};
use ndarray::Axis;

#[test]
fn the_mode_leaves_out_jacobians_and_equals_the_closed_form() {
    let data: Vec<f64> = (0..200).map(|i| 1000.0 + f64::from(i % 7)).collect();
    let model = Model::build(|m| {
        m.normal(&data, m.real("mu"), m.positive("sigma"));
        m.gamma(m.positive("g"), 3.0, 4.0);
    })
    .unwrap();
    let mode = model.mode(&[0.0; 3]).unwrap();
    let mean = data.iter().sum::<f64>() / 200.0;
    let sd = (data.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 200.0).sqrt();
    assert!(mode.converged, "{mode:?}");
    assert!(mode.values.iter().zip([mean, sd, 0.5]).all(|(got, want)| (got - want).abs() < 1e-5), "{mode:?}");

    let slope = Model::build(|m| m.add(m.real("x"))).unwrap();
    assert!(!slope.mode(&[0.0]).is_ok_and(|mode| mode.converged));
}

#[test]
fn a_start_at_a_minimum_or_a_saddle_climbs_to_a_peak() {
    let model = Model::build(|m| {
        m.add(-(m.real("x").square() - 4.0).square());
        m.normal(m.real(("y", 20)), 0.0, 1.0);
    })
    .unwrap();
    let mode = model.mode(&[0.0; 21]).unwrap();
    assert!(mode.converged && (mode.values[0].abs() - 2.0).abs() < 1e-5, "{mode:?}");

    let bowl = Model::build(|m| m.add(m.real("x").square())).unwrap();
    assert!(!bowl.mode(&[0.0]).is_ok_and(|mode| mode.converged));
}

#[test]
fn laplace_is_exact_for_a_normal_posterior() {
    // y = a + b + noise, with standard normal a and noise, and b of deviation 1000.
    let model = Model::build(|m| {
        let (a, b) = (m.real("a"), m.real("b"));
        m.normal(a, 0.0, 1.0);
        m.normal(b, 0.0, 1000.0);
        m.normal(50.0, a + b, 1.0);
    })
    .unwrap();
    let laplace = model.laplace(&[0.0; 2], 4000, 1).unwrap();
    let variance: f64 = 1e6 + 2.0;
    let ln_evidence = -0.5 * (2500.0 / variance + (std::f64::consts::TAU * variance).ln());
    assert!((laplace.ln_evidence - ln_evidence).abs() < 1e-6);
    assert!((laplace.position[1] - 50e6 / variance).abs() < 1e-4);
    assert!((laplace.covariance[(0, 1)] + 1e6 / variance).abs() < 1e-6);
    assert!((laplace.draws.var_axis(Axis(0), 1.0)[1] - 2.0).abs() < 0.2);
    assert!(laplace.pareto_k < 0.5, "{}", laplace.pareto_k);
}

#[test]
fn laplace_says_when_it_is_poor_or_has_no_peak() {
    let heavy_tails = Model::build(|m| m.cauchy(m.real(("x", 5)), 0.0, 1.0)).unwrap();
    assert!(heavy_tails.laplace(&[0.5; 5], 4000, 1).unwrap().pareto_k > 0.7);
    let ridge = Model::build(|m| m.normal(m.real(("x", 2)).sum(), 0.0, 1.0)).unwrap();
    assert!(matches!(ridge.laplace(&[0.5; 2], 10, 1), Err(Error::Optimiser(_))));
}
