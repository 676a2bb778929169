//! A declared parameter's range, and the map from that range back to unconstrained numbers.

use super::layout::Slot;
use crate::block::Block;

/// The set of values that a parameter may take.
#[derive(Clone, Copy, Debug)]
pub(super) enum Constraint {
    None,
    Positive,
    Above { low: Slot },
    Between { low: Slot, high: Slot },
    Ordered,
    CorrelationCholesky { size: usize },
}

/// A scalar, vector or matrix that the sampler moves.
#[derive(Clone, Debug)]
pub(super) struct Parameter {
    /// The name without any index.
    pub stem: String,
    /// Where its part of the sampler's position is loaded.
    pub unconstrained: Slot,
    pub constraint: Constraint,
}

impl Parameter {
    /// The number of constrained values.
    pub fn constrained_len(&self) -> usize {
        match self.constraint {
            Constraint::CorrelationCholesky { size } => size * size,
            _ => self.unconstrained.len,
        }
    }

    /// The unconstrained values that give `x`, with bounds read from `values`. Outside the range they are not finite.
    pub fn unconstrain(&self, x: &[f64], values: &[Block]) -> Vec<f64> {
        let bound = |slot: Slot, i: usize| slot.elements(values)[if slot.is_scalar() { 0 } else { i }];
        let indices = 0..x.len();
        match self.constraint {
            Constraint::None => x.to_vec(),
            Constraint::Positive => indices.map(|i| x[i].ln()).collect(),
            Constraint::Above { low } => indices.map(|i| (x[i] - bound(low, i)).ln()).collect(),
            Constraint::Between { low, high } => indices.map(|i| logit(x[i], bound(low, i), bound(high, i))).collect(),
            Constraint::Ordered => indices.map(|i| if i == 0 { x[0] } else { (x[i] - x[i - 1]).ln() }).collect(),
            Constraint::CorrelationCholesky { size } => unconstrain_correlation_cholesky(x, size),
        }
    }
}

/// The inverse of x = low + (high − low)·logistic(y).
fn logit(x: f64, low: f64, high: f64) -> f64 {
    ((x - low) / (high - x)).ln()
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
