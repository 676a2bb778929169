//! The pointwise log-likelihood, leave-one-out and predictive draws, against closed forms.

use bayes_core::distributions::{Dirichlet, MultiNormal, Normal};
use bayes_core::loo::{Loo, compare};
use bayes_core::{Builder, Dist, Error, Matrix, Model, Nuts};
use ndarray::{Array3, Axis, array, s};

/// Invented data with a deviation near 1.
fn data(len: usize) -> Vec<f64> {
    (0..len).map(|index| 3.0 + 1.4 * (index as f64 * 2.4).sin()).collect()
}

/// The mean has a flat prior, so given the other n − 1 values, one is normal about their mean.
fn unknown_mean(y: &[f64], sd: f64) -> Model {
    Model::build(|m| m.normal(y, m.real("mu"), sd)).unwrap()
}

fn loo(model: &Model) -> Loo {
    model.loo(&Nuts::default().sample(model, 1).unwrap()).unwrap()
}

#[test]
fn leave_one_out_equals_refitting_without_each_observation() {
    let y = data(20);
    let loo = loo(&unknown_mean(&y, 1.0));
    for (value, got) in y.iter().zip(&loo.pointwise) {
        let others_mean = (y.iter().sum::<f64>() - value) / 19.0;
        let want = Normal::new(others_mean, (20.0_f64 / 19.0).sqrt()).unwrap().ln_pdf(*value);
        assert!((got - want).abs() < 0.03, "{got} against {want}");
    }
    assert!((loo.effective_parameters - 1.0).abs() < 0.15 && loo.unreliable().is_empty(), "{loo:?}");
}

#[test]
fn pareto_k_is_the_shape_of_the_weights_and_flags_an_outlier() {
    // The weights 1/likelihood are the quantiles of a Pareto distribution of each shape.
    let shapes = [0.2, 0.5, 0.9];
    let ln_likelihood =
        Array3::from_shape_fn((1, 20_000, 3), |(_, draw, k)| shapes[k] * ((draw as f64 + 0.5) / 2e4).ln());
    let fitted = Loo::of(ln_likelihood.view()).unwrap();
    assert!(fitted.pareto_k.iter().zip(shapes).all(|(got, want)| (got - want).abs() < 0.02), "{:?}", fitted.pareto_k);

    let mut y = data(6);
    y[4] = 30.0;
    let model = Model::build(|m| m.normal(&y, m.real("mu"), m.positive("sigma"))).unwrap();
    assert_eq!(loo(&model).unreliable(), [4]);

    assert!(Loo::of(Array3::zeros((1, 0, 3)).view()).is_err());
    assert!(Loo::of(Array3::from_elem((1, 50, 3), f64::NAN).view()).is_err());
    assert_eq!(Loo::of(ln_likelihood.slice(s![.., ..10, ..])).unwrap().unreliable(), [0, 1, 2]);
}

#[test]
fn the_true_noise_wins_a_comparison() {
    let y = data(200);
    let (right, wide) = (loo(&unknown_mean(&y, 1.0)), loo(&unknown_mean(&y, 3.0)));
    let ranking = compare(&[("wide", &wide), ("right", &right)]).unwrap();
    assert_eq!((ranking[0].name.as_str(), ranking[0].difference), ("right", 0.0));
    // Each observation loses ln 3, and gains 4/9 of its squared deviation, whose mean is 0.98.
    assert!((ranking[1].difference - 200.0 * (3_f64.ln() - 0.98 * 4.0 / 9.0)).abs() < 2.0, "{ranking:?}");
    assert!(ranking[1].difference > 10.0 * ranking[1].difference_error && ranking[0].weight > 0.99);
    assert!(compare(&[("all", &right), ("fewer", &loo(&unknown_mean(&y[..9], 1.0)))]).is_err());
}

#[test]
fn observations_are_the_data_in_their_order_and_no_prior() {
    let model = Model::build(|m| {
        let x = m.real("x");
        m.normal(x, 0.5, 0.1);
        m.normal(&[1.0, 2.0], x, 2.0);
        m.add_observations(x * &[3.0]);
        m.multi_normal_cholesky(&[1.0, 2.0, 3.0, 4.0], x, Matrix::from_rows(m.constant(&[2.0, 0.0, 0.6, 0.8])));
        m.dirichlet(&[0.3, 0.7], x.exp() * &[1.0, 2.0]);
    })
    .unwrap();
    let posterior = Nuts::new(2, 100, 10).sample(&model, 1).unwrap();
    let x = posterior.get("x").unwrap()[(1, 7)];
    let normal = Normal::new(x, 2.0).unwrap();
    let pair = MultiNormal::new(array![x, x], array![[2.0, 0.0], [0.6, 0.8]]).unwrap();
    let want = array![
        normal.ln_pdf(1.0),
        normal.ln_pdf(2.0),
        3.0 * x,
        pair.ln_pdf(array![1.0, 2.0].view()),
        pair.ln_pdf(array![3.0, 4.0].view()),
        Dirichlet::new(array![1.0, 2.0] * x.exp()).unwrap().ln_pdf(array![0.3, 0.7].view()),
    ];
    let got = model.log_likelihood(&posterior).unwrap();
    assert!((&got.slice(s![1, 7, ..]) - want).abs().sum() < 1e-10);
    assert!(matches!(model.predict(&posterior, 1), Err(Error::Model(_))));
    assert!(matches!(unknown_mean(&[1.0], 1.0).log_likelihood(&posterior), Err(Error::Model(_))));
}

#[test]
fn predictions_have_the_means_of_their_distributions() {
    fn write(m: &Builder, rate_factor: f64) {
        // The prior pins x at 1.
        let x = m.real("x");
        m.normal(x, 1.0, 1e-4);
        m.poisson(&[1, 2], x * rate_factor * &[1.0, 3.0]);
        m.binomial_logit(&[1], &[10], x - 1.0);
        m.ordered_logit(&[0], x, &[0.0, 2.0]);
        m.categorical_logit(&[0, 1], (x * &[0.0, 0.0, 0.0, 1.0]).rows(2).gather(&[1, 0]));
        m.add_density(5.0, &Dist::exponential(m, x).truncated(4.0, f64::INFINITY));
        let components = [Dist::normal(m, x, 1.0), Dist::normal(m, -3.0, 1.0)];
        m.add_density(0.0, &Dist::mixture(m.constant(&[0.75, 0.25]), components));
        m.multi_normal_cholesky(&[0.0, 0.0], x * &[2.0, 3.0], Matrix::from_rows(m.constant(&[1.0, 0.0, 0.6, 0.8])));
        m.dirichlet(&[0.5, 0.5], x * &[1.0, 3.0]);
    }
    let posterior = Nuts::default().sample(&Model::build(|m| write(m, 1.0)).unwrap(), 1).unwrap();
    // The same parameters, on other data.
    let predicted = Model::build(|m| write(m, 2.0)).unwrap().predict(&posterior, 1).unwrap();
    let want = [2.0, 6.0, 5.0, 1.0, 0.731, 0.5, 5.0, 0.0, 2.0, 3.0, 0.25, 0.75];
    assert_eq!(predicted.dim(), (4, 1000, want.len()));
    for (draws, want) in predicted.axis_iter(Axis(2)).zip(want) {
        let mean = draws.mean().unwrap();
        assert!((mean - want).abs() <= 4.0 * draws.std(1.0) / 4000_f64.sqrt(), "{mean} against {want}");
    }
}
