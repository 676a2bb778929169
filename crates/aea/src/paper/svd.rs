//! The largest singular triplets of a sparse matrix.

use nalgebra::DMatrix;
use rand::Rng;

use super::matrix::Column;
use crate::numbers::{add_scaled, stream};

const ITERATIONS: usize = 6;
const SPARE: usize = 20;
/// The squares of smaller singular values, beside the largest, are rounding noise.
const NOISE: f64 = 1e-11;

/// X ≈ T S Dᵀ, by the rows of T and D.
pub(crate) struct Svd {
    pub words: Vec<Vec<f64>>,
    pub values: Vec<f64>,
    pub contexts: Vec<Vec<f64>>,
}

/// X B, by rows.
fn times(columns: &[Column], rows: usize, block: &DMatrix<f64>) -> Vec<Vec<f64>> {
    let (mut product, block) = (vec![vec![0.0; block.ncols()]; rows], block.transpose());
    for (column, factors) in columns.iter().zip(block.column_iter()) {
        column.iter().for_each(|&(row, value)| add_scaled(&mut product[row], value, factors.as_slice()));
    }
    product
}

/// XᵀX B.
fn gram_times(columns: &[Column], rows: usize, block: &DMatrix<f64>) -> DMatrix<f64> {
    let (inner, mut product) = (times(columns, rows, block), DMatrix::zeros(block.ncols(), columns.len()));
    for (column, mut sums) in columns.iter().zip(product.column_iter_mut()) {
        column.iter().for_each(|&(row, value)| add_scaled(sums.as_mut_slice(), value, &inner[row]));
    }
    product.transpose()
}

/// Subspace iteration on XᵀX from a random block (Halko, Martinsson and Tropp, 2011). It is exact when the block is as
/// wide as the matrix, as it is for a few pages of material.
pub(crate) fn truncated(columns: &[Column], rows: usize, rank: usize) -> Svd {
    let (count, width) = (columns.len(), columns.len().min(rank + rank / 2 + SPARE));
    let mut block = DMatrix::identity(count, width);
    if width < count {
        let mut stream = stream(0, 0);
        block = DMatrix::from_fn(count, width, |_, _| stream.random_range(-1.0..1.0));
        (0..ITERATIONS).for_each(|_| block = gram_times(columns, rows, &block).qr().q());
    }
    let eigen = (block.transpose() * gram_times(columns, rows, &block)).symmetric_eigen();
    let mut order: Vec<usize> =
        (0..width).filter(|&i| eigen.eigenvalues[i] > NOISE * eigen.eigenvalues.max().max(1.0)).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    order.truncate(rank);

    let values: Vec<f64> = order.iter().map(|&i| eigen.eigenvalues[i].sqrt()).collect();
    let right = block * eigen.eigenvectors.select_columns(&order);
    let mut words = times(columns, rows, &right);
    words.iter_mut().flat_map(|row| row.iter_mut().zip(&values)).for_each(|(entry, value)| *entry /= value);
    Svd { words, values, contexts: right.row_iter().map(|row| row.iter().copied().collect()).collect() }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Counts with a few strong topics, both sparse and dense.
    pub fn random(rows: usize, count: usize, seed: u64) -> (Vec<Column>, DMatrix<f64>) {
        let mut stream = stream(seed, 0);
        let chance = |row: usize, column: usize| if row % 4 == column % 4 { 0.5 } else { 0.05 };
        let dense = DMatrix::from_fn(rows, count, |row, column| {
            f64::from(stream.random_bool(chance(row, column))) * f64::from(stream.random_range(1..4))
        });
        let sparse =
            |column: usize| (0..rows).map(|row| (row, dense[(row, column)])).filter(|entry| entry.1 > 0.0).collect();
        ((0..count).map(sparse).collect(), dense)
    }

    #[test]
    fn it_gives_the_values_and_the_best_approximation_of_a_dense_svd() {
        // The last case iterates, and its gap after four values sets the error: (σ₂₇/σ₄)^12 is about 1e-5.
        for (rows, count, rank, tolerance) in
            [(30, 12, 12, 1e-8), (9, 25, 25, 1e-8), (40, 30, 7, 1e-8), (90, 120, 4, 1e-3)]
        {
            let (columns, dense) = random(rows, count, rank as u64);
            let (ours, mut theirs) = (truncated(&columns, rows, rank), dense.svd(true, true));
            assert_eq!(ours.values.len(), rank.min(rows));
            assert!(ours.values.iter().zip(&theirs.singular_values).all(|(a, b)| (a - b).abs() < tolerance));
            theirs.singular_values.iter_mut().skip(rank).for_each(|value| *value = 0.0);
            let entry = |i: usize, j: usize| {
                (0..ours.values.len()).map(|k| ours.words[i][k] * ours.values[k] * ours.contexts[j][k]).sum()
            };
            assert!((DMatrix::from_fn(rows, count, entry) - theirs.recompose().unwrap()).amax() < tolerance);
        }
    }
}
