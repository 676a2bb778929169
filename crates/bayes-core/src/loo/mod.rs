//! How well a model predicts each observation from the others, and which of several models does so best.
//!
//! Leave-one-out cross-validation needs no refit: the draws are reweighted by Pareto-smoothed importance sampling
//! (Vehtari, Gelman and Gabry 2017).
//!
//! ```
//! use bayes_core::{Model, Nuts, loo};
//!
//! let dose = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
//! let events = [1, 0, 2, 3, 5, 9, 12, 21];
//! let fit = |slope_sd: f64| {
//!     let model = Model::build(|m| {
//!         let beta = m.real(("beta", 2));
//!         m.normal(beta, 0.0, &[2.0, slope_sd]);
//!         m.poisson_log(&events, beta.at(0) + beta.at(1) * &dose);
//!     })?;
//!     model.loo(&Nuts::default().sample(&model, 1)?)
//! };
//! let ranking = loo::compare(&[("flat", &fit(0.001)?), ("rising", &fit(1.0)?)])?;
//! assert_eq!(ranking[0].name, "rising");
//! # Ok::<(), bayes_core::Error>(())
//! ```

mod compare;
mod pareto;

pub use compare::{Ranked, compare};
use ndarray::{ArrayView2, ArrayView3, Axis};
pub(crate) use pareto::smooth;
use rayon::prelude::*;

use crate::error::{Error, require};
use crate::special::ln_sum_exp;

/// The largest Pareto k at which any practical number of draws gives a reliable estimate (Vehtari et al. 2024).
const MAX_GOOD_K: f64 = 0.7;

/// The result of leave-one-out cross-validation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loo {
    /// The expected log predictive density: the sum of `pointwise`. Higher is better.
    pub elpd: f64,
    /// The standard error of `elpd`, from the scatter of the observations.
    pub standard_error: f64,
    /// p_loo, the effective number of parameters: how much better the model fits than it predicts.
    pub effective_parameters: f64,
    /// For each observation, the logarithm of its predictive density given the others.
    pub pointwise: Vec<f64>,
    /// For each observation, the shape of its weights' tail. It is large where the observation has much influence.
    pub pareto_k: Vec<f64>,
    /// The Pareto k above which an estimate is not reliable: 0.7, or less with under 2,200 draws.
    pub max_good_k: f64,
}

/// What the draws say of one observation.
struct LeftOut {
    ln_predictive: f64,
    /// The logarithm of its predictive density given all observations, itself included.
    ln_fitted: f64,
    pareto_k: f64,
}

impl LeftOut {
    fn of(ln_likelihood: ArrayView2<'_, f64>) -> Self {
        let ln_likelihood: Vec<f64> = ln_likelihood.iter().copied().collect();
        let mut ln_weights: Vec<f64> = ln_likelihood.iter().map(|x| -x).collect();
        let pareto_k = smooth(&mut ln_weights);
        Self {
            ln_predictive: ln_sum_exp(ln_weights.iter().zip(&ln_likelihood).map(|(weight, x)| weight + x)),
            ln_fitted: ln_sum_exp(ln_likelihood.iter().copied()) - (ln_likelihood.len() as f64).ln(),
            pareto_k,
        }
    }
}

impl Loo {
    /// From the log-likelihood as chain × draw × observation, of any sampler. The draws are taken as independent.
    ///
    /// # Errors
    /// There is no draw or no observation, or a log-likelihood is not finite.
    pub fn of(ln_likelihood: ArrayView3<'_, f64>) -> Result<Self, Error> {
        let (chains, draws, count) = ln_likelihood.dim();
        require(!ln_likelihood.is_empty(), "draws × observations", "at least 1", 0.0)?;
        if let Some(((_, _, index), value)) = ln_likelihood.indexed_iter().find(|(_, value)| !value.is_finite()) {
            return Err(Error::Model(format!("the log-likelihood of observation {index} is {value} at a draw")));
        }
        let each: Vec<LeftOut> =
            (0..count).into_par_iter().map(|index| LeftOut::of(ln_likelihood.index_axis(Axis(2), index))).collect();
        let pointwise: Vec<f64> = each.iter().map(|left_out| left_out.ln_predictive).collect();
        Ok(Self {
            elpd: pointwise.iter().sum(),
            standard_error: standard_error_of_sum(&pointwise),
            effective_parameters: each.iter().map(|left_out| left_out.ln_fitted - left_out.ln_predictive).sum(),
            pointwise,
            pareto_k: each.iter().map(|left_out| left_out.pareto_k).collect(),
            max_good_k: (1.0 - 1.0 / ((chains * draws) as f64).log10()).min(MAX_GOOD_K),
        })
    }

    /// The indices of the observations whose estimates cannot be relied on. Refit without each of them instead.
    pub fn unreliable(&self) -> Vec<usize> {
        (0..self.pareto_k.len()).filter(|&index| self.pareto_k[index] > self.max_good_k).collect()
    }
}

/// √(n·variance), for a sum of n independent values.
fn standard_error_of_sum(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt()
}
