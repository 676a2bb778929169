//! A declared parameter's range, and the map from that range back to unconstrained numbers.

use super::layout::Slot;
use super::name::Name;
use crate::block::Block;
use crate::distributions::SUM_TOLERANCE;

/// The set of values that a parameter may take.
#[derive(Clone, Copy, Debug)]
pub(super) enum Constraint {
    None,
    Positive,
    Above {
        low: Slot,
    },
    Between {
        low: Slot,
        high: Slot,
    },
    Ordered,
    /// Each row of `size` values adds up to 0.
    SumToZero {
        size: usize,
    },
    /// Each row of `size` values is positive, and adds up to 1.
    Simplex {
        size: usize,
    },
    CorrelationCholesky {
        size: usize,
    },
}

impl Constraint {
    /// The number of unconstrained coordinates behind `len` values.
    pub fn coordinate_count(self, len: usize) -> usize {
        match self {
            Self::SumToZero { size } | Self::Simplex { size } => len - len.checked_div(size).unwrap_or(0),
            Self::CorrelationCholesky { size } => size * (size - 1) / 2,
            _ => len,
        }
    }
}

/// A scalar, vector or matrix that the sampler moves.
#[derive(Clone, Debug)]
pub(super) struct Parameter {
    /// Its elements are those of the constrained value.
    pub name: Name,
    /// Where its part of the sampler's position is loaded.
    pub unconstrained: Slot,
    pub constraint: Constraint,
    /// The constrained value.
    pub value: Slot,
}

impl Parameter {
    /// The name of the element that an unconstrained coordinate stands for, or chiefly moves.
    pub fn coordinate_name(&self, index: usize) -> String {
        let element = match self.constraint {
            Constraint::SumToZero { size } | Constraint::Simplex { size } => {
                index / (size - 1) * size + index % (size - 1) + 1
            }
            Constraint::CorrelationCholesky { size } => {
                // Row i starts at coordinate i·(i − 1)/2.
                let row = (8 * index + 1).isqrt().div_ceil(2);
                row * size + index - row * (row - 1) / 2
            }
            _ => index,
        };
        self.name.of_element(element)
    }

    /// The unconstrained values that give `x`, with bounds read from `values`. Outside the range they are not finite.
    pub fn unconstrain(&self, x: &[f64], values: &[Block]) -> Vec<f64> {
        let bound = |slot: Slot, i: usize| slot.at(values, i);
        let indices = 0..x.len();
        match self.constraint {
            Constraint::None => x.to_vec(),
            Constraint::Positive => indices.map(|i| x[i].ln()).collect(),
            Constraint::Above { low } => indices.map(|i| (x[i] - bound(low, i)).ln()).collect(),
            Constraint::Between { low, high } => indices.map(|i| logit(x[i], bound(low, i), bound(high, i))).collect(),
            Constraint::Ordered => indices.map(|i| if i == 0 { x[0] } else { (x[i] - x[i - 1]).ln() }).collect(),
            Constraint::SumToZero { size } => {
                x.chunks(size).flat_map(|row| helmert_coordinates(row, 0.0, |x| x)).collect()
            }
            Constraint::Simplex { size } => {
                x.chunks(size).flat_map(|row| helmert_coordinates(row, 1.0, f64::ln)).collect()
            }
            Constraint::CorrelationCholesky { size } => unconstrain_correlation_cholesky(x, size),
        }
    }
}

/// The inverse of x = low + (high − low)·logistic(y).
fn logit(x: f64, low: f64, high: f64) -> f64 {
    ((x - low) / (high - x)).ln()
}

/// The coordinates of `map(row)` in Helmert's basis, or NaN if the row does not add up to `total`.
///
/// Basis vector k, from 1, has 1 in its first k places and −k in the next, over √(k·(k + 1)).
fn helmert_coordinates(row: &[f64], total: f64, map: fn(f64) -> f64) -> Vec<f64> {
    let magnitude: f64 = row.iter().map(|x| x.abs()).sum();
    if (row.iter().sum::<f64>() - total).abs() > SUM_TOLERANCE * magnitude {
        return vec![f64::NAN];
    }
    let mut sum_before = 0.0;
    let coordinate = |(index, pair): (usize, &[f64])| {
        let k = (index + 1) as f64;
        sum_before += map(pair[0]);
        (sum_before - k * map(pair[1])) / (k * (k + 1.0)).sqrt()
    };
    row.windows(2).enumerate().map(coordinate).collect()
}

/// The logit of each partial correlation zᵢⱼ = Lᵢⱼ / √(1 − Σₖ Lᵢₖ²) over k < j, row by row below the diagonal.
fn unconstrain_correlation_cholesky(factor: &[f64], size: usize) -> Vec<f64> {
    let mut unconstrained = Vec::new();
    for (i, row) in factor.chunks(size).enumerate() {
        for j in 0..i {
            let earlier_squares: f64 = row[..j].iter().map(|entry| entry * entry).sum();
            let partial_correlation = row[j] / (1.0 - earlier_squares).sqrt();
            unconstrained.push(logit(partial_correlation, -1.0, 1.0));
        }
    }
    unconstrained
}
