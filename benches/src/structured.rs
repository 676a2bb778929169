//! Five models of continuous data, with strong correlations, correlation matrices or a mixture.

use anyhow::{Context, Result};
use bayes_core::{Dist, Model, Name};
use ndarray::{Array1, Axis, concatenate, stack};

use crate::data::Data;

/// The prior mean of the intercept in posteriordb's model of the summers, which is their mean temperature.
const MEAN_TEMPERATURE: f64 = 9.312_903_225_806_45;

/// A line through summer temperatures. The years lie far from zero, so its two parameters have a correlation near −1.
pub(crate) fn summer_temperatures(data: &Data) -> Result<Model> {
    let (years, temperatures) = (data.vector("x")?, data.vector("y")?);
    Ok(Model::build(|m| {
        let alpha = m.real("alpha");
        let beta = m.real("beta");
        let sigma = m.positive("sigma");
        m.normal(alpha, MEAN_TEMPERATURE, 100.0);
        m.normal(beta, 0.0, 1.0 / 30.0);
        m.normal(&temperatures, alpha + beta * &years, sigma);
    })?)
}

/// The logarithm of a diamond's price regressed on 24 columns, several of them nearly collinear.
pub(crate) fn diamonds(data: &Data) -> Result<Model> {
    let column = |key: &str| data.vector(key).map(Array1::from);
    let coded = |key: &str| anyhow::Ok(data.matrix(&format!("{key}_code"))?.select(Axis(0), &data.indices(key)?));
    let carat = column("carat")?.insert_axis(Axis(1));
    let ln_lengths = stack![Axis(1), column("x")?, column("y")?, column("z")?].ln();
    let design = concatenate![
        Axis(1),
        carat,
        ln_lengths,
        coded("cut")?,
        coded("color")?,
        coded("clarity")?,
        &carat * &ln_lengths
    ];
    let centred = &design - design.mean_axis(Axis(0)).context("there is no diamond")?;
    let prices = data.vector("price")?;
    Ok(Model::build(|m| {
        let b = m.real(("b", centred.ncols()));
        let intercept = m.real("Intercept");
        let sigma = m.positive("sigma");
        m.normal(b, 0.0, 1.0);
        m.student_t(intercept, 3.0, 8.0, 10.0);
        m.student_t(sigma, 3.0, 0.0, 10.0);
        m.normal(m.constant(&prices).ln(), intercept + b.premultiply(centred.view()), sigma);
    })?)
}

/// The logarithms of a bush's measurements as a multivariate normal, with an LKJ prior.
pub(crate) fn mesquite(data: &Data) -> Result<Model> {
    let measurements = data.matrix("x")?.ln();
    let size = measurements.ncols();
    Ok(Model::build(|m| {
        let mu = m.real(("mu", size));
        let sigma = m.positive(("sigma", size));
        let factor = m.correlation_cholesky("L", size);
        m.normal(mu, 0.0, 10.0);
        m.normal(sigma, 0.0, 1.0);
        m.lkj_cholesky(factor, 2.0);
        m.multi_normal_cholesky(&measurements.flatten().to_vec(), mu, factor.scale_rows(sigma));
        m.report(("rho", size, size), factor.times_transpose().entries());
    })?)
}

/// A mixture of three normal distributions with ordered means.
pub(crate) fn three_normals(data: &Data) -> Result<Model> {
    let y = data.vector("y")?;
    Ok(Model::build(|m| {
        let weights = m.simplex(("w", 3));
        let mu = m.ordered(("mu", 3));
        let sigma = m.positive(("sigma", 3));
        m.dirichlet(weights, m.constant(&[5.0; 3]));
        m.normal(mu, &[-10.0, -3.0, 5.0], 2.0);
        m.log_normal(sigma, 0.5, 0.5);
        m.add_density(&y, &Dist::mixture(weights, (0..3).map(|k| Dist::normal(m, mu.at(k), sigma.at(k)))));
    })?)
}

/// Radon in houses, with an intercept and a slope for each county that are correlated.
pub(crate) fn radon(data: &Data) -> Result<Model> {
    let counties = data.indices("county")?;
    let (upstairs, ln_radon) = (data.vector("upstairs")?, data.vector("log_radon")?);
    let ln_uranium = data.vector("log_uranium")?;
    Ok(Model::build(|m| {
        let gamma = m.real(("gamma", 3));
        let tau = m.positive(("tau", 2));
        let factor = m.correlation_cholesky("L", 2);
        let sigma = m.positive("sigma");
        let raw = m.real(Name::unreported(("t", ln_uranium.len(), 2)));
        let effects = factor.scale_rows(tau).multiply(raw).rows(2);
        let intercepts = gamma.at(0) + gamma.at(1) * &ln_uranium + effects.column(0);
        let slopes = gamma.at(2) + effects.column(1);
        m.normal(gamma, 0.0, 5.0);
        m.normal(tau, 0.0, 1.0);
        m.lkj_cholesky(factor, 2.0);
        m.normal(sigma, 0.0, 1.0);
        m.normal(raw, 0.0, 1.0);
        m.normal(&ln_radon, intercepts.gather(&counties) + slopes.gather(&counties) * &upstairs, sigma);
        m.report("rho", factor.entries().at(2));
        m.report("a", intercepts);
        m.report("b", slopes);
    })?)
}
