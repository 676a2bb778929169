//! Ranks models of the same observations.

use super::{Loo, standard_error_of_sum};
use crate::error::{Error, require};
use crate::special::ln_sum_exp;

/// The most steps of the search for the stacking weights.
const MAX_STEPS: usize = 10_000;
/// That search ends when no weight moves by more than this.
const WEIGHT_TOLERANCE: f64 = 1e-8;

/// One model's place in a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranked {
    /// The name that the model was given.
    pub name: String,
    /// Its expected log predictive density.
    pub elpd: f64,
    /// How far that is below the best model's. Under 4, or under twice its standard error, it says little.
    pub difference: f64,
    /// The standard error of that difference. It is paired, and so mostly far smaller than either model's own.
    pub difference_error: f64,
    /// Its share in the mixture of the models that predicts best: its stacking weight (Yao et al. 2018).
    pub weight: f64,
    /// The number of its observations with a Pareto k that is too high. With any, its place is in doubt.
    pub unreliable: usize,
}

/// Ranks models, the best first. They must have the same observations, in the same order and the same units.
///
/// # Errors
/// [`Error::Setting`] if the numbers of observations differ.
pub fn compare(models: &[(&str, &Loo)]) -> Result<Vec<Ranked>, Error> {
    let loos: Vec<&Loo> = models.iter().map(|&(_, loo)| loo).collect();
    let Some(best) = loos.iter().max_by(|a, b| a.elpd.total_cmp(&b.elpd)) else { return Ok(Vec::new()) };
    for loo in &loos {
        let count = loo.pointwise.len();
        require(count == best.pointwise.len(), "the number of observations", "the same in every model", count as f64)?;
    }
    let rank = |(&(name, loo), weight): (&(&str, &Loo), f64)| {
        let differences: Vec<f64> = best.pointwise.iter().zip(&loo.pointwise).map(|(best, own)| best - own).collect();
        Ranked {
            name: name.to_owned(),
            elpd: loo.elpd,
            difference: best.elpd - loo.elpd,
            difference_error: standard_error_of_sum(&differences),
            weight,
            unreliable: loo.unreliable().len(),
        }
    };
    let mut ranking: Vec<Ranked> = models.iter().zip(stacking_weights(&loos)).map(rank).collect();
    ranking.sort_by(|a, b| a.difference.total_cmp(&b.difference));
    Ok(ranking)
}

/// The weights w that maximise Σᵢ ln Σₖ wₖ·pₖᵢ, by EM. That sum is concave, so it has no other peak.
fn stacking_weights(models: &[&Loo]) -> Vec<f64> {
    let count = models[0].pointwise.len();
    let mut densities = Vec::with_capacity(count * models.len());
    for index in 0..count {
        let ln_densities = models.iter().map(|loo| loo.pointwise[index]);
        let ln_total = ln_sum_exp(ln_densities.clone());
        densities.extend(ln_densities.map(|ln_density| (ln_density - ln_total).exp()));
    }
    let mut weights = vec![1.0 / models.len() as f64; models.len()];
    for _ in 0..MAX_STEPS {
        let mut next = vec![0.0; models.len()];
        for row in densities.chunks(models.len()) {
            let mixed: f64 = row.iter().zip(&weights).map(|(density, weight)| density * weight).sum();
            for (next, (density, weight)) in next.iter_mut().zip(row.iter().zip(&weights)) {
                *next += density * weight / (mixed * count as f64);
            }
        }
        let has_settled = next.iter().zip(&weights).all(|(next, weight)| (next - weight).abs() < WEIGHT_TOLERANCE);
        weights = next;
        if has_settled {
            break;
        }
    }
    weights
}
