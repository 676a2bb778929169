//! Finds the directions in which the posterior is wider or narrower than a diagonal mass matrix has it.
//!
//! The draws x and their gradients g come centred, and scaled by that diagonal. Where it is right, g = −x. So the
//! principal components of x + g span what it gets wrong, and the noise in all other directions cancels. In that
//! subspace, the covariance Σ with the least Fisher divergence solves Σ·Cov(g)·Σ = Cov(x), as in Seyboldt, Carlson and
//! Carpenter, *Preconditioning Hamiltonian Monte Carlo by minimizing Fisher Divergence*.
//!
//! Fitted to few draws, Σ is mostly noise, and can slow a chain a hundredfold. So each of its eigenvectors is tested on
//! draws that were held out. It is kept only if they agree, and gets the variance that they show.

use std::ops::Range;

use nalgebra::{DMatrix, DVectorView, Dyn, SymmetricEigen};

use super::subspace::{axes, outside, principal_components, squared_length};
use crate::block::{Block, Columns, Lanes, flat, flat_mut};
use crate::nuts::settings::MassMatrix;

/// Up to this dimension, every direction is a candidate.
const MAX_SMALL_DIM: usize = 32;
/// The candidates of a larger model, beyond twice the directions that it has. Also the most of a low-rank matrix.
const NEW_CANDIDATES: usize = 8;
/// The most candidates. The search takes time in their cube.
const MAX_CANDIDATES: usize = 256;
/// More draws than so many for each candidate are not worth their time.
const DRAWS_PER_CANDIDATE: usize = 32;
/// The first of so many parts of the draws is held out.
const PARTS: usize = 3;
/// What is added to both covariances, as a share of their mean variance. It leaves unexplored directions as they are.
const RIDGE: f64 = 2e-8;
/// A direction is worth its cost if the logarithm of its variance is further than this from 0, besides noise.
const MIN_LN_VARIANCE: f64 = 0.33;
/// That noise, times the root of the number of held-out draws.
const LN_VARIANCE_NOISE: f64 = 1.5;
/// The step size hangs on Σ 1/variance² over all directions. A narrow one is kept if it adds this share to that sum.
const MIN_NARROW_SHARE: f64 = 0.1;
/// The greatest variance, and the inverse of the least. Past that, rounding would show in the kinetic energy.
const MAX_VARIANCE: f64 = 1e8;
/// The most iterations of an eigendecomposition, for each row. It needs two or three.
const MAX_ITERATIONS_PER_ROW: usize = 30;

/// A column for each draw.
pub(super) struct Draws {
    pub positions: Columns,
    pub gradients: Columns,
}

/// A direction of length 1, and the posterior's variance along it.
pub(super) struct Found {
    pub direction: Vec<Block>,
    pub variance: f64,
}

/// What a search gives.
pub(super) struct Findings {
    /// The variance of all other directions. It is far from 1 where one strong correlation skews the whole diagonal.
    pub bulk_variance: f64,
    /// Orthonormal directions, with their variances as multiples of the bulk's.
    pub directions: Vec<Found>,
}

/// The search in one window's draws.
#[derive(Clone, Copy)]
pub(super) struct Search {
    dim: usize,
    /// The dimension of the subspace that is searched.
    candidates: usize,
    keeps_all: bool,
}

impl Search {
    /// For a chain whose mass matrix has `rank` directions. So the rank can grow for as long as that pays.
    pub fn new(dim: usize, form: MassMatrix, rank: usize) -> Self {
        let wanted = match form {
            _ if dim == 1 => 0,
            MassMatrix::Diagonal => 0,
            MassMatrix::LowRank => NEW_CANDIDATES,
            MassMatrix::Auto if dim > MAX_SMALL_DIM => NEW_CANDIDATES + 2 * rank,
            MassMatrix::Auto | MassMatrix::Dense => dim,
        };
        Self { dim, candidates: wanted.min(dim).min(MAX_CANDIDATES), keeps_all: form == MassMatrix::Dense }
    }

    /// The most draws that are of use.
    pub fn wanted_draws(self) -> usize {
        self.candidates * DRAWS_PER_CANDIDATE
    }

    /// The directions that are worth keeping. Nothing if the draws are degenerate.
    ///
    /// `expected_bulk` is the bulk's variance in the window before. It only guides the choice of candidates.
    pub fn run(self, draws: &Draws, expected_bulk: f64) -> Option<Findings> {
        let held_out = 0..draws.positions.count() / PARTS;
        let training = held_out.end..draws.positions.count();
        let basis = if self.candidates == self.dim {
            axes(self.dim)
        } else {
            let residuals = draws.residuals(training.clone(), expected_bulk);
            principal_components(&residuals, self.candidates.min(training.len() - 1))
        };
        let fitted = Covariances::of(draws, training, &basis).best_fit()?;
        let tested = Covariances::of(draws, held_out.clone(), &basis);
        let bulk_variance = if basis.count() < self.dim {
            draws.variance_outside(held_out.clone(), &basis)
        } else {
            let mut variances: Vec<f64> = fitted.eigenvectors.column_iter().map(|u| tested.variance_along(u)).collect();
            *variances.select_nth_unstable_by(self.dim / 2, f64::total_cmp).1
        };
        let bulk_variance = Some(bulk_variance).filter(|variance| variance.is_normal()).unwrap_or(1.0);

        let min_ln_variance = MIN_LN_VARIANCE + LN_VARIANCE_NOISE / (held_out.len() as f64).sqrt();
        let max_narrow_variance = (MIN_NARROW_SHARE * self.dim as f64).sqrt().recip();
        let mut found = Vec::new();
        for (vector, fitted_variance) in fitted.eigenvectors.column_iter().zip(&fitted.eigenvalues) {
            let variance = tested.variance_along(vector) / bulk_variance;
            let agrees = variance.ln() * (fitted_variance / bulk_variance).ln() > 0.0;
            let matters = variance.ln().abs() > min_ln_variance && !(max_narrow_variance..1.0).contains(&variance);
            if variance.is_normal() && (self.keeps_all || (agrees && matters)) {
                let mut direction = vec![Block::ZERO; basis.height()];
                basis.add_product(vector.as_slice(), &mut direction);
                found.push(Found { direction, variance: variance.clamp(MAX_VARIANCE.recip(), MAX_VARIANCE) });
            }
        }
        Some(Findings { bulk_variance, directions: found })
    }
}

impl Draws {
    /// sd(x)/sd(g) over all directions outside a subspace, for some of the draws.
    fn variance_outside(&self, draws: Range<usize>, basis: &Columns) -> f64 {
        let squares_outside = |vectors: &Columns| {
            let of_draw = |draw: usize| squared_length(&outside(basis, vectors.column(draw).to_vec()));
            draws.clone().map(of_draw).sum::<f64>()
        };
        (squares_outside(&self.positions) / squares_outside(&self.gradients)).sqrt()
    }

    /// x + variance·g, for some of the draws. It is 0 in every direction that has this variance.
    fn residuals(&self, draws: Range<usize>, variance: f64) -> Columns {
        let mut residuals = Columns::zeros(self.positions.height(), 0);
        for (column, draw) in draws.enumerate() {
            residuals.push(self.positions.column(draw));
            for (x, g) in flat_mut(residuals.column_mut(column)).iter_mut().zip(flat(self.gradients.column(draw))) {
                *x += variance * g;
            }
        }
        residuals
    }
}

/// AᵀA. Unlike nalgebra's `*`, its `tr_mul` adds in the same order on every processor.
fn gram(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    matrix.tr_mul(matrix)
}

/// The covariances of some draws and of their gradients, in a subspace.
struct Covariances {
    positions: DMatrix<f64>,
    gradients: DMatrix<f64>,
}

impl Covariances {
    fn of(draws: &Draws, range: Range<usize>, basis: &Columns) -> Self {
        let covariance = |vectors: &Columns| {
            let mut scores = DMatrix::zeros(basis.count(), range.len());
            for (mut column, draw) in scores.column_iter_mut().zip(range.clone()) {
                basis.add_transposed_product(vectors.column(draw), column.as_mut_slice());
            }
            let mean = scores.column_mean();
            for mut column in scores.column_iter_mut() {
                column -= &mean;
            }
            gram(&scores.transpose()) / range.len() as f64
        };
        Self { positions: covariance(&draws.positions), gradients: covariance(&draws.gradients) }
    }

    /// The eigenvectors of Σ = L⁻ᵀ·√(Lᵀ·Cov(x)·L)·L⁻¹, where L·Lᵀ = Cov(g). Nothing if the draws are degenerate.
    fn best_fit(self) -> Option<SymmetricEigen<f64, Dyn>> {
        let size = self.positions.nrows();
        let ridge = RIDGE * (self.positions.trace() + self.gradients.trace()) / (2 * size) as f64;
        if !ridge.is_normal() {
            return None;
        }
        let ridge = DMatrix::from_diagonal_element(size, size, ridge);
        let decompose = |matrix| SymmetricEigen::try_new(matrix, f64::EPSILON, MAX_ITERATIONS_PER_ROW * size);
        let factor = (self.gradients + &ridge).cholesky()?.unpack();
        let inner = decompose(factor.tr_mul(&(self.positions + ridge).tr_mul(&factor)))?;
        let mut scaled_vectors = inner.eigenvectors;
        for (mut vector, value) in scaled_vectors.column_iter_mut().zip(&inner.eigenvalues) {
            vector *= value.max(0.0).sqrt().sqrt();
        }
        let half = factor.tr_solve_lower_triangular(&scaled_vectors)?;
        decompose(gram(&half.transpose()))
    }

    /// sd(x)/sd(g) along a vector: the variance there that has the least Fisher divergence.
    fn variance_along(&self, vector: DVectorView<'_, f64>) -> f64 {
        let of_positions = vector.dot(&(&self.positions * vector));
        let of_gradients = vector.dot(&(&self.gradients * vector));
        (of_positions / of_gradients).sqrt()
    }
}
