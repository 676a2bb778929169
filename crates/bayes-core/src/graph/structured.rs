//! Operations whose elements depend on one another: a recurrence, a Cholesky factor, a triangular solve.
//!
//! Matrices are row-major. Each backward pass undoes its forward loop step by step, and uses up the output's adjoint.

use super::layout::Slot;
use crate::block::{Block, flat, flat_mut};

/// An operation that runs element by element, in order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Structured {
    /// y₀ = x₀ and yₜ = xₜ + carryₜ·yₜ₋₁
    Recurrence { input: Slot, carry: Slot },
    /// The lower triangular L with L·Lᵀ = A, for A of `size` rows.
    Cholesky { matrix: Slot, size: usize },
    /// Solves L·y = x for each run of `size` elements of x.
    SolveLower { factor: Slot, input: Slot, size: usize },
}

impl Structured {
    /// Computes the output's value from those of the inputs.
    pub fn forward(self, output: Slot, buffer: &mut [Block]) {
        let values = flat_mut(buffer);
        match self {
            Self::Recurrence { input, carry } => recurrence(input, carry, output, values),
            Self::Cholesky { matrix, size } => cholesky(matrix, size, output, values),
            Self::SolveLower { factor, input, size } => solve_lower(factor, input, size, output, values),
        }
        output.pad(buffer);
    }

    /// Passes the output's adjoint on to the inputs, by the chain rule.
    pub fn backward(self, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        output.collapse_scalar_adjoint(adjoints);
        let values = flat(values);
        let adjoints = flat_mut(adjoints);
        match self {
            Self::Recurrence { input, carry } => recurrence_backward(input, carry, output, values, adjoints),
            Self::Cholesky { matrix, size } => cholesky_backward(matrix, size, output, values, adjoints),
            Self::SolveLower { factor, input, size } => {
                solve_lower_backward(factor, input, size, output, values, adjoints)
            }
        }
    }
}

/// The index of an element in the flattened buffer, where a scalar stands for every element.
fn broadcast(slot: Slot, index: usize) -> usize {
    slot.element(if slot.is_scalar() { 0 } else { index })
}

fn recurrence(input: Slot, carry: Slot, output: Slot, values: &mut [f64]) {
    let mut state = 0.0;
    for t in 0..output.len {
        state = values[input.element(t)] + values[broadcast(carry, t)] * state;
        values[output.element(t)] = state;
    }
}

fn recurrence_backward(input: Slot, carry: Slot, output: Slot, values: &[f64], adjoints: &mut [f64]) {
    let mut from_next = 0.0;
    for t in (0..output.len).rev() {
        let adjoint = adjoints[output.element(t)] + from_next;
        adjoints[input.element(t)] += adjoint;
        if t > 0 {
            adjoints[broadcast(carry, t)] += adjoint * values[output.element(t - 1)];
        }
        from_next = adjoint * values[broadcast(carry, t)];
    }
}

/// With the residual r = Aᵢⱼ − Σₖ Lᵢₖ·Lⱼₖ over k < j: Lᵢᵢ = √r, and Lᵢⱼ = r/Lⱼⱼ below the diagonal.
fn cholesky(matrix: Slot, size: usize, output: Slot, values: &mut [f64]) {
    let at = |i: usize, j: usize| output.element(i * size + j);
    for i in 0..size {
        for j in 0..=i {
            let products: f64 = (0..j).map(|k| values[at(i, k)] * values[at(j, k)]).sum();
            let residual = values[matrix.element(i * size + j)] - products;
            values[at(i, j)] = if i == j { residual.sqrt() } else { residual / values[at(j, j)] };
        }
    }
}

fn cholesky_backward(matrix: Slot, size: usize, output: Slot, values: &[f64], adjoints: &mut [f64]) {
    let at = |i: usize, j: usize| output.element(i * size + j);
    for i in (0..size).rev() {
        for j in (0..=i).rev() {
            let residual_adjoint = adjoints[at(i, j)] / values[at(j, j)] * if i == j { 0.5 } else { 1.0 };
            if i != j {
                adjoints[at(j, j)] -= residual_adjoint * values[at(i, j)];
            }
            adjoints[matrix.element(i * size + j)] += residual_adjoint;
            for k in 0..j {
                adjoints[at(i, k)] -= residual_adjoint * values[at(j, k)];
                adjoints[at(j, k)] -= residual_adjoint * values[at(i, k)];
            }
        }
    }
}

/// Forward substitution: yᵢ = r/Lᵢᵢ, with the residual r = xᵢ − Σₖ Lᵢₖ·yₖ over k < i.
fn solve_lower(factor: Slot, input: Slot, size: usize, output: Slot, values: &mut [f64]) {
    for index in 0..output.len {
        let i = index % size;
        let row_start = factor.element(i * size);
        let y_start = output.element(index - i);
        let products: f64 = (0..i).map(|k| values[row_start + k] * values[y_start + k]).sum();
        let residual = values[input.element(index)] - products;
        values[y_start + i] = residual / values[row_start + i];
    }
}

fn solve_lower_backward(factor: Slot, input: Slot, size: usize, output: Slot, values: &[f64], adjoints: &mut [f64]) {
    for index in (0..output.len).rev() {
        let i = index % size;
        let row_start = factor.element(i * size);
        let y_start = output.element(index - i);
        let residual_adjoint = adjoints[y_start + i] / values[row_start + i];
        adjoints[input.element(index)] += residual_adjoint;
        adjoints[row_start + i] -= residual_adjoint * values[y_start + i];
        for k in 0..i {
            adjoints[row_start + k] -= residual_adjoint * values[y_start + k];
            adjoints[y_start + k] -= residual_adjoint * values[row_start + k];
        }
    }
}
