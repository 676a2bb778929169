//! The inverse mass matrix, which is the sampler's guess at the posterior's covariance.

use serde::{Deserialize, Serialize};

use crate::block::{Block, Columns, Lanes, flat, flat_mut, zeros};

/// The inverse mass matrix D + Σₖ (λₖ − 1)·wₖ·wₖᵀ, where D is diagonal.
///
/// Scaled by 1/√D, the directions wₖ are orthonormal, and the variance along each is λₖ. With no direction the matrix
/// is diagonal, with a few it is of low rank, and with one for each dimension it is dense.
#[derive(Clone, Debug)]
pub(super) struct Metric {
    /// D. Its spare lanes are 1.
    pub diagonal: Vec<Block>,
    /// A column for each wₖ.
    pub directions: Columns,
    /// λₖ, for each direction.
    pub variances: Vec<f64>,
}

/// One direction of a [`Metric`], as it is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Direction {
    vector: Vec<f64>,
    variance: f64,
}

impl Metric {
    pub fn identity(dim: usize) -> Self {
        let mut diagonal = zeros(dim);
        diagonal.fill(Block::ONE);
        Self { directions: Columns::zeros(diagonal.len(), 0), diagonal, variances: Vec::new() }
    }

    /// The number of directions.
    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.variances.len()
    }

    pub fn saved_directions(&self, dim: usize) -> Vec<Direction> {
        let save =
            |(index, &variance)| Direction { vector: flat(self.directions.column(index))[..dim].to_vec(), variance };
        self.variances.iter().enumerate().map(save).collect()
    }

    /// The metric that was saved, unless it is malformed or of another dimension.
    ///
    /// Directions that are not orthonormal would draw momenta of another distribution, and so bias the chain.
    pub fn restore(dim: usize, diagonal: &[f64], directions: &[Direction]) -> Option<Self> {
        const TOLERANCE: f64 = 1e-9;
        let is_positive = |value: &f64| value.is_finite() && *value > 0.0;
        if diagonal.len() != dim || !diagonal.iter().all(is_positive) {
            return None;
        }
        let mut metric = Self::identity(dim);
        flat_mut(&mut metric.diagonal)[..dim].copy_from_slice(diagonal);
        for Direction { vector, variance } in directions {
            if vector.len() != dim || !is_positive(variance) {
                return None;
            }
            let mut column = zeros(dim);
            flat_mut(&mut column)[..dim].copy_from_slice(vector);
            metric.directions.push(&column);
            metric.variances.push(*variance);

            let scaled: Vec<Block> = column.iter().zip(&metric.diagonal).map(|(&w, &d)| w / d).collect();
            let mut errors = vec![0.0; metric.rank()];
            errors[metric.rank() - 1] = -1.0;
            metric.directions.add_transposed_product(&scaled, &mut errors);
            if !errors.iter().all(|error| error.abs() < TOLERANCE) {
                return None;
            }
        }
        Some(metric)
    }
}
