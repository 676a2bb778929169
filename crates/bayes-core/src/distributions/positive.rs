//! Distributions of positive numbers, and of shares.

use rand::Rng;
use rand_distr::{Distribution, Exp1};
use statrs::function::{beta::ln_beta, gamma::ln_gamma};

use super::{Normal, positive};
use crate::error::Error;
use crate::special::{Tails, ln_1m_exp, ln_logistic, logit};

univariate!(discrete: false, ln_pdf, Gamma, InverseGamma, Exponential, LogNormal, Beta);

/// The gamma distribution, with mean shape/rate.
#[derive(Clone, Copy, Debug)]
pub struct Gamma {
    shape: f64,
    rate: f64,
    /// The same shape with a rate of 1.
    standard: rand_distr::Gamma<f64>,
}

impl Gamma {
    /// Fails unless the shape and the rate are positive.
    pub fn new(shape: f64, rate: f64) -> Result<Self, Error> {
        let standard = rand_distr::Gamma::new(positive("the shape", shape)?, 1.0);
        let standard = standard.map_err(|error| Error::Model(error.to_string()))?;
        Ok(Self { shape, rate: positive("the rate", rate)?, standard })
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        if x <= 0.0 {
            return f64::NEG_INFINITY;
        }
        self.shape * self.rate.ln() - ln_gamma(self.shape) + (self.shape - 1.0) * x.ln() - self.rate * x
    }

    pub(super) fn shape(&self) -> f64 {
        self.shape
    }

    /// The logarithm of a draw. A small shape gives draws that underflow, so it is raised by 1 and taken back.
    pub(super) fn draw_ln<R: Rng + ?Sized>(shape: f64, rng: &mut R) -> f64 {
        let raised = Self::new(shape + 1.0, 1.0).map_or(f64::NAN, |gamma| gamma.sample(rng));
        raised.ln() - rng.sample::<f64, _>(Exp1) / shape
    }

    fn tails(&self, x: f64) -> Tails {
        if x <= 0.0 { Tails::BELOW_ALL } else { Tails::gamma(x.ln() + self.rate.ln(), self.shape) }
    }
}

impl Distribution<f64> for Gamma {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        self.standard.sample(rng) / self.rate
    }
}

/// The distribution of 1/x for a gamma x: its density is ∝ x^−(shape + 1)·exp(−scale/x).
#[derive(Clone, Copy, Debug)]
pub struct InverseGamma(Gamma);

impl InverseGamma {
    /// Fails unless the shape and the scale are positive.
    pub fn new(shape: f64, scale: f64) -> Result<Self, Error> {
        Gamma::new(shape, positive("the scale", scale)?).map(Self)
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        if x <= 0.0 { f64::NEG_INFINITY } else { self.0.ln_pdf(1.0 / x) - 2.0 * x.ln() }
    }

    fn tails(&self, x: f64) -> Tails {
        if x <= 0.0 { Tails::BELOW_ALL } else { self.0.tails(1.0 / x).mirrored() }
    }
}

impl Distribution<f64> for InverseGamma {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        1.0 / self.0.sample(rng)
    }
}

/// The exponential distribution, with mean 1/rate.
#[derive(Clone, Copy, Debug)]
pub struct Exponential {
    rate: f64,
}

impl Exponential {
    /// Fails unless the rate is positive.
    pub fn new(rate: f64) -> Result<Self, Error> {
        Ok(Self { rate: positive("the rate", rate)? })
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        if x < 0.0 { f64::NEG_INFINITY } else { self.rate.ln() - self.rate * x }
    }

    fn tails(&self, x: f64) -> Tails {
        let upper = -self.rate * x;
        if x <= 0.0 { Tails::BELOW_ALL } else { Tails { lower: ln_1m_exp(upper), upper } }
    }
}

impl Distribution<f64> for Exponential {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        rng.sample::<f64, _>(Exp1) / self.rate
    }
}

/// The distribution of eˣ for a normal x.
#[derive(Clone, Copy, Debug)]
pub struct LogNormal(Normal);

impl LogNormal {
    /// Takes the mean and the standard deviation of the logarithm, and fails as [`Normal::new`] does.
    pub fn new(ln_mean: f64, ln_sd: f64) -> Result<Self, Error> {
        Normal::new(ln_mean, ln_sd).map(Self)
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        if x <= 0.0 { f64::NEG_INFINITY } else { self.0.ln_pdf(x.ln()) - x.ln() }
    }

    fn tails(&self, x: f64) -> Tails {
        if x <= 0.0 { Tails::BELOW_ALL } else { self.0.tails(x.ln()) }
    }
}

impl Distribution<f64> for LogNormal {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        self.0.sample(rng).exp()
    }
}

/// The beta distribution on (0, 1), with mean a/(a + b).
#[derive(Clone, Copy, Debug)]
pub struct Beta {
    a: f64,
    b: f64,
}

impl Beta {
    /// Fails unless both shapes are positive.
    pub fn new(a: f64, b: f64) -> Result<Self, Error> {
        Ok(Self { a: positive("the first shape", a)?, b: positive("the second shape", b)? })
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        if x <= 0.0 || x >= 1.0 {
            return f64::NEG_INFINITY;
        }
        (self.a - 1.0) * x.ln() + (self.b - 1.0) * (-x).ln_1p() - ln_beta(self.a, self.b)
    }

    fn tails(&self, x: f64) -> Tails {
        Tails::beta(logit(x.clamp(0.0, 1.0)), self.a, self.b)
    }
}

impl Distribution<f64> for Beta {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        let ln_first = Gamma::draw_ln(self.a, rng);
        let ln_second = Gamma::draw_ln(self.b, rng);
        ln_logistic(ln_first - ln_second).exp()
    }
}
