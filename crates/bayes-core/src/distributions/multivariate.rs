//! Distributions of vectors and of matrices.

use std::f64::consts::LN_2;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use statrs::function::{beta::ln_beta, gamma::ln_gamma};

use super::{Gamma, SUM_TOLERANCE, finite, positive};
use crate::error::{Error, require};
use crate::special::{LN_ROOT_TAU, ln_sum_exp};

/// The most rows of an LKJ matrix. Chosen by hand: one such draw already takes 800 MB.
const MAX_LKJ_SIZE: usize = 10_000;

/// The Dirichlet distribution of shares that add up to 1. Their means are in proportion to the shapes.
#[derive(Clone, Debug)]
pub struct Dirichlet {
    shapes: Array1<f64>,
}

impl Dirichlet {
    /// Fails unless there is a shape, and every shape is positive.
    pub fn new(shapes: Array1<f64>) -> Result<Self, Error> {
        require(!shapes.is_empty(), "the number of shapes", "at least 1", 0.0)?;
        for &shape in &shapes {
            positive("every shape", shape)?;
        }
        Ok(Self { shapes })
    }

    /// The log-density of all shares but the last; NaN for a vector of another length.
    pub fn ln_pdf(&self, x: ArrayView1<'_, f64>) -> f64 {
        if x.len() != self.shapes.len() {
            return f64::NAN;
        }
        if x.iter().any(|&share| share <= 0.0) || (x.sum() - 1.0).abs() > SUM_TOLERANCE {
            return f64::NEG_INFINITY;
        }
        let each = self.shapes.iter().zip(x).map(|(&shape, share)| (shape - 1.0) * share.ln() - ln_gamma(shape));
        each.sum::<f64>() + ln_gamma(self.shapes.sum())
    }
}

impl Distribution<Array1<f64>> for Dirichlet {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Array1<f64> {
        let ln_gammas = self.shapes.mapv(|shape| Gamma::draw_ln(shape, rng));
        let ln_total = ln_sum_exp(ln_gammas.iter().copied());
        (ln_gammas - ln_total).exp()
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
            let b = gamma.shape();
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
