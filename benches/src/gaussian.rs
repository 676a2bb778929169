//! Eight models of posteriordb, all of them with a normal likelihood.
//!
//! Parameters and priors are those of posteriordb's Stan programs, so that its reference draws apply.

use bayes_core::{Dist, Error, Matrix, Model, Name};
use ndarray::Array2;

/// A series regressed on its last `lags` values.
pub(crate) fn autoregression(y: &[f64], lags: usize) -> Result<Model, Error> {
    Model::build(|m| {
        let past = Array2::from_shape_fn((y.len() - lags, lags), |(t, lag)| y[t + lags - 1 - lag]);
        let alpha = m.real("alpha");
        let beta = m.real(("beta", lags));
        let sigma = m.positive("sigma");
        m.normal(alpha, 0.0, 10.0);
        m.normal(beta, 0.0, 10.0);
        m.cauchy(sigma, 0.0, 2.5);
        m.normal(&y[lags..], alpha + beta.premultiply(past.view()), sigma);
    })
}

/// The logarithm of earnings regressed on height.
pub(crate) fn earnings(earn: &[f64], height: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", 2));
        let sigma = m.positive("sigma");
        m.normal(m.constant(earn).ln(), beta.at(0) + beta.at(1) * height, sigma);
    })
}

/// Effects with known standard errors and a common normal prior, in the non-centred form.
pub(crate) fn eight_schools(y: &[f64], sigma: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let mu = m.real("mu");
        let tau = m.positive("tau");
        let theta_raw = m.real(Name::unreported(("t", y.len())));
        let theta = mu + tau * theta_raw;
        m.normal(mu, 0.0, 5.0);
        m.cauchy(tau, 0.0, 5.0);
        m.normal(theta_raw, 0.0, 1.0);
        m.normal(y, theta, sigma);
        m.report("theta", theta);
    })
}

/// GARCH(1, 1), whose first standard deviation is given.
pub(crate) fn garch(y: &[f64], sigma1: f64) -> Result<Model, Error> {
    Model::build(|m| {
        let mu = m.real("mu");
        let alpha0 = m.positive("alpha0");
        let alpha1 = m.interval("alpha1", 0.0, 1.0);
        let beta1 = m.interval("beta1", 0.0, 1.0 - alpha1);
        let shocks = alpha0 + alpha1 * (mu - &y[..y.len() - 1]).square();
        let variance = m.concat(&[m.constant(&[sigma1 * sigma1]), shocks]).recurrence(beta1);
        m.normal(y, mu, variance.sqrt());
    })
}

/// Regression with a squared-exponential Gaussian process.
pub(crate) fn gaussian_process(x: &[f64], y: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let squared_distances: Vec<f64> = x.iter().flat_map(|a| x.iter().map(move |b| (a - b).powi(2))).collect();
        let rho = m.positive("rho");
        let alpha = m.positive("alpha");
        let sigma = m.positive("sigma");
        let covariance = Matrix::from_rows(alpha.square() * (-0.5 / rho.square() * &squared_distances).exp());
        m.gamma(rho, 25.0, 4.0);
        m.normal(alpha, 0.0, 2.0);
        m.normal(sigma, 0.0, 1.0);
        m.multi_normal_cholesky(y, 0.0, covariance.add_diagonal(sigma).cholesky());
    })
}

/// A child's test score regressed on the mother's IQ.
pub(crate) fn kid_iq(kid_score: &[f64], mom_iq: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", 2));
        let sigma = m.positive("sigma");
        m.cauchy(sigma, 0.0, 2.5);
        m.normal(kid_score, beta.at(0) + beta.at(1) * mom_iq, sigma);
    })
}

/// A mixture of two normal distributions.
pub(crate) fn mixture(y: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let mu = m.ordered(("mu", 2));
        let sigma = m.positive(("sigma", 2));
        let theta = m.interval("theta", 0.0, 1.0);
        let components = (0..2).map(|k| Dist::normal(m, mu.at(k), sigma.at(k)));
        m.normal(mu, 0.0, 2.0);
        m.normal(sigma, 0.0, 2.0);
        m.beta(theta, 5.0, 5.0);
        m.add_density(y, &Dist::mixture(m.concat(&[theta, 1.0 - theta]), components));
    })
}

/// Linear regression on several predictors.
pub(crate) fn regression(x: &Array2<f64>, y: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", x.ncols()));
        let sigma = m.positive("sigma");
        m.normal(beta, 0.0, 10.0);
        m.normal(sigma, 0.0, 10.0);
        m.normal(y, beta.premultiply(x.view()), sigma);
    })
}
