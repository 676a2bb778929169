//! Distributions with fixed parameters: their log-densities, and sampling through [`rand`]'s `Distribution`.
//!
//! The same distributions are terms of a model as methods of [`Builder`](crate::Builder).

use std::f64::consts::{LN_2, PI};

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use statrs::function::{beta::ln_beta, gamma::ln_gamma};

use crate::error::{Error, require};

/// ln √(2π)
pub(crate) const LN_ROOT_TAU: f64 = 0.918_938_533_204_672_8;

/// The most rows of an LKJ matrix. Chosen by hand: one such draw already takes 800 MB.
const MAX_LKJ_SIZE: usize = 10_000;

fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite(), name, "finite", value).map(|()| value)
}

fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite() && value > 0.0, name, "positive and finite", value).map(|()| value)
}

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
}

impl Distribution<f64> for Cauchy {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        self.0.sample(rng)
    }
}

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
}

impl Distribution<f64> for InverseGamma {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        1.0 / self.0.sample(rng)
    }
}

/// The multivariate normal distribution with covariance L·Lᵀ.
#[derive(Clone, Debug)]
pub struct MultiNormal {
    mean: Array1<f64>,
    factor: Array2<f64>,
}

impl MultiNormal {
    /// Fails unless `factor` is as wide and as high as the mean, and lower triangular with a positive diagonal.
    pub fn new(mean: Array1<f64>, factor: Array2<f64>) -> Result<Self, Error> {
        let size = mean.len();
        require(factor.dim() == (size, size), "the mean's length", "the factor's height and width", size as f64)?;
        for &entry in mean.iter().chain(&factor) {
            finite("every entry", entry)?;
        }
        for ((i, j), &entry) in factor.indexed_iter() {
            require(j != i || entry > 0.0, "the factor's diagonal", "positive", entry)?;
            require(j <= i || entry == 0.0, "an entry above the factor's diagonal", "zero", entry)?;
        }
        Ok(Self { mean, factor })
    }

    /// The log-density; NaN for a vector of another length.
    pub fn ln_pdf(&self, x: ArrayView1<'_, f64>) -> f64 {
        if x.len() != self.mean.len() {
            return f64::NAN;
        }
        // Solves L·z = x − mean, row by row.
        let mut z = Array1::zeros(x.len());
        for (i, row) in self.factor.rows().into_iter().enumerate() {
            z[i] = (x[i] - self.mean[i] - row.dot(&z)) / row[i];
        }
        let ln_normaliser: f64 = self.factor.diag().iter().map(|entry| entry.ln() + LN_ROOT_TAU).sum();
        -0.5 * z.dot(&z) - ln_normaliser
    }
}

impl Distribution<Array1<f64>> for MultiNormal {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Array1<f64> {
        let z = Array1::<f64>::from_shape_simple_fn(self.mean.len(), || rng.sample(StandardNormal));
        &self.mean + self.factor.dot(&z)
    }
}

/// The Cholesky factor of a correlation matrix Ω with density ∝ det(Ω)^(η − 1) (Lewandowski, Kurowicka and Joe).
#[derive(Clone, Debug)]
pub struct Lkj {
    eta: f64,
    /// The partial correlations of column j are 2B − 1, where B ~ Beta(b, b) with this gamma's shape for b.
    columns: Vec<Gamma>,
}

impl Lkj {
    /// Fails unless η is positive and the size from 1 to 10,000.
    pub fn new(size: usize, eta: f64) -> Result<Self, Error> {
        require((1..=MAX_LKJ_SIZE).contains(&size), "the size", "from 1 to 10,000", size as f64)?;
        positive("the LKJ shape", eta)?;
        let columns = (2..=size).map(|next| Gamma::new(eta + 0.5 * (size - next) as f64, 1.0));
        Ok(Self { eta, columns: columns.collect::<Result<_, _>>()? })
    }

    /// The log-density of the entries below the diagonal; NaN for a matrix of another size.
    pub fn ln_pdf(&self, factor: ArrayView2<'_, f64>) -> f64 {
        if factor.dim() != (self.size(), self.size()) {
            return f64::NAN;
        }
        let ln_kernel: f64 = self.powers().zip(factor.diag()).map(|(power, entry)| power * entry.ln()).sum();
        ln_kernel - self.ln_normaliser()
    }

    fn size(&self) -> usize {
        self.columns.len() + 1
    }

    /// The power of each diagonal entry in the density.
    pub(crate) fn powers(&self) -> impl Iterator<Item = f64> {
        (1..=self.size()).map(|row| (self.size() - row) as f64 + 2.0 * self.eta - 2.0)
    }

    /// The logarithm of the constant that the density is divided by.
    pub(crate) fn ln_normaliser(&self) -> f64 {
        let column_term = |(column, gamma): (usize, &Gamma)| {
            let entries_below_diagonal = (self.columns.len() - column) as f64;
            let b = gamma.shape;
            entries_below_diagonal * ((2.0 * b - 1.0) * LN_2 + ln_beta(b, b))
        };
        self.columns.iter().enumerate().map(column_term).sum()
    }
}

impl Distribution<Array2<f64>> for Lkj {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Array2<f64> {
        let mut factor = Array2::zeros((self.size(), self.size()));
        for i in 0..self.size() {
            let mut remaining_length = 1.0;
            for (j, gamma) in self.columns[..i].iter().enumerate() {
                // a/(a + b) is a beta variate, which this stretches onto (−1, 1).
                let a = gamma.sample(rng);
                let b = gamma.sample(rng);
                let partial = (a - b) / (a + b).max(f64::MIN_POSITIVE);
                factor[(i, j)] = partial * remaining_length;
                remaining_length *= (1.0 - partial * partial).sqrt();
            }
            factor[(i, i)] = remaining_length;
        }
        factor
    }
}
