//! A run that cannot be trusted is said to be so, with the place and the remedy.

use bayes_core::diagnostics::Problem;
use bayes_core::{Model, Name, Nuts};

#[test]
fn an_improper_posterior_is_found_out_though_its_parameters_are_unreported() {
    let model = Model::build(|m| {
        let sum = m.real(Name::unreported("a")) + m.real(Name::unreported("b"));
        m.normal(sum, 0.0, 1.0);
        m.report("sum", sum);
    })
    .unwrap();
    let posterior = Nuts::default().sample(&model, 1).unwrap();
    assert!(posterior.summary("sum").unwrap().rhat < 1.05);
    assert!(posterior.health().max_rhat > 1.2 && !posterior.health().is_good());
    let problems = posterior.problems();
    let names_one = |problem: &Problem| matches!(problem, Problem::Rhat { name, .. } if name == "a" || name == "b");
    assert!(problems.iter().any(names_one), "{problems:?}");
    assert!(Nuts::default().summarise(&model, 1).unwrap().health.max_rhat > 1.2);
}

#[test]
fn divergences_in_a_funnel_are_placed_in_its_neck() {
    let model = Model::build(|m| {
        let scale = m.positive("scale");
        m.normal(m.real("bystander"), 0.0, 1.0);
        m.exponential(scale, 1.0);
        m.normal(m.real(("effect", 10)), 0.0, scale);
    })
    .unwrap();
    let problems = Nuts::new(4, 1000, 4000).sample(&model, 1).unwrap().problems();
    let Problem::Divergences { places, .. } = &problems[0] else { panic!("{problems:?}") };
    assert!(places[0].name == "scale" && places[0].quantile < 0.25, "{places:?}");
    assert!(problems[0].to_string().contains("where `scale` is low") && problems[0].advice().contains("scale"));
    assert!(problems.iter().any(|problem| matches!(problem, Problem::Bfmi { .. })), "{problems:?}");
}

#[test]
fn trajectories_at_the_depth_limit_are_counted_and_e_bfmi_is_that_of_its_definition() {
    let model = Model::build(|m| m.normal(m.real(("x", 300)), 0.0, 1.0)).unwrap();
    let good = Nuts::default().sample(&model, 1).unwrap();
    assert_eq!(good.problems(), []);
    let bfmi = |chain: &Vec<bayes_core::Transition>| {
        let energies = ndarray::Array1::from_iter(chain.iter().map(|transition| transition.energy));
        energies.diff(1, ndarray::Axis(0)).pow2().sum() / (energies.var(0.0) * energies.len() as f64)
    };
    let least = good.transitions().iter().map(bfmi).fold(f64::MAX, f64::min);
    assert!((good.health().min_bfmi - least).abs() < 1e-9);

    let mut shallow = Nuts::default();
    shallow.max_depth = 2;
    let posterior = shallow.sample(&model, 1).unwrap();
    assert!(matches!(posterior.problems()[0], Problem::TreeDepth { count: 4000, max_depth: 2, .. }));
    assert_eq!(shallow.summarise(&model, 1).unwrap().health.at_max_depth, 4000);
}
