//! The Laplace approximation: a normal distribution at the peak of the unconstrained density.

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::density::LogDensity;
use crate::error::{Error, require};
use crate::graph::Model;
use crate::loo::smooth;
use crate::special::LN_ROOT_TAU;

/// The most coordinates. Chosen by hand: the Hessian then takes 200 MB, and its factor some seconds.
const MAX_DIM: usize = 5000;
/// The most numbers in the draws (8 GiB). Chosen by hand, to refuse before memory runs out.
const MAX_VALUES: f64 = (1_u64 << 30) as f64;
/// The step of a central difference, as a share of a coordinate's scale. It is near ∛ε.
const DIFFERENCE_STEP: f64 = 1e-5;

/// A normal approximation to a posterior, in the unconstrained coordinates.
///
/// It takes milliseconds where NUTS takes seconds, and is good where the data far outweigh the parameters. It is poor
/// for the scale of a hierarchical model. Read [`pareto_k`](Self::pareto_k) before you trust it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Laplace {
    /// The peak of the unconstrained density, Jacobians included, which is the approximation's mean.
    pub position: Vec<f64>,
    /// The approximation's covariance: the inverse of minus the Hessian at the peak.
    pub covariance: Array2<f64>,
    /// The logarithm of the density's integral. With proper priors, none of them cut, it is the marginal likelihood.
    pub ln_evidence: f64,
    /// Independent draws as draw × value, constrained, in the order of [`LogDensity::names`].
    pub draws: Array2<f64>,
    /// The tail shape of the draws' importance weights. Under 0.5 the approximation is close, and over 0.7 it is not.
    pub pareto_k: f64,
}

impl Model {
    /// Finds the peak from an unconstrained position, fits a normal distribution there, and draws from that.
    ///
    /// # Errors
    /// As [`mode`](Self::mode), and [`Error::Optimiser`] if the search ends at no peak that is curved all round. A
    /// model may have at most 5,000 coordinates.
    pub fn laplace(&self, start: &[f64], draws: usize, seed: u64) -> Result<Laplace, Error> {
        let dim = self.dim();
        let value_count = self.names().len();
        require(dim <= MAX_DIM, "the number of coordinates", "at most 5,000", dim as f64)?;
        let size = draws as f64 * value_count.max(1) as f64;
        require(size <= MAX_VALUES, "draws × values", "at most 2^30", size)?;
        let peak = self.peak(start)?;
        if !peak.converged {
            return Err(Error::Optimiser(format!("it found no peak: {}", peak.stopped)));
        }
        let Some(precision) = self.minus_hessian(&peak.position).cholesky() else {
            return Err(Error::Optimiser("the density is flat in some direction at its peak".to_owned()));
        };

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut workspace = self.workspace();
        let mut gradient = vec![0.0; dim];
        let mut values = Array2::zeros((draws, value_count));
        let mut ln_weights = Vec::with_capacity(draws);
        for mut row in values.rows_mut() {
            // With the precision L·Lᵀ, the solution of Lᵀ·x = z has the covariance that is its inverse.
            let mut position = DVector::<f64>::from_fn(dim, |_, _| rng.sample(StandardNormal));
            let ln_proposal = -0.5 * position.norm_squared();
            precision.l_dirty().tr_solve_lower_triangular_mut(&mut position);
            position += DVector::from_column_slice(&peak.position);
            let ln_weight = self.gradient(&mut workspace, position.as_slice(), &mut gradient) - ln_proposal;
            ln_weights.push(if ln_weight.is_finite() { ln_weight } else { f64::NEG_INFINITY });
            self.report(&mut workspace, position.as_slice(), &mut rng, row.as_slice_mut().unwrap_or_default());
        }

        let covariance = precision.inverse();
        Ok(Laplace {
            covariance: Array2::from_shape_fn((dim, dim), |at| covariance[at]),
            ln_evidence: peak.log_density + dim as f64 * LN_ROOT_TAU - 0.5 * precision.ln_determinant(),
            position: peak.position,
            draws: values,
            pareto_k: smooth(&mut ln_weights),
        })
    }

    /// By central differences of the gradient. A first pass finds each coordinate's scale, for the second one's step.
    fn minus_hessian(&self, position: &[f64]) -> DMatrix<f64> {
        let dim = self.dim();
        let mut workspace = self.workspace();
        let mut column = |index: usize, step: f64| {
            let mut moved = position.to_vec();
            let mut gradient_at = |coordinate: f64| {
                let mut gradient = DVector::zeros(dim);
                moved[index] = coordinate;
                self.gradient(&mut workspace, &moved, gradient.as_mut_slice());
                gradient
            };
            let (low, high) = (position[index] - step, position[index] + step);
            (gradient_at(low) - gradient_at(high)) / (high - low)
        };
        let mut matrix = DMatrix::zeros(dim, dim);
        for (index, coordinate) in position.iter().enumerate() {
            let curvature = column(index, DIFFERENCE_STEP * (1.0 + coordinate.abs()))[index];
            let step = (DIFFERENCE_STEP / curvature.sqrt()).max(coordinate.abs() * f64::EPSILON.sqrt());
            matrix.set_column(index, &column(index, step));
        }
        (matrix.transpose() + matrix) * 0.5
    }
}
