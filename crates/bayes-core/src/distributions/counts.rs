//! Distributions of counts.

use rand::Rng;
use rand_distr::Distribution;
use statrs::function::gamma::ln_gamma;

use super::{Gamma, finite, is_count, positive};
use crate::block::{Block, Lanes, Special};
use crate::error::{Error, require};
use crate::special::{Tails, ln_logistic, logit};

univariate!(discrete: true, ln_pmf, Binomial, Poisson, NegativeBinomial);

/// The most trials, and the greatest mean count: 2⁵³, past which an `f64` skips whole numbers.
const MAX_COUNT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// count·ln p, which is 0 for no count even if p is 0.
fn times(count: f64, ln_p: f64) -> f64 {
    if count == 0.0 { 0.0 } else { count * ln_p }
}

/// The number of successes in independent trials. With one trial it is the Bernoulli distribution.
#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    trials: u64,
    /// ln(p/(1 − p)), which tells a p near 1 from 1.
    logit: f64,
}

impl Binomial {
    /// Fails unless the probability of a success is from 0 to 1.
    pub fn new(trials: u64, probability: f64) -> Result<Self, Error> {
        require((0.0..=1.0).contains(&probability), "the probability", "from 0 to 1", probability)?;
        Self::from_logit(trials, logit(probability))
    }

    /// Takes the log-odds of a success. Fails if they are NaN.
    pub fn from_logit(trials: u64, logit: f64) -> Result<Self, Error> {
        require(!logit.is_nan(), "the logit", "a number", logit)?;
        require(trials as f64 <= MAX_COUNT, "the number of trials", "at most 2^53", trials as f64)?;
        Ok(Self { trials, logit })
    }

    fn ln_pmf(&self, successes: f64) -> f64 {
        let trials = self.trials as f64;
        if !is_count(successes) || successes > trials {
            return f64::NEG_INFINITY;
        }
        let failures = trials - successes;
        let ln_ways = ln_gamma(trials + 1.0) - ln_gamma(successes + 1.0) - ln_gamma(failures + 1.0);
        ln_ways + times(successes, ln_logistic(self.logit)) + times(failures, ln_logistic(-self.logit))
    }

    fn tails(&self, x: f64) -> Tails {
        Tails::beta(-self.logit, self.trials as f64 - x.floor(), x.floor() + 1.0)
    }
}

impl Distribution<f64> for Binomial {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        // The rarer outcome is drawn, since its probability is the exact one.
        let rarer = rand_distr::Binomial::new(self.trials, ln_logistic(-self.logit.abs()).exp());
        let count = rarer.map_or(f64::NAN, |rarer| rarer.sample(rng) as f64);
        if self.logit > 0.0 { self.trials as f64 - count } else { count }
    }
}

/// The Poisson distribution, whose mean and variance are its rate.
#[derive(Clone, Copy, Debug)]
pub struct Poisson {
    ln_rate: f64,
}

impl Poisson {
    /// Fails unless the rate is from 0 to 2⁵³.
    pub fn new(rate: f64) -> Result<Self, Error> {
        require((0.0..=MAX_COUNT).contains(&rate), "the rate", "from 0 to 2^53", rate)?;
        Ok(Self { ln_rate: rate.ln() })
    }

    fn ln_pmf(&self, count: f64) -> f64 {
        if !is_count(count) {
            return f64::NEG_INFINITY;
        }
        times(count, self.ln_rate) - self.ln_rate.exp() - ln_gamma(count + 1.0)
    }

    fn tails(&self, x: f64) -> Tails {
        if x == f64::INFINITY { Tails::ABOVE_ALL } else { Tails::gamma(self.ln_rate, x.floor() + 1.0).mirrored() }
    }
}

impl Distribution<f64> for Poisson {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        draw_poisson(self.ln_rate.exp(), rng)
    }
}

fn draw_poisson<R: Rng + ?Sized>(rate: f64, rng: &mut R) -> f64 {
    // `rand_distr` refuses a rate of 0, and one so large that a draw differs from it by no digit that matters.
    rand_distr::Poisson::new(rate).map_or(rate, |poisson| poisson.sample(rng))
}

/// The negative binomial distribution: counts with the variance mean + mean²/shape.
#[derive(Clone, Copy, Debug)]
pub struct NegativeBinomial {
    /// ln(mean/shape)
    logit: f64,
    shape: f64,
}

impl NegativeBinomial {
    /// Fails unless the mean and the shape are positive. A large shape gives the Poisson distribution.
    pub fn new(mean: f64, shape: f64) -> Result<Self, Error> {
        Self::from_ln_mean(positive("the mean", mean)?.ln(), shape)
    }

    pub(crate) fn from_ln_mean(ln_mean: f64, shape: f64) -> Result<Self, Error> {
        let shape = positive("the shape", shape)?;
        Ok(Self { logit: finite("the logarithm of the mean", ln_mean)? - shape.ln(), shape })
    }

    fn ln_pmf(&self, count: f64) -> f64 {
        if !is_count(count) {
            return f64::NEG_INFINITY;
        }
        let ln_rising = Block::splat(self.shape).ln_rising_factorial(Block::splat(count)).value.0[0];
        ln_rising - ln_gamma(count + 1.0) + count * ln_logistic(self.logit) + self.shape * ln_logistic(-self.logit)
    }

    fn tails(&self, x: f64) -> Tails {
        if x == f64::INFINITY { Tails::ABOVE_ALL } else { Tails::beta(-self.logit, self.shape, x.floor() + 1.0) }
    }
}

impl Distribution<f64> for NegativeBinomial {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        let ln_rate = Gamma::draw_ln(self.shape, rng) + self.logit;
        draw_poisson(ln_rate.exp(), rng)
    }
}
