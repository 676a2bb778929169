//! Each family in a model against finite differences, and against its twin in `distributions`.
//!
//! The twins work one number at a time, and are themselves tested against statrs.

use bayes_core::distributions::*;
use bayes_core::{Builder, Dist, LogDensity, Model, Name, Rows, Var};

use super::support::{check_gradient, log_density, reported, rng, uniforms};

const INFINITY: f64 = f64::INFINITY;

/// One family, with a real parameter a and a positive parameter b.
struct Family {
    in_model: for<'g> fn(&'g Builder, Var<'g>, Var<'g>) -> Dist<'g>,
    twin: fn(f64, f64) -> Box<dyn Univariate>,
}

macro_rules! family {
    (|$m:pat_param, $a:pat_param, $b:pat_param| $in_model:expr, $twin:expr) => {
        Family { in_model: |$m, $a, $b| $in_model, twin: |$a, $b| Box::new($twin.unwrap()) }
    };
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn continuous() -> Vec<Family> {
    vec![
        family!(|m, a, b| Dist::normal(m, a, b), Normal::new(a, b)),
        family!(|m, a, b| Dist::log_normal(m, a, b), LogNormal::new(a, b)),
        family!(|m, a, b| Dist::student_t(m, b + 1.0, a, b), StudentT::new(b + 1.0, a, b)),
        family!(|m, a, b| Dist::cauchy(m, a, b), Cauchy::new(a, b)),
        family!(|m, _, b| Dist::exponential(m, b), Exponential::new(b)),
        family!(|m, a, b| Dist::gamma(m, a.exp(), b), Gamma::new(a.exp(), b)),
        family!(|m, a, b| Dist::inverse_gamma(m, a.exp(), b), InverseGamma::new(a.exp(), b)),
        family!(|m, a, b| Dist::beta(m, a.exp(), b), Beta::new(a.exp(), b)),
        family!(
            |m, a, b| {
                let weights = Rows::from_columns(a.logistic(), &[1.0 - a.logistic()]);
                Dist::mixture(weights, [Dist::normal(m, a, b), Dist::cauchy(m, 2.0, b)])
            },
            Mixture::<Box<dyn Univariate>>::new(
                &[logistic(a), logistic(-a)],
                vec![Box::new(Normal::new(a, b).unwrap()), Box::new(Cauchy::new(2.0, b).unwrap())]
            )
        ),
    ]
}

fn counts() -> Vec<Family> {
    use statrs::distribution::ContinuousCDF;
    vec![
        family!(|m, a, _| Dist::bernoulli(m, a.logistic()), Binomial::new(1, logistic(a))),
        family!(|m, a, _| Dist::bernoulli_logit(m, a), Binomial::new(1, logistic(a))),
        family!(
            |m, a, _| Dist::bernoulli_probit(m, a),
            Binomial::new(1, statrs::distribution::Normal::standard().cdf(a))
        ),
        family!(|m, a, _| Dist::binomial(m, &[7], a.logistic()), Binomial::new(7, logistic(a))),
        family!(|m, a, _| Dist::binomial_logit(m, &[7], a), Binomial::new(7, logistic(a))),
        family!(|m, _, b| Dist::poisson(m, b), Poisson::new(b)),
        family!(|m, a, _| Dist::poisson_log(m, a), Poisson::new(a.exp())),
        family!(|m, a, b| Dist::negative_binomial(m, a.exp(), b), NegativeBinomial::new(a.exp(), b)),
        family!(|m, a, b| Dist::negative_binomial_log(m, a, b), NegativeBinomial::new(a.exp(), b)),
        // Zero-inflated.
        family!(
            |m, _, b| Dist::mixture(m.constant(&[0.3, 0.7]), [Dist::poisson(m, 0.0), Dist::poisson(m, b)]),
            Mixture::new(&[0.3, 0.7], vec![Poisson::new(0.0).unwrap(), Poisson::new(b).unwrap()])
        ),
    ]
}

fn categories() -> Vec<Family> {
    vec![
        family!(
            |m, a, _| Dist::categorical(m, Rows::from_columns(a.logistic(), &[m.constant(&[0.0]), (-a).logistic()])),
            Categorical::new(&[logistic(a), 0.0, logistic(-a)])
        ),
        family!(
            |m, a, b| Dist::categorical_logit(m, Rows::from_columns(m.constant(&[0.0]), &[a, b])),
            Categorical::from_logits(&[0.0, a, b])
        ),
        family!(
            |m, a, _| Dist::ordered_logit(m, a, &[-1.0, 0.2, 0.5]),
            Categorical::ordered_logit(a, &[-1.0, 0.2, 0.5])
        ),
    ]
}

#[track_caller]
fn assert_close(got: f64, want: f64) {
    assert!(got == want || (got - want).abs() < 1e-9 * (1.0 + want.abs()), "{got} against {want}");
}

/// Checks the sum, each element and the gradient, for data that the twin has drawn. `range` truncates both.
fn check(family: &Family, len: usize, is_shared: bool, range: Option<[f64; 2]>) {
    let parameter_len = if is_shared { 1 } else { len };
    let position = uniforms(2 * parameter_len, 7);
    let twin = |index: usize| {
        let index = index % parameter_len;
        let whole = (family.twin)(position[index], position[parameter_len + index].exp());
        range.iter().fold(whole, |whole, &[low, high]| Box::new(Truncated::new(whole, low, high).unwrap()))
    };
    let mut rng = rng(3);
    let data: Vec<f64> = (0..len).map(|index| twin(index).draw(&mut rng)).collect();
    let write = |m: &Builder| {
        let a = m.real(Name::unreported(("a", parameter_len)));
        let b = m.positive(Name::unreported(("b", parameter_len)));
        let whole = (family.in_model)(m, a, b);
        let dist = range.iter().fold(whole, |whole, &[low, high]| whole.truncated(low, high));
        m.add_density(&data, &dist);
        m.add(dist.ln_pdf(&data) * 0.5);
        m.report("each", dist.ln_pdf(&data));
    };
    check_gradient(7, write);

    let model = Model::build(write).unwrap();
    let want: Vec<f64> = (0..len).map(|index| twin(index).ln_pdf(data[index])).collect();
    for (got, want) in reported(&model, &position).into_iter().zip(&want) {
        assert_close(got, *want);
    }
    let jacobian: f64 = position[parameter_len..].iter().sum();
    assert_close(log_density(&model, &position), 1.5 * want.iter().sum::<f64>() + jacobian);
}

#[test]
fn every_family_has_the_density_of_its_twin_and_the_gradient_of_that() {
    for family in [continuous(), counts(), categories()].iter().flatten() {
        // The longest is summed in tiles.
        for (len, is_shared) in [(1, true), (11, true), (11, false), (139, true), (139, false)] {
            check(family, len, is_shared, None);
        }
    }
}

#[test]
fn so_has_every_truncated_one() {
    let ranges = [[0.2, 0.9], [0.3, INFINITY], [-INFINITY, 0.6], [0.0, 0.6]];
    let count_ranges = [[1.0, 3.0], [1.0, INFINITY], [-INFINITY, 2.0], [0.0, 2.5]];
    for (families, ranges) in [(continuous(), ranges), (counts(), count_ranges)] {
        for (family, range) in families.iter().flat_map(|family| ranges.map(|range| (family, range))) {
            check(family, 11, true, Some(range));
            check(family, 11, false, Some(range));
        }
    }
}

#[test]
fn tails_have_the_values_of_the_twins_and_a_gradient_in_the_bound() {
    for family in continuous() {
        let write = |m: &Builder| {
            let dist = (family.in_model)(m, m.real(Name::unreported("a")), m.positive(Name::unreported("b")));
            let x = m.interval("x", 0.0, 1.0);
            m.add(dist.ln_cdf(x) + dist.ln_ccdf(x) * 2.0);
            m.add_density(0.5 * x + 0.25, &dist.truncated(0.25 * x, 0.75 + 0.25 * x));
            m.report("tails", m.concat(&[dist.ln_cdf(x), dist.ln_ccdf(x)]));
        };
        check_gradient(2, write);
        let values = reported(&Model::build(write).unwrap(), &[0.4, 0.0, -1.0]);
        let twin = (family.twin)(0.4, 1.0);
        assert_close(values[1], twin.ln_cdf(values[0]));
        assert_close(values[2], twin.ln_ccdf(values[0]));
    }
}

#[test]
fn cut_points_and_shared_rows_have_gradients() {
    let points: Vec<usize> = (0..150).map(|index| index * index % 5).collect();
    let groups: Vec<usize> = (0..150).map(|index| index % 3).collect();
    check_gradient(4, |m| {
        m.ordered_logit(&points, m.real(("location", 150)), m.ordered(("cut", 4)));
        m.categorical(&points, m.simplex(("shares", 3, 5)).rows(5).gather(&groups));
        m.categorical_logit(&points, m.real(("logits", 3, 5)).rows(5).gather(&groups));
    });
}

/// Far out, each log-density is a straight line or a parabola, whose value and slope are known.
#[test]
fn far_out_every_link_keeps_its_value_and_its_slope() {
    let check = |write: for<'g> fn(&'g Builder, Var<'g>), x: f64, value: f64, slope: f64| {
        let model = Model::build(|m| write(m, m.real("x"))).unwrap();
        let mut gradient = [0.0];
        let got = model.gradient(&mut model.workspace(), &[x], &mut gradient);
        assert!((got / value - 1.0).abs() < 1e-6, "{got} against {value}");
        assert!((gradient[0] / slope - 1.0).abs() < 1e-6, "{gradient:?} against {slope}");
    };
    let tiny = (-60_f64).exp();
    check(|m, x| m.bernoulli_logit(&[false], x), 5000.0, -5000.0, -1.0);
    check(|m, x| m.bernoulli_logit(&[true], x), 60.0, -tiny, tiny);
    check(|m, x| m.bernoulli_probit(&[true], x), -1e5, -5e9, 1e5);
    check(|m, x| m.binomial_logit(&[3], &[3], x), -5000.0, -15_000.0, 3.0);
    check(|m, x| m.poisson_log(&[1], x), -5000.0, -5000.0, 1.0);
    check(|m, x| m.negative_binomial_log(&[0], x, 2.0), 5000.0, -2.0 * (5000.0 - 2_f64.ln()), -2.0);
    check(|m, x| m.ordered_logit(&[1], x, &[0.0, 1.0]), 5000.0, -4999.0 + (-(-1_f64).exp()).ln_1p(), -1.0);
    check(|m, x| m.categorical_logit(&[0], m.concat(&[m.constant(&[0.0]), x])), 5000.0, -5000.0, -1.0);
    // A normal that is cut 100 deviations above its mean is nearly an exponential with that rate.
    check(
        |m, x| m.add_density(0.0, &Dist::normal(m, x, 1.0).truncated(0.0, 1.0)),
        -100.0,
        4.605_270_16,
        -0.009_998_001,
    );
    fn two_normals<'g>(m: &'g Builder, x: Var<'g>) {
        let components = [Dist::normal(m, 0.0, 1.0), Dist::normal(m, 0.0, 2.0)];
        m.add_density(x, &Dist::mixture(m.constant(&[0.5, 0.5]), components));
    }
    check(two_normals, 1e5, -1.25e9, -25_000.0);
}

#[test]
fn a_rate_or_a_probability_of_zero_is_no_fault_where_nothing_was_seen() {
    check_gradient(5, |m| {
        let rate = m.positive("rate");
        m.poisson(&[0, 3], rate * &[0.0, 2.0]);
        m.bernoulli(&[false, true], rate.logistic() * &[0.0, 1.0]);
    });
}
