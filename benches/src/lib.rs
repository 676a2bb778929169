//! Eight models of posteriordb, written with nothing but the public interface of `bayes-core`.
//!
//! Parameters and priors are those of posteriordb's Stan programs, so that its reference draws apply.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bayes_core::{Error, Matrix, Model, Name};
use ndarray::Array2;
use serde_json::Value;

/// The fields of a `data.json`.
struct Data(Value);

impl Data {
    fn field(&self, key: &str) -> Result<Value> {
        self.0.get(key).cloned().with_context(|| format!("data.json has no `{key}`"))
    }

    fn vector(&self, key: &str) -> Result<Vec<f64>> {
        Ok(serde_json::from_value(self.field(key)?)?)
    }

    fn number(&self, key: &str) -> Result<f64> {
        Ok(serde_json::from_value(self.field(key)?)?)
    }

    fn count(&self, key: &str) -> Result<usize> {
        Ok(self.number(key)? as usize)
    }
}

/// The posteriordb model of this name, on the `data.json` in a folder.
pub fn public_model(name: &str, folder: &Path) -> Result<Model> {
    let data = Data(serde_json::from_slice(&std::fs::read(folder.join("data.json"))?)?);
    let model = match name {
        "arK" => autoregression(&data.vector("y")?, data.count("K")?),
        "earnings-logearn_height" => earnings(&data.vector("earn")?, &data.vector("height")?),
        "eight_schools_noncentered" => eight_schools(&data.vector("y")?, &data.vector("sigma")?),
        "garch11" => garch(&data.vector("y")?, data.number("sigma1")?),
        "gp_regr" => gaussian_process(&data.vector("x")?, &data.vector("y")?),
        "kidiq-kidscore_momiq" => kid_iq(&data.vector("kid_score")?, &data.vector("mom_iq")?),
        "low_dim_gauss_mix" => mixture(&data.vector("y")?),
        "sblrc-blr" => {
            let rows: Vec<Vec<f64>> = serde_json::from_value(data.field("X")?)?;
            let predictors = Array2::from_shape_vec((rows.len(), data.count("D")?), rows.concat())?;
            regression(&predictors, &data.vector("y")?)
        }
        _ => bail!("there is no model called `{name}`"),
    };
    Ok(model?)
}

/// A series regressed on its last `lags` values.
fn autoregression(y: &[f64], lags: usize) -> Result<Model, Error> {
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
fn earnings(earn: &[f64], height: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", 2));
        let sigma = m.positive("sigma");
        m.normal(m.constant(earn).ln(), beta.at(0) + beta.at(1) * height, sigma);
    })
}

/// Effects with known standard errors and a common normal prior, in the non-centred form.
fn eight_schools(y: &[f64], sigma: &[f64]) -> Result<Model, Error> {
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
fn garch(y: &[f64], sigma1: f64) -> Result<Model, Error> {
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
fn gaussian_process(x: &[f64], y: &[f64]) -> Result<Model, Error> {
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
fn kid_iq(kid_score: &[f64], mom_iq: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", 2));
        let sigma = m.positive("sigma");
        m.cauchy(sigma, 0.0, 2.5);
        m.normal(kid_score, beta.at(0) + beta.at(1) * mom_iq, sigma);
    })
}

/// A mixture of two normal distributions.
fn mixture(y: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let mu = m.ordered(("mu", 2));
        let sigma = m.positive(("sigma", 2));
        let theta = m.interval("theta", 0.0, 1.0);
        let component = |k: usize| m.normal_ln_pdf(y, mu.at(k), sigma.at(k));
        m.normal(mu, 0.0, 2.0);
        m.normal(sigma, 0.0, 2.0);
        m.beta(theta, 5.0, 5.0);
        m.add((component(0) + theta.ln()).ln_add_exp(component(1) + (1.0 - theta).ln()));
    })
}

/// Linear regression on several predictors.
fn regression(x: &Array2<f64>, y: &[f64]) -> Result<Model, Error> {
    Model::build(|m| {
        let beta = m.real(("beta", x.ncols()));
        let sigma = m.positive("sigma");
        m.normal(beta, 0.0, 10.0);
        m.normal(sigma, 0.0, 10.0);
        m.normal(y, beta.premultiply(x.view()), sigma);
    })
}
