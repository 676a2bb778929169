//! Fits two models of overdispersed counts, checks the runs, and compares the models by leave-one-out.
//!
//! `cargo run --release -p bayes-core --example counts`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use bayes_core::{Builder, Error, LogDensity, Model, Name, Nuts, Var, loo};

/// Your data: the faults found on each day, the hours run, and the machine.
const FAULTS: [u32; 18] = [2, 0, 9, 1, 4, 14, 11, 3, 25, 6, 1, 17, 0, 1, 0, 6, 2, 0];
const HOURS: [f64; 18] = [4.0, 2.0, 8.0, 6.0, 8.0, 7.0, 5.0, 4.0, 8.0, 8.0, 3.0, 6.0, 5.0, 8.0, 2.0, 7.0, 8.0, 6.0];
const MACHINE: [usize; 18] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2];

/// The logarithm of each day's expected faults: a level, the machine's effect and the exposure.
fn ln_means(m: &Builder) -> Var<'_> {
    let machines = ["lathe", "press", "drill"].map(str::to_owned).to_vec();
    let level = m.real("level");
    let effects = m.sum_to_zero(Name::from(("effect", machines)));
    m.normal(level, 0.0, 2.0);
    m.normal(effects, 0.0, 1.0);
    level + effects.gather(&MACHINE) + m.constant(&HOURS).ln()
}

fn main() -> Result<(), Error> {
    let poisson = Model::build(|m| m.poisson_log(&FAULTS, ln_means(m)))?;
    let overdispersed = Model::build(|m| {
        let shape = m.positive("shape");
        m.gamma(shape, 2.0, 0.1);
        m.negative_binomial_log(&FAULTS, ln_means(m), shape);
    })?;

    let mut results = Vec::new();
    for (name, model) in [("Poisson", &poisson), ("negative binomial", &overdispersed)] {
        let posterior = Nuts::default().sample(model, 1)?;
        for problem in posterior.problems() {
            println!("{name}: {problem}");
        }
        if let Some(effects) = posterior.variable("effect") {
            println!("{name}: the effects of {:?} are {:.2}", effects.labels[0], effects.mean());
        }
        let laplace = model.laplace(&vec![0.0; model.dim()], 4000, 1)?;
        println!("{name}: a normal approximation has a Pareto k of {:.2}", laplace.pareto_k);
        results.push((name, model.loo(&posterior)?));
    }

    let models: Vec<(&str, &loo::Loo)> = results.iter().map(|(name, loo)| (*name, loo)).collect();
    for loo::Ranked { name, elpd, difference, difference_error, unreliable, .. } in loo::compare(&models)? {
        println!("{name}: elpd {elpd:.1}, {difference:.1} ± {difference_error:.1} behind, {unreliable} unreliable");
    }
    Ok(())
}
