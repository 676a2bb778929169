//! The largest singular values of a sparse matrix X, with their vectors.

use gradus_core::stream;
use nalgebra::DMatrix;
use rand::Rng;

use super::matrix::Column;
use crate::vector::add_scaled;

/// The number of subspace iterations. Chosen by hand; the test below bounds the error that is left.
const ITERATIONS: usize = 6;
/// The number of columns that the subspace has beyond one and a half times the rank. Chosen by hand.
const OVERSAMPLING: usize = 20;
/// An eigenvalue of XᵀX up to this share of the largest is rounding noise. Chosen by hand.
const NEGLIGIBLE_EIGENVALUE_SHARE: f64 = 1e-11;

/// X ≈ T S Dᵀ.
pub(super) struct Svd {
    /// The rows of T.
    pub word_vectors: Vec<Vec<f64>>,
    /// The diagonal of S, the largest first.
    pub singular_values: Vec<f64>,
    /// The rows of D.
    pub context_vectors: Vec<Vec<f64>>,
}

/// The rows of X B, for the sparse `columns` of X and a `dense` B.
fn multiply(columns: &[Column], row_count: usize, dense: &DMatrix<f64>) -> Vec<Vec<f64>> {
    let mut product = vec![vec![0.0; dense.ncols()]; row_count];
    // Transposed, so that each row of B lies together in memory.
    let dense_rows = dense.transpose();
    for (column, dense_row) in columns.iter().zip(dense_rows.column_iter()) {
        for &(row, value) in column {
            add_scaled(&mut product[row], value, dense_row.as_slice());
        }
    }
    product
}

/// XᵀX B, for the sparse `columns` of X and a `dense` B.
fn multiply_by_gram(columns: &[Column], row_count: usize, dense: &DMatrix<f64>) -> DMatrix<f64> {
    let inner_product = multiply(columns, row_count, dense);
    let mut transposed_product = DMatrix::zeros(dense.ncols(), columns.len());
    for (column, mut sums) in columns.iter().zip(transposed_product.column_iter_mut()) {
        for &(row, value) in column {
            add_scaled(sums.as_mut_slice(), value, &inner_product[row]);
        }
    }
    transposed_product.transpose()
}

/// An orthonormal basis of a tall matrix's columns. faer's QR works in blocks, which nalgebra's does not.
fn orthonormalised(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    let (rows, columns) = matrix.shape();
    let basis = faer::MatRef::from_column_major_slice(matrix.as_slice(), rows, columns).qr().compute_thin_Q();
    DMatrix::from_fn(rows, columns, |row, column| basis[(row, column)])
}

/// An orthonormal basis that nearly spans the first `rank` right singular vectors.
///
/// It comes from subspace iteration on XᵀX from a random start (Halko, Martinsson and Tropp, 2011). Where it would be
/// as wide as the matrix, as for a few pages of material, it is the identity and the SVD is exact.
fn dominant_subspace(columns: &[Column], row_count: usize, rank: usize) -> DMatrix<f64> {
    let width = rank + rank / 2 + OVERSAMPLING;
    if width >= columns.len() {
        return DMatrix::identity(columns.len(), columns.len());
    }
    let mut rng = stream(0, 0);
    let mut basis = DMatrix::from_fn(columns.len(), width, |_, _| rng.random_range(-1.0..1.0));
    for _ in 0..ITERATIONS {
        basis = orthonormalised(&multiply_by_gram(columns, row_count, &basis));
    }
    basis
}

/// The SVD of the matrix with these sparse columns, cut to `rank` or to the singular values that are more than noise.
pub(super) fn truncated_svd(columns: &[Column], row_count: usize, rank: usize) -> Svd {
    let basis = dominant_subspace(columns, row_count, rank);
    let projected_gram = basis.transpose() * multiply_by_gram(columns, row_count, &basis);
    let eigen = projected_gram.symmetric_eigen();
    let eigenvalues = &eigen.eigenvalues;

    let noise_level = NEGLIGIBLE_EIGENVALUE_SHARE * eigenvalues.max().max(1.0);
    let mut kept: Vec<usize> = (0..eigenvalues.len()).filter(|&index| eigenvalues[index] > noise_level).collect();
    kept.sort_by(|&left, &right| eigenvalues[right].total_cmp(&eigenvalues[left]));
    kept.truncate(rank);

    let singular_values: Vec<f64> = kept.iter().map(|&index| eigenvalues[index].sqrt()).collect();
    let right_vectors = basis * eigen.eigenvectors.select_columns(&kept);
    // T = X D S⁻¹
    let mut word_vectors = multiply(columns, row_count, &right_vectors);
    for word_vector in &mut word_vectors {
        for (entry, singular_value) in word_vector.iter_mut().zip(&singular_values) {
            *entry /= singular_value;
        }
    }
    let context_vectors = right_vectors.row_iter().map(|row| row.iter().copied().collect()).collect();
    Svd { word_vectors, singular_values, context_vectors }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// One matrix of counts in both forms.
    pub struct Counts {
        pub columns: Vec<Column>,
        pub dense: DMatrix<f64>,
    }

    /// Random counts with four strong topics.
    pub fn random_counts(row_count: usize, column_count: usize, seed: u64) -> Counts {
        let mut rng = stream(seed, 0);
        let dense = DMatrix::from_fn(row_count, column_count, |row, column| {
            let is_same_topic = row % 4 == column % 4;
            let is_present = rng.random_bool(if is_same_topic { 0.5 } else { 0.05 });
            let count = rng.random_range(1..4);
            if is_present { f64::from(count) } else { 0.0 }
        });
        let sparse_column = |column: usize| {
            let entries = (0..row_count).map(|row| (row, dense[(row, column)]));
            entries.filter(|&(_row, count)| count > 0.0).collect()
        };
        Counts { columns: (0..column_count).map(sparse_column).collect(), dense }
    }

    /// Compares the singular values and the best approximation of this rank with those of nalgebra's dense SVD.
    fn assert_matches_dense_svd(row_count: usize, column_count: usize, rank: usize, tolerance: f64) {
        let counts = random_counts(row_count, column_count, rank as u64);
        let Svd { word_vectors, singular_values, context_vectors } = truncated_svd(&counts.columns, row_count, rank);
        let mut reference = counts.dense.svd(true, true);

        assert_eq!(singular_values.len(), rank.min(row_count));
        for (found, expected) in singular_values.iter().zip(&reference.singular_values) {
            assert!((found - expected).abs() < tolerance);
        }

        for value in reference.singular_values.iter_mut().skip(rank) {
            *value = 0.0;
        }
        let approximation = DMatrix::from_fn(row_count, column_count, |i, j| {
            (0..singular_values.len()).map(|k| word_vectors[i][k] * singular_values[k] * context_vectors[j][k]).sum()
        });
        assert!((approximation - reference.recompose().unwrap()).amax() < tolerance);
    }

    #[test]
    fn a_small_matrix_is_factored_exactly() {
        assert_matches_dense_svd(30, 12, 12, 1e-8);
        assert_matches_dense_svd(9, 25, 25, 1e-8);
        assert_matches_dense_svd(40, 30, 7, 1e-8);
    }

    #[test]
    fn iterating_comes_close_on_a_wide_matrix() {
        // The gap after four values sets the error: (σ₂₇/σ₄)^12 is about 1e-5.
        assert_matches_dense_svd(90, 120, 4, 1e-3);
    }
}
