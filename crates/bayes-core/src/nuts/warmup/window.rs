//! Estimates the mass matrix from the draws of one window.
//!
//! The estimate minimises the Fisher divergence between the rescaled posterior and a standard normal. It uses the
//! gradients as well as the draws, and for a normal posterior it is exact after a few of them. So windows can be far
//! shorter than an estimate from the draws alone would need.

use super::directions::{Draws, Findings, Search};
use crate::block::{Block, Columns, LANES, Lanes, flat, flat_mut, vectorised};
use crate::nuts::hamiltonian::Point;
use crate::nuts::metric::Metric;
use crate::nuts::moments::Moments;
use crate::nuts::settings::MassMatrix;

/// The least inverse mass. With the greatest, it keeps a leapfrog step from overflowing.
const MIN_INVERSE_MASS: f64 = 1e-30;
/// The greatest inverse mass.
const MAX_INVERSE_MASS: f64 = 1e30;
/// This share of the gradient's squared mean counts toward its variance. On a straight slope there is no other.
const DRIFT_SHARE: f64 = 0.01;
/// The most numbers that are kept of a window's positions (16 MiB). A longer window is thinned.
const MAX_KEPT: usize = 1 << 21;
/// The fewest draws from which directions are sought.
const MIN_DRAWS: usize = 9;

/// The draws since the mass matrix was last set.
pub(super) struct Window {
    dim: usize,
    form: MassMatrix,
    positions: Moments,
    gradients: Moments,
    /// Every so many draws are kept for the search for directions. None if the matrix stays diagonal.
    stride: Option<usize>,
    kept: Draws,
    search: Search,
    /// What the last search found for the directions that it did not keep.
    bulk_variance: f64,
}

impl Window {
    pub fn new(dim: usize, form: MassMatrix) -> Self {
        let none = Columns::zeros(dim.div_ceil(LANES), 0);
        Self {
            dim,
            form,
            positions: Moments::new(dim),
            gradients: Moments::new(dim),
            stride: None,
            kept: Draws { positions: none.clone(), gradients: none },
            search: Search::new(dim, form, 0),
            bulk_variance: 1.0,
        }
    }

    /// Starts a window of so many iterations, for a mass matrix that has `rank` directions.
    pub fn open(&mut self, len: usize, rank: usize) {
        self.search = Search::new(self.dim, self.form, rank);
        self.positions = Moments::new(self.dim);
        self.gradients = Moments::new(self.dim);
        self.kept.positions.clear();
        self.kept.gradients.clear();
        let wanted = self.search.wanted_draws().min(MAX_KEPT / self.dim);
        self.stride = (wanted.min(len) >= MIN_DRAWS).then(|| len.div_ceil(wanted));
    }

    pub fn push(&mut self, point: &Point) {
        self.positions.push(&point.position);
        self.gradients.push(&point.gradient);
        if self.stride.is_some_and(|stride| (self.positions.count as usize).is_multiple_of(stride)) {
            self.kept.positions.push(&point.position);
            self.kept.gradients.push(&point.gradient);
        }
    }

    /// Replaces the metric with this window's estimate.
    pub fn close(&mut self, metric: &mut Metric) {
        self.set_diagonal(&mut metric.diagonal);
        metric.directions.clear();
        metric.variances.clear();
        if self.kept.positions.count() < MIN_DRAWS {
            return;
        }
        let scales: Vec<Block> = metric.diagonal.iter().map(|variance| variance.sqrt()).collect();
        let inverse_scales: Vec<Block> = scales.iter().map(|&scale| Block::ONE / scale).collect();
        standardise(&mut self.kept.positions, &self.positions.mean, &inverse_scales);
        standardise(&mut self.kept.gradients, &self.gradients.mean, &scales);
        let Some(Findings { bulk_variance, directions }) = self.search.run(&self.kept, self.bulk_variance) else {
            return;
        };
        self.bulk_variance = bulk_variance;
        // The scale of the whole matrix is the step size's business.
        if directions.is_empty() {
            return;
        }
        for variance in &mut metric.diagonal {
            *variance = *variance * bulk_variance;
        }
        for found in directions {
            let unscale = |(&u, variance): (&Block, &Block)| u * variance.sqrt();
            metric.directions.push(&found.direction.iter().zip(&metric.diagonal).map(unscale).collect::<Vec<Block>>());
            metric.variances.push(found.variance);
        }
    }

    /// Sets each inverse mass to sd(position)/sd(gradient). A coordinate that did not move keeps its own.
    fn set_diagonal(&self, diagonal: &mut [Block]) {
        let Moments { count, mean: mean_gradients, squares } = &self.gradients;
        for (block, current) in diagonal.iter_mut().enumerate() {
            let drift = mean_gradients[block] * mean_gradients[block] * (count * DRIFT_SHARE);
            let estimate = (self.positions.squares[block] / (squares[block] + drift)).sqrt();
            *current = current.zip(estimate, |old, new| {
                if new.is_normal() { new.clamp(MIN_INVERSE_MASS, MAX_INVERSE_MASS) } else { old }
            });
        }
    }
}

/// Replaces each column with (column − mean)·factors.
fn standardise(draws: &mut Columns, mean: &[Block], factors: &[Block]) {
    vectorised(
        #[inline(always)]
        || {
            for index in 0..draws.count() {
                let column = flat_mut(draws.column_mut(index));
                for (x, (mean, factor)) in column.iter_mut().zip(flat(mean).iter().zip(flat(factors))) {
                    *x = (*x - mean) * factor;
                }
            }
        },
    );
}
