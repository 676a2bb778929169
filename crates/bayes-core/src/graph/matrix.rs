//! Square matrices in a model.

use super::layout::Slot;
use super::node::Op;
use super::structured::Structured;
use super::var::{Operand, Var};

/// A square matrix in a model: a covariance, or its Cholesky factor.
#[derive(Clone, Copy)]
pub struct Matrix<'g> {
    entries: Var<'g>,
    size: usize,
}

impl<'g> Matrix<'g> {
    /// Reads K² values as K rows.
    pub fn from_rows(entries: Var<'g>) -> Self {
        let size = entries.len().isqrt();
        if size == 0 || size * size != entries.len() {
            let entries = Var::failed(entries.builder, format!("{} values make no square matrix", entries.len()));
            return Self { entries, size: 1 };
        }
        Self { entries, size }
    }

    /// The number of rows.
    pub fn size(self) -> usize {
        self.size
    }

    /// All entries, row by row.
    pub fn entries(self) -> Var<'g> {
        self.entries
    }

    /// The entries on the diagonal, as a vector.
    pub fn diagonal(self) -> Var<'g> {
        self.entries.linear(self.size, (0..self.size).map(|i| (i, i * self.size + i, 1.0)))
    }

    /// A + diag(d), where d is a scalar or has one value for each row.
    pub fn add_diagonal(self, d: Var<'g>) -> Self {
        let onto_diagonal = (0..self.size).map(|row| (row * self.size + row, row, 1.0));
        let diagonal_matrix = self.broadcast_to_rows(d).linear(self.entries.len(), onto_diagonal);
        Self::from_rows(self.entries + diagonal_matrix)
    }

    /// diag(d)·A. With standard deviations for d, it turns a correlation's Cholesky factor into the covariance's.
    pub fn scale_rows(self, d: Var<'g>) -> Self {
        let along_rows = (0..self.entries.len()).map(|entry| (entry, entry / self.size, 1.0));
        let scales = self.broadcast_to_rows(d).linear(self.entries.len(), along_rows);
        Self::from_rows(self.entries * scales)
    }

    /// The lower triangular L with L·Lᵀ = A, from A's lower triangle. Where there is none, the point is rejected.
    pub fn cholesky(self) -> Self {
        let Var { builder, slot: matrix } = self.entries;
        let op = Op::Structured(Structured::Cholesky { matrix, size: self.size });
        let factor = builder.record_node(matrix.len, &[matrix], |_| op);
        Self::from_rows(Var::new(builder, factor))
    }

    /// A·Aᵀ: the covariance or the correlation matrix, if this is its Cholesky factor.
    pub fn times_transpose(self) -> Self {
        Self::from_rows(self.multiply(self.entries))
    }

    /// A·x for each run of K values of `x`, where this matrix is K×K.
    pub fn multiply(self, x: Var<'g>) -> Var<'g> {
        self.for_each_run(x, |matrix, input, size| Structured::Multiply { matrix, input, size })
    }

    /// L⁻¹·x for each run of K values of `x`, taking this K×K matrix as a lower triangular L.
    pub fn solve_lower(self, x: Var<'g>) -> Var<'g> {
        self.for_each_run(x, |factor, input, size| Structured::SolveLower { factor, input, size })
    }

    /// Records an operation on this matrix, on `x` and on the size, whose result is as long as `x`.
    fn for_each_run(self, x: Var<'g>, operation: fn(Slot, Slot, usize) -> Structured) -> Var<'g> {
        let Var { builder, slot: matrix } = self.entries;
        let input = x.into_var(builder).slot;
        let size = self.size;
        if !input.len.is_multiple_of(size) {
            return Var::failed(builder, format!("{} values make no whole vectors of length {size}", input.len));
        }
        let op = Op::Structured(operation(matrix, input, size));
        Var::new(builder, builder.record_node(input.len, &[matrix, input], |_| op))
    }

    /// One value for each row. Adding zeros repeats a scalar, and checks the length of a vector.
    fn broadcast_to_rows(self, values: Var<'g>) -> Var<'g> {
        values + &vec![0.0; self.size]
    }
}
