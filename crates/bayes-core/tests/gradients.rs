//! Every operation, constraint and density against plain arithmetic and central finite differences.

use bayes_core::distributions::{Cauchy, Gamma, InverseGamma, Lkj, MultiNormal, Normal, StudentT};
use bayes_core::{Builder, Error, LogDensity, Matrix, Model, Name, Var};
use ndarray::{Array2, array};
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn random(len: usize, seed: u64) -> Vec<f64> {
    let mut rng = rng(seed);
    (0..len).map(|_| rng.random_range(-1.0..1.0)).collect()
}

fn density(model: &Model, x: &[f64]) -> f64 {
    model.gradient(&mut model.workspace(), x, &mut vec![0.0; x.len()])
}

fn reported(model: &Model, x: &[f64]) -> Vec<f64> {
    let mut values = vec![0.0; model.names().len()];
    model.report(&mut model.workspace(), x, &mut rng(0), &mut values);
    values
}

fn check_gradient(seed: u64, write: impl FnOnce(&Builder)) {
    let model = Model::build(write).unwrap();
    let (mut workspace, mut gradient) = (model.workspace(), vec![0.0; model.dim()]);
    // A first gradient elsewhere would show an adjoint that is not cleared.
    model.gradient(&mut workspace, &random(model.dim(), !seed), &mut gradient);
    let x = random(model.dim(), seed);
    let value = model.gradient(&mut workspace, &x, &mut gradient);
    for i in 0..x.len() {
        let at = |shift: f64| density(&model, &[&x[..i], &[x[i] + shift], &x[i + 1..]].concat());
        let numeric = (at(1e-5) - at(-1e-5)) / 2e-5;
        // The difference has an error of about h² in the slope, and of ε/h in the value.
        let allowed = 1e-6 * (1.0 + numeric.abs()) + 1e-9 * value.abs();
        assert!((gradient[i] - numeric).abs() < allowed, "coordinate {i}: {} against {numeric}", gradient[i]);
    }
}

/// Unequal weights, so that a gradient in the wrong place cannot cancel.
fn use_up<'g>(m: &'g Builder, x: Var<'g>) {
    m.add_dot(x.square(), &random(x.len(), 99));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn elementwise_operations(seed: u64, n in 0_usize..80) {
        check_gradient(seed, |m| {
            let (x, y, a, b) = (m.real(("x", n)), m.positive(("y", n)), m.real("a"), m.above("b", 0.3));
            for f in [Var::square, Var::sqrt, Var::recip, Var::exp, Var::ln, Var::ln_1p, Var::logistic, Var::ln_gamma] {
                use_up(m, f(y + 0.1) + f(b));
            }
            for (left, right) in [(x, y), (a, y), (x, b), (a, b), (y, y)] {
                for value in [left + right, left - right, left * right, left / right, left.ln_add_exp(right)] {
                    use_up(m, value);
                }
            }
            use_up(m, (2.0 - x).sum() * -a + x.dot(y) / y);
        });
    }

    #[test]
    fn linear_operations(seed: u64, n in 1_usize..20, rows in 0_usize..20) {
        let mut rng = rng(seed);
        let indices: Vec<usize> = (0..rows).map(|_| rng.random_range(0..n)).collect();
        let matrix = Array2::from_shape_vec((rows, n), random(rows * n, seed)).unwrap();
        check_gradient(seed, |m| {
            let (x, y, a) = (m.real(("x", n)), m.real(("y", rows)), m.real("a"));
            use_up(m, x.gather(&indices).exp() * a);
            use_up(m, y.sum_by(&indices, n) + a);
            use_up(m, x.premultiply(matrix.view()));
            use_up(m, m.concat(&[x, m.constant(&[1.0, 2.0]), a, y]) * x.at(n - 1));
            use_up(m, x.slice(n / 2..n).recurrence(a) * a.recurrence(a));
            use_up(m, x.recurrence(x.logistic()));
        });
    }

    #[test]
    fn linear_operations_have_the_values_of_plain_loops(seed: u64, n in 1_usize..80, rows in 1_usize..30) {
        let mut rng = rng(seed);
        let entries: Vec<_> = (0..40).map(|_| (rng.random_range(0..rows), rng.random_range(0..n), rng.random())).collect();
        let model = Model::build(|m| {
            let y = m.real(Name::unreported(("x", n))).linear(rows, entries.clone());
            m.report("y", y.recurrence(0.5));
            m.report("sum", y.sum());
        }).unwrap();
        let (x, mut want) = (random(n, seed), vec![0.0; rows]);
        entries.iter().for_each(|&(row, column, weight)| want[row] += weight * x[column]);
        want.push(want.iter().sum());
        (1..rows).for_each(|t| want[t] += 0.5 * want[t - 1]);
        for (got, want) in reported(&model, &x).iter().zip(want) {
            prop_assert!((got - want).abs() < 1e-12);
        }
    }

    #[test]
    fn densities_in_every_argument(seed: u64, n in 0_usize..12, shared: bool) {
        let k = if shared { 1 } else { n };
        check_gradient(seed, |m| {
            let (x, y, share) = (m.real(("x", n)), m.positive(("y", n)), m.interval(("share", n), 0.0, 1.0));
            let (a, s, t) = (m.real(("a", k)), m.positive(("s", k)), m.positive(("t", k)));
            m.normal(x, a, s);
            m.student_t(x, t, a, s);
            m.cauchy(x, a, s);
            m.gamma(y, s, t);
            m.inverse_gamma(y, s, t);
            m.beta(share, s, t);
            m.standard_bivariate_normal(x, a, share * 1.8 - 0.9);
            m.lkj_cholesky_2x2(share, 2.5);
            use_up(m, m.normal_ln_pdf(x, a, s));
        });
    }

    #[test]
    fn matrices(seed: u64, k in 1_usize..6) {
        check_gradient(seed, |m| {
            let (factor, spread) = (m.correlation_cholesky("L", k), m.positive(("spread", k)));
            m.lkj_cholesky(factor, 1.7);
            m.multi_normal_cholesky(m.real(("x", 3 * k)), m.ordered(("mean", k)), factor.scale_rows(spread));
            let covariance = Matrix::from_rows(m.real(("A", k * k)) * 0.1).add_diagonal(m.above("ridge", 1.0));
            m.multi_normal_cholesky(spread, 0.5, covariance.cholesky());
        });
    }
}

fn determinant(mut a: Array2<f64>) -> f64 {
    for i in 0..a.nrows() {
        for j in i + 1..a.nrows() {
            let scaled = &a.row(i) * (a[(j, i)] / a[(i, i)]);
            a.row_mut(j).scaled_add(-1.0, &scaled);
        }
    }
    a.diag().product()
}

#[test]
fn each_constraint_adds_the_log_determinant_of_its_map_and_can_be_inverted() {
    let model = Model::build(|m| {
        let low = m.positive("low");
        m.above(("above", 2), low);
        m.interval(("between", 3), low, low + &[1.0, 2.0, 3.0]);
        m.interval(("unit", 2), -1.0, 2.0);
        m.ordered(("ordered", 3));
        m.correlation_cholesky("L", 4);
    })
    .unwrap();
    let x = random(model.dim(), 3);
    let free_entries = |x: &[f64]| -> Vec<f64> {
        let all = reported(&model, x);
        (0..27).filter(|&n| n < 11 || (n - 11) % 4 < (n - 11) / 4).map(|n| all[n]).collect()
    };
    let jacobian = Array2::from_shape_fn((x.len(), x.len()), |(i, j)| {
        let at = |shift: f64| free_entries(&[&x[..j], &[x[j] + shift], &x[j + 1..]].concat())[i];
        (at(1e-6) - at(-1e-6)) / 2e-6
    });
    assert!((density(&model, &x) - determinant(jacobian).ln()).abs() < 1e-7);

    let v = reported(&model, &x);
    let factor = Array2::from_shape_vec((4, 4), v[11..].to_vec()).unwrap();
    assert!(factor.dot(&factor.t()).diag().iter().all(|d| (d - 1.0).abs() < 1e-12));
    let given = [("low", 0..1), ("above", 1..3), ("between", 3..6), ("unit", 6..8), ("ordered", 8..11), ("L", 11..27)];
    let back = model.position(&given.map(|(name, range)| (name, &v[range]))).unwrap();
    assert!(back.iter().zip(&x).all(|(a, b)| (a - b).abs() < 1e-10));
    assert!(matches!(model.position(&[("low", &[-1.0])]), Err(Error::Start(_))));
}

#[test]
fn terms_equal_the_stand_alone_densities() {
    let data = [0.3, 1.7, 0.9];
    let check = |write: &dyn for<'g> Fn(&'g Builder, Var<'g>), want: f64| {
        let model = Model::build(|m| write(m, m.real(("x", 3)))).unwrap();
        assert!((density(&model, &data) - want).abs() < 1e-10, "{} against {want}", density(&model, &data));
    };
    let sum = |f: &dyn Fn(f64) -> f64| data.iter().map(|&x| f(x)).sum::<f64>();
    let normal = sum(&|x| Normal::new(1.0, 2.0).unwrap().ln_pdf(x));
    check(&|m, x| m.normal(x, 1.0, 2.0), normal);
    check(&|m, x| m.add(m.normal_ln_pdf(x, 1.0, 2.0)), normal);
    check(&|m, x| m.student_t(x, 3.5, 1.0, 2.0), sum(&|x| StudentT::new(3.5, 1.0, 2.0).unwrap().ln_pdf(x)));
    check(&|m, x| m.cauchy(x, 1.0, 2.0), sum(&|x| Cauchy::new(1.0, 2.0).unwrap().ln_pdf(x)));
    check(&|m, x| m.gamma(x, 3.0, 2.0), sum(&|x| Gamma::new(3.0, 2.0).unwrap().ln_pdf(x)));
    check(&|m, x| m.inverse_gamma(x, 3.0, 2.0), sum(&|x| InverseGamma::new(3.0, 2.0).unwrap().ln_pdf(x)));
    check(&|m, x| m.beta(x / 2.0, 2.0, 3.0), sum(&|x| (12.0 * (x / 2.0) * (1.0 - x / 2.0).powi(2)).ln()));

    let factor = array![[1.0, 0.0, 0.0], [0.6, 0.8, 0.0], [0.0, 0.6, 0.8]];
    let covariance = factor.dot(&factor.t());
    let want = MultiNormal::new(array![1.0, 2.0, 3.0], factor.clone()).unwrap().ln_pdf((&data).into());
    let want = want + Lkj::new(3, 2.0).unwrap().ln_pdf(factor.view());
    check(
        &|m, x| {
            let factor = Matrix::from_rows(m.constant(covariance.as_slice().unwrap())).cholesky();
            m.multi_normal_cholesky(x, &[1.0, 2.0, 3.0], factor);
            m.lkj_cholesky(factor, 2.0);
        },
        want,
    );

    let pair = array![[1.0, 0.0], [0.3, 0.91_f64.sqrt()]];
    let want = MultiNormal::new(array![0.0, 0.0], pair.clone()).unwrap().ln_pdf(data[1..].into());
    check(&|m, x| m.standard_bivariate_normal(x.at(1), x.at(2), x.at(0)), want);
    check(&|m, x| m.lkj_cholesky_2x2(x.at(0), 4.0), Lkj::new(2, 4.0).unwrap().ln_pdf(pair.view()));
}

#[test]
fn mistakes_are_errors() {
    let mistakes: [fn(&Builder); 11] = [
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
    ];
    for mistake in mistakes {
        assert!(matches!(Model::build(mistake), Err(Error::Model(_))));
    }
}

#[test]
fn weighted_squares_have_the_gradient_and_value_of_their_parts() {
    fn write(m: &Builder, fused: bool) {
        let (x, centre, weight, factor) = (m.real(("x", 43)), m.real("c"), m.real(("w", 43)), m.real("f"));
        if fused { m.add_squares(x, centre, weight, factor) } else { m.add((x - centre).square() * weight * factor) }
    }
    check_gradient(1, |m| write(m, true));
    let [fused, apart] = [true, false].map(|fused| {
        let model = Model::build(|m| write(m, fused)).unwrap();
        model.gradient(&mut model.workspace(), &random(88, 5), &mut [0.0; 88])
    });
    assert!((fused - apart).abs() < 1e-12 * apart.abs());
}
