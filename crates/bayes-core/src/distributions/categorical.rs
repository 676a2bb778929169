//! The distribution of one category among several.

use rand::Rng;
use rand_distr::Distribution;

use super::{SUM_TOLERANCE, finite, is_count};
use crate::error::{Error, require};
use crate::special::{Tails, ln_1m_exp, ln_logistic, ln_sum_exp};

univariate!(discrete: true, ln_pmf, Categorical);

/// One of several categories, which count from 0.
#[derive(Clone, Debug)]
pub struct Categorical {
    pub(super) ln_probabilities: Vec<f64>,
}

impl Categorical {
    /// Fails unless the probabilities add up to 1, and none is negative.
    pub fn new(probabilities: &[f64]) -> Result<Self, Error> {
        for &probability in probabilities {
            require(probability >= 0.0, "every probability", "at least 0", probability)?;
        }
        let sum: f64 = probabilities.iter().sum();
        require((sum - 1.0).abs() <= SUM_TOLERANCE, "the sum of the probabilities", "1", sum)?;
        Ok(Self { ln_probabilities: probabilities.iter().map(|probability| (probability / sum).ln()).collect() })
    }

    /// The probabilities are in proportion to exp(logit). Fails unless the sum of those is positive and finite.
    pub fn from_logits(logits: &[f64]) -> Result<Self, Error> {
        let ln_total = finite("the logarithm of Σ exp(logit)", ln_sum_exp(logits.iter().copied()))?;
        Ok(Self { ln_probabilities: logits.iter().map(|logit| logit - ln_total).collect() })
    }

    /// The ordered logit: P(X ≤ k) = logistic(cutₖ − location). Fails unless the cut points are finite and rise.
    pub fn ordered_logit(location: f64, cuts: &[f64]) -> Result<Self, Error> {
        finite("the location", location)?;
        let mut ln_probabilities = Vec::with_capacity(cuts.len() + 1);
        let mut lower = f64::NEG_INFINITY;
        for &upper in cuts.iter().chain([&f64::INFINITY]) {
            require(upper > lower, "every cut point", "finite, and above the one before", upper)?;
            ln_probabilities
                .push(ln_logistic(location - lower) + ln_logistic(upper - location) + ln_1m_exp(lower - upper));
            lower = upper;
        }
        Ok(Self { ln_probabilities })
    }

    fn ln_pmf(&self, category: f64) -> f64 {
        let listed = self.ln_probabilities.get(category as usize).filter(|_| is_count(category));
        listed.copied().unwrap_or(f64::NEG_INFINITY)
    }

    fn tails(&self, x: f64) -> Tails {
        let count_up_to_x = ((x + 1.0) as usize).min(self.ln_probabilities.len());
        let (lower, upper) = self.ln_probabilities.split_at(count_up_to_x);
        Tails { lower: ln_sum_exp(lower.iter().copied()), upper: ln_sum_exp(upper.iter().copied()) }
    }
}

impl Distribution<f64> for Categorical {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        let mut remaining: f64 = rng.random();
        // Should rounding leave something over, the last possible category takes it.
        let mut chosen = 0;
        for (category, ln_probability) in self.ln_probabilities.iter().enumerate() {
            if remaining >= 0.0 && ln_probability.is_finite() {
                chosen = category;
                remaining -= ln_probability.exp();
            }
        }
        chosen as f64
    }
}
