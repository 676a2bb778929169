//! Every operation and density against plain arithmetic and central finite differences.

use bayes_core::{Builder, LogDensity, Matrix, Model, Name, Var};
use ndarray::Array2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::Rng;

use super::support::{check_gradient, log_density, reported, rng, uniforms};

/// Makes the log-density depend on `x`, with unequal weights, so that a gradient in the wrong place cannot cancel.
fn add_to_density<'g>(m: &'g Builder, x: Var<'g>) {
    m.add_dot(x.square(), &uniforms(x.len(), 99));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn elementwise_operations(seed: u64, len in 0_usize..80) {
        check_gradient(seed, |m| {
            let x = m.real(("x", len));
            let y = m.positive(("y", len));
            let a = m.real("a");
            let b = m.above("b", 0.3);
            let functions =
                [Var::square, Var::sqrt, Var::recip, Var::exp, Var::ln, Var::ln_1p, Var::logistic, Var::ln_gamma];
            for function in functions {
                add_to_density(m, function(y + 0.1) + function(b));
            }
            for (left, right) in [(x, y), (a, y), (x, b), (a, b), (y, y)] {
                for value in [left + right, left - right, left * right, left / right, left.ln_add_exp(right)] {
                    add_to_density(m, value);
                }
            }
            add_to_density(m, (2.0 - x).sum() * -a + x.dot(y) / y);
        });
    }

    #[test]
    fn linear_operations(seed: u64, len in 1_usize..20, rows in 0_usize..20) {
        let mut rng = rng(seed);
        let indices: Vec<usize> = (0..rows).map(|_| rng.random_range(0..len)).collect();
        let matrix = Array2::from_shape_vec((rows, len), uniforms(rows * len, seed)).unwrap();
        check_gradient(seed, |m| {
            let x = m.real(("x", len));
            let y = m.real(("y", rows));
            let a = m.real("a");
            add_to_density(m, x.gather(&indices).exp() * a);
            add_to_density(m, y.sum_by(&indices, len) + a);
            add_to_density(m, x.premultiply(matrix.view()));
            add_to_density(m, m.concat(&[x, m.constant(&[1.0, 2.0]), a, y]) * x.at(len - 1));
            add_to_density(m, x.slice(len / 2..len).recurrence(a) * a.recurrence(a));
            add_to_density(m, x.recurrence(x.logistic()));
            // Indices in runs, which are copied or filled whole.
            let runs: Vec<_> = indices.iter().flat_map(|&index| [index; 11].into_iter().chain(index..len)).collect();
            add_to_density(m, x.gather(&runs));
        });
    }

    #[test]
    fn linear_operations_have_the_values_of_plain_loops(seed: u64, len in 1_usize..80, rows in 1_usize..30) {
        let mut rng = rng(seed);
        let mut entry = || (rng.random_range(0..rows), rng.random_range(0..len), rng.random());
        let entries: Vec<(usize, usize, f64)> = (0..40).map(|_| entry()).collect();
        let model = Model::build(|m| {
            let y = m.real(Name::unreported(("x", len))).linear(rows, entries.clone());
            m.report("y", y.recurrence(0.5));
            m.report("sum", y.sum());
        }).unwrap();
        let x = uniforms(len, seed);
        let mut want = vec![0.0; rows];
        for &(row, column, weight) in &entries {
            want[row] += weight * x[column];
        }
        want.push(want.iter().sum());
        for t in 1..rows {
            want[t] += 0.5 * want[t - 1];
        }
        for (got, want) in reported(&model, &x).iter().zip(want) {
            prop_assert!((got - want).abs() < 1e-12);
        }
    }

    #[test]
    fn gathers_and_dense_products_have_the_values_of_plain_loops(seed: u64, len in 1_usize..12, rows in 1_usize..30) {
        let mut rng = rng(seed);
        let mut run = |_| {
            let start = rng.random_range(0..len);
            if rng.random() { vec![start; rng.random_range(1..20)] } else { (start..len).collect() }
        };
        let indices: Vec<usize> = (0..rows).flat_map(&mut run).collect();
        let matrix = Array2::from_shape_vec((rows, len), uniforms(rows * len, seed)).unwrap();
        let model = Model::build(|m| {
            let x = m.real(Name::unreported(("x", len)));
            m.report("gathered", x.gather(&indices));
            m.report("product", x.premultiply(matrix.view()));
        }).unwrap();
        let x = uniforms(len, !seed);
        let want = indices.iter().map(|&index| x[index]).chain(matrix.dot(&ndarray::aview1(&x)));
        for (got, want) in reported(&model, &x).iter().zip(want) {
            prop_assert!((got - want).abs() < 1e-12);
        }
    }

    #[test]
    fn densities_in_every_argument(seed: u64, len in prop_oneof![0_usize..12, 128_usize..140], shared: bool) {
        let parameter_len = if shared || len == 0 { 1 } else { len };
        check_gradient(seed, |m| {
            let x = m.real(("x", len));
            let y = m.positive(("y", len));
            let share = m.interval(("share", len), 0.0, 1.0);
            let location = m.real(("location", parameter_len));
            let scale = m.positive(("scale", parameter_len));
            let shape = m.positive(("shape", parameter_len));
            m.normal(x, location, scale);
            m.student_t(x, shape, location, scale);
            m.cauchy(x, location, scale);
            m.gamma(y, scale, shape);
            m.inverse_gamma(y, scale, shape);
            m.beta(share, scale, shape);
            m.standard_bivariate_normal(x, location, share * 1.8 - 0.9);
            m.lkj_cholesky_2x2(share, 2.5);
            add_to_density(m, m.normal_ln_pdf(x, location, scale));
        });
    }

    #[test]
    fn matrices(seed: u64, size in 1_usize..6) {
        check_gradient(seed, |m| {
            let factor = m.correlation_cholesky("L", size);
            let spread = m.positive(("spread", size));
            m.lkj_cholesky(factor, 1.7);
            m.multi_normal_cholesky(m.real(("x", 3 * size)), m.ordered(("mean", size)), factor.scale_rows(spread));
            add_to_density(m, factor.scale_rows(spread).multiply(m.real(("t", 2 * size))));
            add_to_density(m, factor.times_transpose().entries());
            let shares = m.simplex(("shares", 3, size));
            m.dirichlet(shares, spread);
            m.dirichlet(shares, m.positive(("shapes", 3 * size)).rows(size));
            add_to_density(m, m.sum_to_zero(("effects", 2, size)));
            let covariance = Matrix::from_rows(m.real(("A", size * size)) * 0.1).add_diagonal(m.above("ridge", 1.0));
            m.multi_normal_cholesky(spread, 0.5, covariance.cholesky());
        });
    }
}

#[test]
fn weighted_squares_have_the_gradient_and_value_of_their_parts() {
    fn write(m: &Builder, fused: bool) {
        let x = m.real(("x", 43));
        let centre = m.real("c");
        let weight = m.real(("w", 43));
        let factor = m.real("f");
        if fused { m.add_squares(x, centre, weight, factor) } else { m.add((x - centre).square() * weight * factor) }
    }
    check_gradient(1, |m| write(m, true));
    let value = |fused: bool| {
        let model = Model::build(|m| write(m, fused)).unwrap();
        log_density(&model, &uniforms(model.dim(), 5))
    };
    let fused = value(true);
    let apart = value(false);
    assert!((fused - apart).abs() < 1e-12 * apart.abs());
}
