//! A model's densities against those of `distributions`.

use bayes_core::distributions::{Cauchy, Gamma, InverseGamma, Lkj, MultiNormal, Normal, StudentT};
use bayes_core::{Builder, Matrix, Model, Var};
use ndarray::array;

use super::support::log_density;

#[test]
fn terms_equal_the_stand_alone_densities() {
    let data = [0.3, 1.7, 0.9];
    let check = |write: &dyn for<'g> Fn(&'g Builder, Var<'g>), want: f64| {
        let model = Model::build(|m| write(m, m.real(("x", 3)))).unwrap();
        assert!((log_density(&model, &data) - want).abs() < 1e-10, "{} against {want}", log_density(&model, &data));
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
fn pair_factors_are_so_many_general_factors_of_size_two() {
    let (first, second) = ([0.3, -1.2, 0.8], [1.1, -0.4, -2.0]);
    let together = Model::build(|m| {
        let factors = m.pair_factors(("rho", 3), -1.0, 1.0);
        m.lkj_pair_factors(factors, 2.5);
        m.pair_normal_cholesky(&first, &second, factors);
    });
    let one_by_one = Model::build(|m| {
        for pair in 0..3 {
            let factor = m.correlation_cholesky(&format!("L{pair}"), 2);
            m.lkj_cholesky(factor, 2.5);
            m.multi_normal_cholesky(&[first[pair], second[pair]], 0.0, factor);
        }
    });
    let position = [0.7, -2.0, 1.5];
    assert!((log_density(&together.unwrap(), &position) - log_density(&one_by_one.unwrap(), &position)).abs() < 1e-12);
}
