//! Eight models of posteriordb, written with nothing but the public interface of `bayes-core`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bayes_core::{Builder, Matrix, Model, Name};
use ndarray::Array2;
use serde_json::Value;

/// The model of this name, on the `data.json` in a folder.
pub fn public_model(name: &str, folder: &Path) -> Result<Model> {
    let data: Value = serde_json::from_slice(&std::fs::read(folder.join("data.json"))?)?;
    let field = |key: &str| data.get(key).cloned().with_context(|| format!("data.json has no `{key}`"));
    let vector = |key: &str| -> Result<Vec<f64>> { Ok(serde_json::from_value(field(key)?)?) };
    let number = |key: &str| -> Result<f64> { Ok(serde_json::from_value(field(key)?)?) };
    let write: Box<dyn FnOnce(&Builder)> = match name {
        "arK" => with((vector("y")?, number("K")? as usize), |m, (y, lags)| autoregression(m, y, *lags)),
        "earnings-logearn_height" => with((vector("earn")?, vector("height")?), |m, (y, x)| earnings(m, y, x)),
        "eight_schools_noncentered" => with((vector("y")?, vector("sigma")?), |m, (y, sd)| eight_schools(m, y, sd)),
        "garch11" => with((vector("y")?, number("sigma1")?), |m, (y, first)| garch(m, y, *first)),
        "gp_regr" => with((vector("x")?, vector("y")?), |m, (x, y)| gaussian_process(m, x, y)),
        "kidiq-kidscore_momiq" => with((vector("kid_score")?, vector("mom_iq")?), |m, (y, x)| kid_iq(m, y, x)),
        "low_dim_gauss_mix" => with(vector("y")?, |m, y| mixture(m, y)),
        "sblrc-blr" => {
            let rows: Vec<Vec<f64>> = serde_json::from_value(field("X")?)?;
            let x = Array2::from_shape_vec((rows.len(), number("D")? as usize), rows.concat())?;
            with((x, vector("y")?), |m, (x, y)| regression(m, x, y))
        }
        _ => bail!("there is no model called `{name}`"),
    };
    Ok(Model::build(write)?)
}

fn with<T: 'static>(data: T, write: fn(&Builder, &T)) -> Box<dyn FnOnce(&Builder)> {
    Box::new(move |m| write(m, &data))
}

fn autoregression(m: &Builder, y: &[f64], lags: usize) {
    let past = Array2::from_shape_fn((y.len() - lags, lags), |(t, k)| y[t + lags - 1 - k]);
    let (alpha, beta, sigma) = (m.real("alpha"), m.real(("beta", lags)), m.positive("sigma"));
    m.normal(alpha, 0.0, 10.0);
    m.normal(beta, 0.0, 10.0);
    m.cauchy(sigma, 0.0, 2.5);
    m.normal(&y[lags..], alpha + beta.premultiply(past.view()), sigma);
}

fn earnings(m: &Builder, earn: &[f64], height: &[f64]) {
    let (beta, sigma) = (m.real(("beta", 2)), m.positive("sigma"));
    m.normal(m.constant(earn).ln(), beta.at(0) + beta.at(1) * height, sigma);
}

fn eight_schools(m: &Builder, y: &[f64], sigma: &[f64]) {
    let (mu, tau, t) = (m.real("mu"), m.positive("tau"), m.real(Name::unreported(("t", y.len()))));
    let theta = mu + tau * t;
    m.normal(mu, 0.0, 5.0);
    m.cauchy(tau, 0.0, 5.0);
    m.normal(t, 0.0, 1.0);
    m.normal(y, theta, sigma);
    m.report("theta", theta);
}

fn garch(m: &Builder, y: &[f64], sigma1: f64) {
    let (mu, alpha0, alpha1) = (m.real("mu"), m.positive("alpha0"), m.interval("alpha1", 0.0, 1.0));
    let beta1 = m.interval("beta1", 0.0, 1.0 - alpha1);
    let shocks = alpha0 + alpha1 * (mu - &y[..y.len() - 1]).square();
    let variance = m.concat(&[m.constant(&[sigma1 * sigma1]), shocks]).recurrence(beta1);
    m.normal(y, mu, variance.sqrt());
}

fn gaussian_process(m: &Builder, x: &[f64], y: &[f64]) {
    let distances: Vec<f64> = x.iter().flat_map(|a| x.iter().map(move |b| (a - b).powi(2))).collect();
    let (rho, alpha, sigma) = (m.positive("rho"), m.positive("alpha"), m.positive("sigma"));
    let covariance = Matrix::from_rows(alpha.square() * (-0.5 / rho.square() * &distances).exp());
    m.gamma(rho, 25.0, 4.0);
    m.normal(alpha, 0.0, 2.0);
    m.normal(sigma, 0.0, 1.0);
    m.multi_normal_cholesky(y, 0.0, covariance.add_diagonal(sigma).cholesky());
}

fn kid_iq(m: &Builder, kid_score: &[f64], mom_iq: &[f64]) {
    let (beta, sigma) = (m.real(("beta", 2)), m.positive("sigma"));
    m.cauchy(sigma, 0.0, 2.5);
    m.normal(kid_score, beta.at(0) + beta.at(1) * mom_iq, sigma);
}

fn mixture(m: &Builder, y: &[f64]) {
    let (mu, sigma, theta) = (m.ordered(("mu", 2)), m.positive(("sigma", 2)), m.interval("theta", 0.0, 1.0));
    let part = |k: usize| m.normal_ln_pdf(y, mu.at(k), sigma.at(k));
    m.normal(mu, 0.0, 2.0);
    m.normal(sigma, 0.0, 2.0);
    m.beta(theta, 5.0, 5.0);
    m.add((part(0) + theta.ln()).ln_add_exp(part(1) + (1.0 - theta).ln()));
}

fn regression(m: &Builder, x: &Array2<f64>, y: &[f64]) {
    let (beta, sigma) = (m.real(("beta", x.ncols())), m.positive("sigma"));
    m.normal(beta, 0.0, 10.0);
    m.normal(sigma, 0.0, 10.0);
    m.normal(y, beta.premultiply(x.view()), sigma);
}
