//! Distributions that are made of others.

use rand::{Rng, RngCore};
use rand_distr::{Distribution, Exp1};

use super::{Categorical, Univariate};
use crate::error::{Error, require};
use crate::special::{Tails, ln_sum_exp};

/// Draws that are tried before the distribution function is inverted. Chosen by hand: an inversion costs more.
const REJECTION_TRIES: usize = 32;

/// A value of one of several components, which is chosen at random.
#[derive(Clone, Debug)]
pub struct Mixture<D> {
    choice: Categorical,
    components: Vec<D>,
}

impl<D: Univariate> Mixture<D> {
    /// Fails unless each component has a weight, the weights add up to 1, and all or none of them are discrete.
    pub fn new(weights: &[f64], components: Vec<D>) -> Result<Self, Error> {
        let count = components.len();
        require(weights.len() == count, "the number of weights", "that of the components", weights.len() as f64)?;
        let discrete = components.iter().filter(|component| component.is_discrete()).count();
        require(
            discrete == 0 || discrete == count,
            "the number of discrete components",
            "all or none",
            discrete as f64,
        )?;
        Ok(Self { choice: Categorical::new(weights)?, components })
    }

    /// ln Σ weight·exp(of(component))
    fn ln_mean(&self, of: impl Fn(&D) -> f64) -> f64 {
        let weighted = self.choice.ln_probabilities.iter().zip(&self.components);
        let summands: Vec<f64> = weighted.map(|(ln_weight, component)| ln_weight + of(component)).collect();
        ln_sum_exp(summands.iter().copied())
    }
}

impl<D: Univariate> Univariate for Mixture<D> {
    fn ln_pdf(&self, x: f64) -> f64 {
        self.ln_mean(|component| component.ln_pdf(x))
    }

    fn ln_cdf(&self, x: f64) -> f64 {
        self.ln_mean(|component| component.ln_cdf(x))
    }

    fn ln_ccdf(&self, x: f64) -> f64 {
        self.ln_mean(|component| component.ln_ccdf(x))
    }

    fn draw(&self, rng: &mut dyn RngCore) -> f64 {
        let chosen = self.choice.draw(rng) as usize;
        self.components[chosen].draw(rng)
    }

    fn is_discrete(&self) -> bool {
        self.components.iter().any(Univariate::is_discrete)
    }
}

impl<D: Univariate> Distribution<f64> for Mixture<D> {
    fn sample<R: Rng + ?Sized>(&self, mut rng: &mut R) -> f64 {
        self.draw(&mut rng)
    }
}

/// A distribution that is cut to a range, with both ends included, and scaled up to a total of 1.
#[derive(Clone, Debug)]
pub struct Truncated<D> {
    whole: D,
    low: f64,
    high: f64,
    /// The whole distribution's tails just below the range.
    before: Tails,
    /// The logarithm of the probability that the whole distribution gives the range.
    ln_mass: f64,
}

fn tails(distribution: &impl Univariate, x: f64) -> Tails {
    Tails { lower: distribution.ln_cdf(x), upper: distribution.ln_ccdf(x) }
}

impl<D: Univariate> Truncated<D> {
    /// Either end may be infinite. Fails unless the range has some probability.
    pub fn new(whole: D, low: f64, high: f64) -> Result<Self, Error> {
        require(low <= high, "the upper end", "at least the lower end", high)?;
        let before = tails(&whole, if whole.is_discrete() { low.ceil() - 1.0 } else { low });
        let ln_mass = before.ln_mass_up_to(tails(&whole, high));
        require(ln_mass.is_finite(), "the probability of the range", "positive", ln_mass.exp())?;
        Ok(Self { whole, low, high, before, ln_mass })
    }

    /// The least x whose [`ln_cdf`](Univariate::ln_cdf) reaches `ln_level`, by bisection over all `f64`s.
    fn quantile(&self, ln_level: f64) -> f64 {
        // Read as integers, with the negative ones turned round, floats keep their order.
        let turn = |bits: i64| if bits < 0 { bits ^ i64::MAX } else { bits };
        let float = |rank: i64| f64::from_bits(turn(rank) as u64);
        let mut low = turn(self.low.to_bits() as i64);
        let mut high = turn(self.high.to_bits() as i64);
        while low < high {
            let middle = ((i128::from(low) + i128::from(high)) >> 1) as i64;
            if self.ln_cdf(float(middle)) >= ln_level {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        float(high)
    }
}

impl<D: Univariate> Univariate for Truncated<D> {
    fn ln_pdf(&self, x: f64) -> f64 {
        if x < self.low || x > self.high { f64::NEG_INFINITY } else { self.whole.ln_pdf(x) - self.ln_mass }
    }

    fn ln_cdf(&self, x: f64) -> f64 {
        if x < self.low {
            return f64::NEG_INFINITY;
        }
        self.before.ln_mass_up_to(tails(&self.whole, x.min(self.high))) - self.ln_mass
    }

    fn ln_ccdf(&self, x: f64) -> f64 {
        if x < self.low {
            return 0.0;
        }
        tails(&self.whole, x.min(self.high)).ln_mass_up_to(tails(&self.whole, self.high)) - self.ln_mass
    }

    fn draw(&self, rng: &mut dyn RngCore) -> f64 {
        let mut tries = std::iter::repeat_with(|| self.whole.draw(rng)).take(REJECTION_TRIES);
        let inside = tries.find(|x| (self.low..=self.high).contains(x));
        inside.unwrap_or_else(|| self.quantile(-rng.sample::<f64, _>(Exp1)))
    }

    fn is_discrete(&self) -> bool {
        self.whole.is_discrete()
    }
}

impl<D: Univariate> Distribution<f64> for Truncated<D> {
    fn sample<R: Rng + ?Sized>(&self, mut rng: &mut R) -> f64 {
        self.draw(&mut rng)
    }
}
