//! Operations whose elements depend on one another: recurrences, and the algebra of small matrices.
//!
//! Matrices are row-major. Each backward pass undoes its forward loop step by step, and uses up the output's adjoint.

use super::layout::Slot;
use crate::block::{Block, flat, flat_mut};

/// An operation that runs element by element, in order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Structured {
    /// y₀ = x₀ and yₜ = xₜ + carryₜ·yₜ₋₁
    Recurrence { input: Slot, carry: Slot },
    /// The largest of each run of `size` elements. It passes no gradient: it serves as a shift that cancels.
    Largest { input: Slot, size: usize },
    /// The lower triangular L with L·Lᵀ = A, for A of `size` rows.
    Cholesky { matrix: Slot, size: usize },
    /// y = A·x for each run of `size` elements of x.
    Multiply { matrix: Slot, input: Slot, size: usize },
    /// Solves L·y = x for each run of `size` elements of x.
    SolveLower { factor: Slot, input: Slot, size: usize },
}

impl Structured {
    /// Computes the output's value from those of the inputs.
    pub fn forward(self, output: Slot, buffer: &mut [Block]) {
        let (before, after) = buffer.split_at_mut(output.start);
        let y = &mut flat_mut(after)[..output.len];
        match self {
            Self::Recurrence { input, carry } => recurrence(input.elements(before), carry.elements(before), y),
            Self::Largest { input, size } => {
                for (y, run) in y.iter_mut().zip(input.elements(before).chunks_exact(size)) {
                    *y = run.iter().copied().fold(f64::MIN, f64::max);
                }
            }
            Self::Cholesky { matrix, size } => cholesky(matrix.elements(before), size, y),
            Self::Multiply { matrix, input, size } => with_known_size(
                size,
                #[inline(always)]
                |size| multiply(matrix.elements(before), input.elements(before), size, y),
            ),
            Self::SolveLower { factor, input, size } => {
                y.copy_from_slice(input.elements(before));
                with_known_size(
                    size,
                    #[inline(always)]
                    |size| solve_lower(factor.elements(before), size, y),
                );
            }
        }
        output.pad(buffer);
    }

    /// Passes the output's adjoint on to the inputs, by the chain rule.
    pub fn backward(self, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        output.collapse_scalar_adjoint(adjoints);
        let (before, after) = adjoints.split_at_mut(output.start);
        let y_adjoint = &mut flat_mut(after)[..output.len];
        let y = &flat(values)[output.element(0)..][..output.len];
        match self {
            Self::Recurrence { input, carry } => {
                recurrence_backward(carry.elements(values), y, y_adjoint, carry.elements_mut(before));
                add(y_adjoint, input.elements_mut(before));
            }
            Self::Largest { .. } => {}
            Self::Cholesky { matrix, size } => cholesky_backward(y, size, y_adjoint, matrix.elements_mut(before)),
            Self::Multiply { matrix, input, size } => with_known_size(
                size,
                #[inline(always)]
                |size| {
                    add_outer_products(y_adjoint, input.elements(values), size, matrix.elements_mut(before));
                    add_transposed_products(matrix.elements(values), y_adjoint, size, input.elements_mut(before));
                },
            ),
            Self::SolveLower { factor, input, size } => {
                with_known_size(
                    size,
                    #[inline(always)]
                    |size| {
                        solve_lower_backward(factor.elements(values), size, y, y_adjoint, factor.elements_mut(before))
                    },
                );
                add(y_adjoint, input.elements_mut(before));
            }
        }
    }
}

/// Gives `work` the size as a constant if it is small, as that of varying slopes is. Its loops are then written out.
#[inline(always)]
fn with_known_size(size: usize, mut work: impl FnMut(usize)) {
    match size {
        2 => work(2),
        3 => work(3),
        4 => work(4),
        _ => work(size),
    }
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(x: &[f64], sum: &mut [f64]) {
    add_scaled(1.0, x, sum);
}

#[inline(always)]
fn add_scaled(factor: f64, x: &[f64], sum: &mut [f64]) {
    for (sum, x) in sum.iter_mut().zip(x) {
        *sum += factor * x;
    }
}

/// A single carry serves every step.
fn recurrence(x: &[f64], carries: &[f64], y: &mut [f64]) {
    let mut state = 0.0;
    for (t, (y, x)) in y.iter_mut().zip(x).enumerate() {
        state = x + carries[t.min(carries.len() - 1)] * state;
        *y = state;
    }
}

/// Turns the adjoint of y into that of x, and adds to that of the carries.
fn recurrence_backward(carries: &[f64], y: &[f64], adjoint: &mut [f64], carry_adjoints: &mut [f64]) {
    let mut from_next = 0.0;
    for t in (0..y.len()).rev() {
        let carry = t.min(carries.len() - 1);
        let total = adjoint[t] + from_next;
        adjoint[t] = total;
        if t > 0 {
            carry_adjoints[carry] += total * y[t - 1];
        }
        from_next = total * carries[carry];
    }
}

/// With the residual r = Aᵢⱼ − Σₖ Lᵢₖ·Lⱼₖ over k < j: Lᵢᵢ = √r, and Lᵢⱼ = r/Lⱼⱼ below the diagonal.
///
/// It goes column by column, since the entries of a column do not wait for one another.
fn cholesky(matrix: &[f64], size: usize, factor: &mut [f64]) {
    for j in 0..size {
        let (pivot_row, rows_below) = factor[j * size..].split_at_mut(size);
        let pivot = (matrix[j * size + j] - dot(&pivot_row[..j], &pivot_row[..j])).sqrt();
        pivot_row[j] = pivot;
        let inverse_pivot = 1.0 / pivot;
        for (row, i) in rows_below.chunks_exact_mut(size).zip(j + 1..) {
            row[j] = (matrix[i * size + j] - dot(&row[..j], &pivot_row[..j])) * inverse_pivot;
        }
    }
}

fn cholesky_backward(factor: &[f64], size: usize, factor_adjoint: &mut [f64], matrix_adjoint: &mut [f64]) {
    for j in (0..size).rev() {
        let (pivot_row, rows_below) = factor[j * size..].split_at(size);
        let (pivot_adjoints, adjoints_below) = factor_adjoint[j * size..].split_at_mut(size);
        let inverse_pivot = 1.0 / pivot_row[j];
        let rows = rows_below.chunks_exact(size).zip(adjoints_below.chunks_exact_mut(size));
        for ((row, row_adjoints), i) in rows.zip(j + 1..) {
            let residual_adjoint = row_adjoints[j] * inverse_pivot;
            matrix_adjoint[i * size + j] += residual_adjoint;
            add_scaled(-residual_adjoint, &pivot_row[..j], row_adjoints);
            add_scaled(-residual_adjoint, &row[..=j], pivot_adjoints);
        }
        let residual_adjoint = 0.5 * pivot_adjoints[j] * inverse_pivot;
        matrix_adjoint[j * size + j] += residual_adjoint;
        add_scaled(-2.0 * residual_adjoint, &pivot_row[..j], pivot_adjoints);
    }
}

#[inline(always)]
fn multiply(matrix: &[f64], x: &[f64], size: usize, y: &mut [f64]) {
    for (y, x) in y.chunks_exact_mut(size).zip(x.chunks_exact(size)) {
        for (y, row) in y.iter_mut().zip(matrix.chunks_exact(size)) {
            *y = dot(row, x);
        }
    }
}

/// Adds a·bᵀ to a matrix, for each run of a and of b.
#[inline(always)]
fn add_outer_products(a: &[f64], b: &[f64], size: usize, matrix: &mut [f64]) {
    for (a, b) in a.chunks_exact(size).zip(b.chunks_exact(size)) {
        for (&a, row) in a.iter().zip(matrix.chunks_exact_mut(size)) {
            add_scaled(a, b, row);
        }
    }
}

/// Adds Aᵀ·y to the sum, for each run of both.
#[inline(always)]
fn add_transposed_products(matrix: &[f64], y: &[f64], size: usize, sum: &mut [f64]) {
    for (y, sum) in y.chunks_exact(size).zip(sum.chunks_exact_mut(size)) {
        for (&y, row) in y.iter().zip(matrix.chunks_exact(size)) {
            add_scaled(y, row, sum);
        }
    }
}

/// Forward substitution in place: yᵢ = (xᵢ − Σₖ Lᵢₖ·yₖ)/Lᵢᵢ over k < i.
///
/// Each row serves all runs in turn, which do not wait for one another.
#[inline(always)]
fn solve_lower(factor: &[f64], size: usize, y: &mut [f64]) {
    for (i, row) in factor.chunks_exact(size).enumerate() {
        let inverse_pivot = 1.0 / row[i];
        for run in y.chunks_exact_mut(size) {
            run[i] = (run[i] - dot(&row[..i], run)) * inverse_pivot;
        }
    }
}

/// Turns the adjoint of y into that of x, and adds to that of the factor.
#[inline(always)]
fn solve_lower_backward(factor: &[f64], size: usize, y: &[f64], adjoint: &mut [f64], factor_adjoint: &mut [f64]) {
    let rows = factor.chunks_exact(size).zip(factor_adjoint.chunks_exact_mut(size));
    for (i, (row, row_adjoints)) in rows.enumerate().rev() {
        let inverse_pivot = 1.0 / row[i];
        for (run, run_adjoints) in y.chunks_exact(size).zip(adjoint.chunks_exact_mut(size)) {
            let residual_adjoint = run_adjoints[i] * inverse_pivot;
            run_adjoints[i] = residual_adjoint;
            add_scaled(-residual_adjoint, &run[..=i], row_adjoints);
            add_scaled(-residual_adjoint, &row[..i], run_adjoints);
        }
    }
}
