//! Distributions on the whole real line.

use std::f64::consts::PI;

use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use statrs::function::gamma::ln_gamma;

use super::{Gamma, finite, positive};
use crate::error::Error;
use crate::special::{LN_ROOT_TAU, Tails};

univariate!(discrete: false, ln_pdf, Normal, StudentT, Cauchy);

/// The normal distribution.
#[derive(Clone, Copy, Debug)]
pub struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    /// Fails unless the mean is finite and the standard deviation positive.
    pub fn new(mean: f64, sd: f64) -> Result<Self, Error> {
        Ok(Self { mean: finite("the mean", mean)?, sd: positive("the standard deviation", sd)? })
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        -0.5 * ((x - self.mean) / self.sd).powi(2) - self.sd.ln() - LN_ROOT_TAU
    }

    pub(super) fn tails(&self, x: f64) -> Tails {
        Tails::normal((x - self.mean) / self.sd)
    }
}

impl Distribution<f64> for Normal {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        self.mean + self.sd * rng.sample::<f64, _>(StandardNormal)
    }
}

/// Student's t, shifted and scaled.
#[derive(Clone, Copy, Debug)]
pub struct StudentT {
    dof: f64,
    location: f64,
    scale: f64,
    /// A t variate is a normal one whose precision is drawn from this.
    precision: Gamma,
}

impl StudentT {
    /// Fails unless the degrees of freedom and the scale are positive.
    pub fn new(dof: f64, location: f64, scale: f64) -> Result<Self, Error> {
        Ok(Self {
            dof: positive("the degrees of freedom", dof)?,
            location: finite("the location", location)?,
            scale: positive("the scale", scale)?,
            precision: Gamma::new(0.5 * dof, 0.5 * dof)?,
        })
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        let power = 0.5 * (self.dof + 1.0);
        let z = (x - self.location) / self.scale;
        let normaliser = ln_gamma(0.5 * self.dof) - ln_gamma(power) + 0.5 * (self.dof * PI).ln() + self.scale.ln();
        -power * (z * z / self.dof).ln_1p() - normaliser
    }

    /// Half of the logit of a Beta(ν/2, ν/2) variate is asinh(t/√ν), for a t variate.
    fn tails(&self, x: f64) -> Tails {
        let z = (x - self.location) / self.scale;
        Tails::beta(2.0 * (z / self.dof.sqrt()).asinh(), 0.5 * self.dof, 0.5 * self.dof)
    }
}

impl Distribution<f64> for StudentT {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        let z: f64 = rng.sample(StandardNormal);
        let precision = self.precision.sample(rng);
        self.location + self.scale * z / precision.sqrt()
    }
}

/// The Cauchy distribution: Student's t with one degree of freedom.
#[derive(Clone, Copy, Debug)]
pub struct Cauchy(StudentT);

impl Cauchy {
    /// Fails unless the location is finite and the scale positive.
    pub fn new(location: f64, scale: f64) -> Result<Self, Error> {
        StudentT::new(1.0, location, scale).map(Self)
    }

    /// The logarithm of the density at `x`.
    pub fn ln_pdf(&self, x: f64) -> f64 {
        self.0.ln_pdf(x)
    }

    fn tails(&self, x: f64) -> Tails {
        self.0.tails(x)
    }
}

impl Distribution<f64> for Cauchy {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        self.0.sample(rng)
    }
}
