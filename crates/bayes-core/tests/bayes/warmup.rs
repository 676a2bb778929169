//! Warm-up finds the posterior from any start, and the mass matrix that suits it.

use bayes_core::{Builder, ChainState, Error, Launch, MassMatrix, Model, Nuts, Posterior};
use ndarray::Array2;

/// Invented noise, between −1 and 1.
fn wobble(index: usize) -> f64 {
    (index as f64 * 2.4).sin()
}

fn steps_per_draw(posterior: &Posterior) -> f64 {
    let steps = posterior.transitions().iter().flatten().map(|transition| f64::from(transition.steps));
    steps.clone().sum::<f64>() / steps.count() as f64
}

/// Each has predictors far from zero. A start's log-density is then −10⁹ or far worse.
#[test]
fn no_chain_is_stranded_by_a_bad_start() {
    let years: Vec<f64> = (0..60).map(|index| 3950.0 + index as f64).collect();
    let line = |level: f64, noise: f64| {
        let y: Vec<f64> = (0..60).map(|index| level + noise * wobble(index)).collect();
        Model::build(|m| m.normal(&y, m.real("a") + m.real("b") * &years, m.positive("sigma"))).unwrap()
    };
    let counts: Vec<usize> = (0..60).map(|index| 5 + index / 6).collect();
    let log_linear = Model::build(|m| m.poisson_log(&counts, m.real("a") + m.real("b") * &years)).unwrap();
    for model in [line(9.0, 1.5), line(1e6, 1e3), log_linear] {
        for seed in 1..=20 {
            let posterior = Nuts::default().sample(&model, seed).unwrap();
            assert!(posterior.health().is_good(), "seed {seed}: {:?}", posterior.problems());
            assert!(steps_per_draw(&posterior) < 16.0, "a diagonal mass matrix takes hundreds");
        }
    }
}

/// Standard normals, but for their sum, whose deviation is 1/100 of what it would be.
fn with_one_narrow_direction(m: &Builder) {
    let x = m.real(("x", 100));
    m.normal(x, 0.0, 1.0);
    m.normal(x.sum(), 0.0, 0.1);
    m.report("sum", x.sum());
}

fn sample(write: fn(&Builder), form: MassMatrix) -> Posterior {
    let mut nuts = Nuts::new(2, 1000, 2000);
    nuts.mass_matrix = form;
    nuts.sample(&Model::build(write).unwrap(), 1).unwrap()
}

#[test]
fn every_form_of_mass_matrix_gives_the_same_posterior() {
    for form in [MassMatrix::Auto, MassMatrix::Diagonal, MassMatrix::LowRank, MassMatrix::Dense] {
        let posterior = sample(with_one_narrow_direction, form);
        for (name, variance) in [("sum", 1.0_f64 / 100.01), ("x[7]", 0.990_001)] {
            let summary = posterior.summary(name).unwrap();
            assert!(summary.mean.abs() < 4.0 * summary.mcse_mean, "{form:?}: {summary:?}");
            assert!((summary.sd - variance.sqrt()).abs() < 4.0 * summary.mcse_sd, "{form:?}: {summary:?}");
        }
        let rank = posterior.states()[0].rank();
        match form {
            MassMatrix::Diagonal => assert!(rank == 0 && steps_per_draw(&posterior) > 50.0),
            MassMatrix::Dense => assert_eq!(rank, 100),
            _ => assert!((1..=8).contains(&rank) && steps_per_draw(&posterior) < 16.0, "{form:?}: {rank}"),
        }
    }
}

#[test]
fn warm_up_takes_as_many_directions_as_the_posterior_has() {
    let independent = sample(|m| m.student_t(m.real(("x", 200)), 6.0, 0.0, 1.0), MassMatrix::Auto);
    assert!(independent.states().iter().all(|state| state.rank() == 0));

    // Each of 50 values is seen only in the sum of those up to it.
    let chained = |m: &Builder| {
        let sums = Array2::from_shape_fn((50, 50), |(row, column)| f64::from(column <= row));
        m.normal(m.real(("x", 50)).premultiply(sums.view()), 0.0, 1.0);
    };
    let posterior = sample(chained, MassMatrix::Auto);
    assert!(posterior.states().iter().all(|state| state.rank() > 25));
    assert!(3.0 * steps_per_draw(&posterior) < steps_per_draw(&sample(chained, MassMatrix::Diagonal)));
}

#[test]
fn a_saved_state_keeps_its_directions_and_a_damaged_one_is_refused() {
    let model = Model::build(with_one_narrow_direction).unwrap();
    let saved = serde_json::to_value(Nuts::default().sample(&model, 1).unwrap().states()).unwrap();
    let resume = |saved: serde_json::Value| {
        let states: Vec<ChainState> = serde_json::from_value(saved).unwrap();
        Nuts::new(4, 0, 500).sample(&model, Launch::new(2).resume(&states))
    };
    assert!(steps_per_draw(&resume(saved.clone()).unwrap()) < 16.0);
    let mut damaged = saved;
    damaged[0]["directions"][0]["vector"][0] = 5.0.into();
    assert!(matches!(resume(damaged), Err(Error::Start(_))));
}
