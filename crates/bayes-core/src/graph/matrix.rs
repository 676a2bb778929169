//! Square matrices in a model.

use super::node::Op;
use super::structured::Structured;
use super::var::Var;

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
            let entries = entries.builder.fail(format!("{} values make no square matrix", entries.len()));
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

    /// The diagonal.
    pub fn diagonal(self) -> Var<'g> {
        self.entries.linear(self.size, (0..self.size).map(|i| (i, i * self.size + i, 1.0)))
    }

    /// A + diag(d), where d is a scalar or has one value for each row.
    pub fn add_diagonal(self, d: Var<'g>) -> Self {
        let entries = (0..self.size).map(|i| (i * self.size + i, i, 1.0));
        Self::from_rows(self.entries + self.per_row(d).linear(self.entries.len(), entries))
    }

    /// diag(d)·A. With spreads for d, it turns a correlation's Cholesky factor into the covariance's.
    pub fn scale_rows(self, d: Var<'g>) -> Self {
        let entries = (0..self.entries.len()).map(|n| (n, n / self.size, 1.0));
        Self::from_rows(self.entries * self.per_row(d).linear(self.entries.len(), entries))
    }

    /// The lower triangular L with L·Lᵀ = A, from A's lower triangle. Where there is none, the point is rejected.
    pub fn cholesky(self) -> Self {
        let (matrix, size) = (self.entries.slot, self.size);
        let op = Op::Structured(Structured::Cholesky { matrix, size });
        Self::from_rows(self.entries.builder.node(matrix.len, &[matrix], |_| op))
    }

    /// L⁻¹·x for each run of K values of `x`, taking this matrix as lower triangular.
    pub fn solve_lower(self, x: Var<'g>) -> Var<'g> {
        let (factor, input, size) = (self.entries.slot, x.slot, self.size);
        if !input.len.is_multiple_of(size) {
            return x.builder.fail(format!("{} values make no whole vectors of length {size}", input.len));
        }
        x.builder.node(input.len, &[factor, input], |_| Op::Structured(Structured::SolveLower { factor, input, size }))
    }

    fn per_row(self, values: Var<'g>) -> Var<'g> {
        values + &vec![0.0; self.size]
    }
}
