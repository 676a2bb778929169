//! A malformed model is an error, and no panic.

use bayes_core::{Builder, Dist, Error, LogDensity, Matrix, Model, Nuts, Rows, Var};

#[test]
fn mistakes_are_errors() {
    let mistakes: [fn(&Builder); 25] = [
        |_| {},
        |m| m.add(m.real(("x", 3)) + m.real(("y", 2))),
        |m| m.add(m.real(("x", 3)).gather(&[3])),
        |m| m.add(m.real(("x", 3)).sum_by(&[0, 1, 2], 2)),
        |m| m.add(m.real(("x", 3)).slice(1..usize::MAX)),
        |m| m.add(m.real(("x", usize::MAX))),
        |m| m.add(m.real("x") + m.real("x")),
        |m| m.add(m.real("x") * m.noise(1)),
        |m| m.add(m.interval("x", &[0.0, 1.0], 2.0)),
        |m| m.add(Matrix::from_rows(m.real(("x", 3))).cholesky().diagonal()),
        |m| m.lkj_cholesky(m.correlation_cholesky("L", 2), f64::NAN),
        |m| m.add(m.simplex(("x", 0))),
        |m| m.add(m.simplex(("x", usize::MAX, 3))),
        |m| m.add(m.sum_to_zero(("x", 4, 0))),
        |m| m.add(m.real(("x", 3)).rows(2).entries()),
        |m| m.add(m.real(("x", 4)).rows(2).gather(&[2]).column(2)),
        |m| m.categorical(&[0, 1, 0], m.simplex(("x", 2, 2)).rows(2)),
        |m| m.categorical(&[0], m.simplex(("x", 2)).rows(2).gather(&[]).gather(&[0])),
        |m| m.dirichlet(m.simplex(("x", 3, 2)), m.positive(("shapes", 4)).rows(2)),
        |m| m.binomial_logit(&[1, 2], &[3, 3, 3], m.real("x")),
        |m| m.add_density(m.real("x"), &Dist::poisson(m, 1.0)),
        |m| m.add_density(1.0, &Dist::mixture(m.simplex(("x", 3)), [Dist::poisson(m, 1.0)])),
        |m| m.add_density(1.0, &Dist::mixture(m.simplex(("x", 2)), [Dist::poisson(m, 1.0), Dist::exponential(m, 1.0)])),
        |m| m.add_density(1.0, &Dist::poisson(m, 1.0).truncated(m.real("x"), 3.0)),
        |m| m.add_density(1.0, &Dist::categorical(m, m.simplex(("x", 3))).truncated(1.0, 2.0)),
    ];
    for mistake in mistakes {
        assert!(matches!(Model::build(mistake), Err(Error::Model(_))));
    }
}

/// A model, and a part of the message that it must give.
type Case = (fn(&Builder), &'static str);

#[test]
fn bad_data_and_constants_are_named_with_their_term_and_index() {
    let cases: [Case; 13] = [
        (|m| m.normal(&[1.0, f64::NAN], m.real("mu"), 1.0), "term 1 (`normal`): the value is NaN at index 1"),
        (|m| m.normal(m.real("mu"), 0.0, -2.0), "term 1 (`normal` of `mu`): the sd is -2, but must be positive"),
        (|m| _ = m.interval("x", 1.0, 0.0), "parameter `x`: the upper less the lower bound is -1"),
        (|m| _ = m.above(("x", 2), &[0.0, f64::NAN]), "parameter `x`: the lower bound is NaN at index 1"),
        (
            |m| {
                let slope = m.real("slope");
                m.normal(slope, 0.0, 1.0);
                m.poisson_log(&[1, 2, 3], slope * &[0.1, 0.2, f64::NAN]);
            },
            "term 2 (`poisson_log`): the logarithm of the rate is NaN at index 2",
        ),
        (
            |m| m.normal(0.0, m.real("b").premultiply(ndarray::array![[1.0], [f64::INFINITY]].view()), 1.0),
            "the mean is NaN at index 1",
        ),
        (|m| m.poisson(&[1.0, 2.5], m.positive("rate")), "the value is 2.5 at index 1, but must be a whole number"),
        (
            |m| m.bernoulli_logit(&[0, 2], m.real("x")),
            "the value is 2 at index 1, but must be a whole number from 0 to 1",
        ),
        (|m| m.binomial_logit(&[1, 5], &[3, 3], m.real("x")), "trials less that of successes is -2 at index 1"),
        (|m| m.categorical(&[1, 3], m.simplex(("p", 3))), "the value is 3 at index 1"),
        (|m| m.ordered_logit(&[1], m.real("x"), &[0.0, 2.0, 1.0]), "from a cut to the next is -1 at index 1"),
        (
            |m| m.add_density(&[1.0, -1.0], &Dist::normal(m, m.real("mu"), 1.0).truncated(0.0, 5.0)),
            "term 1 (`normal`): the value at index 1 is impossible",
        ),
        (|m| m.report("x", m.real("x") * 2.0), "two reported values are called `x`"),
    ];
    for (write, expected) in cases {
        let error = Model::build(write).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_missing_value_that_is_left_out_does_no_harm() {
    let model = Model::build(|m| m.normal(m.constant(&[1.0, f64::NAN, 2.0]).gather(&[0, 2]), m.real("mu"), 1.0));
    assert!(Nuts::new(1, 20, 20).sample(&model.unwrap(), 1).is_ok());
}

#[test]
fn a_start_that_fails_names_the_term_and_the_index() {
    let cases: [Case; 3] = [
        (|m| m.normal(&[1.0, 2.0], 0.0, m.positive("s") * &[1.0, -1.0]), "term 1 (`normal`): the sd is -"),
        (|m| m.add((m.positive("s") * &[1.0, -1.0]).ln()), "term 1 (`add`): the summand is NaN at index 1"),
        (|m| m.add((m.real(("x", 2)) * &[0.0, 0.0]).sqrt()), "the gradient is not finite in `x[1]`"),
    ];
    for (write, expected) in cases {
        let model = Model::build(write).unwrap();
        let by_sampler = Nuts::default().sample(&model, 1).unwrap_err().to_string();
        let by_optimiser = model.mode(&vec![0.0; model.dim()]).unwrap_err().to_string();
        assert!(by_sampler.contains(expected) && by_optimiser.contains(expected), "{by_sampler}\n{by_optimiser}");
    }
}

#[test]
fn nothing_of_another_model_is_accepted() {
    let uses: [for<'g> fn(&'g Builder, Var<'g>, Var<'g>, &'g Builder); 12] = [
        |m, own, foreign, _| m.normal(own, foreign, 1.0),
        |m, own, foreign, _| m.add(own + foreign),
        |m, own, foreign, _| m.add(foreign + own),
        |m, _, foreign, _| m.report("y", foreign),
        |m, own, foreign, _| m.add(m.concat(&[own, foreign])),
        |m, own, foreign, _| m.add(Matrix::from_rows(own).solve_lower(foreign)),
        |m, own, foreign, _| m.multi_normal_cholesky(own, 0.0, Matrix::from_rows(foreign)),
        |m, _, foreign, _| m.lkj_cholesky_2x2(foreign, 2.0),
        |m, _, foreign, _| m.categorical_logit(&[0], foreign),
        |m, own, foreign, _| m.add(Rows::from_columns(own, &[foreign]).entries()),
        |m, own, _, other| m.add_density(own, &Dist::normal(other, 0.0, 1.0)),
        |m, own, _, other| m.add_density(own, &Dist::mixture(m.constant(&[1.0]), [Dist::exponential(other, 1.0)])),
    ];
    for use_foreign in uses {
        let _ = Model::build(|outer| {
            outer.real(("padding", 100));
            let foreign = outer.real("foreign");
            let inner = Model::build(|m| use_foreign(m, m.real("own"), foreign, outer));
            assert!(inner.unwrap_err().to_string().contains("another model"));
        });
    }

    let [first, second] = [1.0, 2.0].map(|mean| Model::build(|m| m.normal(m.real("x"), mean, 3.0)).unwrap());
    assert!(first.gradient(&mut second.workspace(), &[0.0], &mut [0.0]).is_nan());
}
