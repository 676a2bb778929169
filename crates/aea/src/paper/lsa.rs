//! Latent semantic analysis (section 2.2).
//!
//! The weighted matrix is factored as X ≈ T S Dᵀ. An essay q is *folded in* as qᵀT S⁻¹, and its score is the sum of its
//! cosines with the contexts, which are the rows of D.

use serde::{Deserialize, Serialize};

use super::matrix::{Column, WordContextMatrix};
use super::svd::{Svd, truncated_svd};
use crate::Measure;
use crate::statistics::ratio_or_zero;
use crate::vector::{add_scaled, dot};

/// A vector no longer than this is rounding noise, and has no direction. Chosen by hand.
const NEGLIGIBLE_NORM: f64 = 1e-8;

/// LSA in every dimension up to some rank. The spaces are nested, so one SVD serves all.
pub(super) struct LsaSpace {
    /// What each word adds to an essay's vector.
    word_vectors: Vec<Vec<f64>>,
    context_vectors: Vec<Vec<f64>>,
    rank: usize,
}

/// LSA in one dimension.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lsa {
    /// What each word adds to an essay's vector.
    #[serde(rename = "words")]
    word_vectors: Vec<Vec<f64>>,
    /// The sum of the contexts' unit vectors, so that the summed cosines are one dot product.
    #[serde(rename = "target")]
    context_sum: Vec<f64>,
}

impl LsaSpace {
    pub fn new(matrix: &WordContextMatrix, max_rank: usize, measure: Measure) -> Self {
        let weighted: Vec<Column> = matrix.columns.iter().map(|column| matrix.vocabulary.weigh(column)).collect();
        let Svd { mut word_vectors, singular_values, mut context_vectors } =
            truncated_svd(&weighted, matrix.vocabulary.len(), max_rank);
        if measure == Measure::FoldedCosine {
            // qᵀT S⁻¹ is compared with D, as the paper prints it.
            scale_dimensions(&mut word_vectors, &singular_values, -1);
        } else {
            // Both sides are scaled by S, so qᵀT is compared with D S.
            scale_dimensions(&mut context_vectors, &singular_values, 1);
        }
        Self { word_vectors, context_vectors, rank: singular_values.len() }
    }

    /// The largest dimension that the space has.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The sum of the contexts' unit vectors in the first few dimensions.
    fn context_sum(&self, dimension: usize) -> Vec<f64> {
        let mut sum = vec![0.0; dimension];
        for context in &self.context_vectors {
            let context = &context[..dimension];
            add_scaled(&mut sum, ratio_or_zero(1.0, norm(context)), context);
        }
        sum
    }

    /// For each of these dimensions, the scores of essays that are given by their weighted counts.
    pub fn scores_by_dimension(&self, essays: &[Column], dimensions: &[usize]) -> Vec<Vec<f64>> {
        let essay_vectors: Vec<Vec<f64>> =
            essays.iter().map(|essay| fold_in(&self.word_vectors, essay, self.rank)).collect();
        let scores_in = |&dimension: &usize| {
            let context_sum = self.context_sum(dimension);
            essay_vectors.iter().map(|essay| summed_cosines(&essay[..dimension], &context_sum)).collect()
        };
        dimensions.iter().map(scores_in).collect()
    }

    /// The model of the first few dimensions.
    pub fn truncate(&self, dimension: usize) -> Lsa {
        Lsa {
            word_vectors: self.word_vectors.iter().map(|word| word[..dimension].to_vec()).collect(),
            context_sum: self.context_sum(dimension),
        }
    }
}

impl Lsa {
    /// The sum of an essay's cosines with the contexts, from its weighted counts.
    pub fn score(&self, essay: &Column) -> f64 {
        let essay_vector = fold_in(&self.word_vectors, essay, self.context_sum.len());
        summed_cosines(&essay_vector, &self.context_sum)
    }
}

/// Multiplies each dimension of the vectors by a power of its singular value.
fn scale_dimensions(vectors: &mut [Vec<f64>], singular_values: &[f64], power: i32) {
    for vector in vectors {
        for (entry, singular_value) in vector.iter_mut().zip(singular_values) {
            *entry *= singular_value.powi(power);
        }
    }
}

/// The Euclidean length of a vector, or zero if it is negligible.
fn norm(vector: &[f64]) -> f64 {
    let norm = dot(vector, vector).sqrt();
    if norm > NEGLIGIBLE_NORM { norm } else { 0.0 }
}

/// An essay's vector: the weighted sum of its words' vectors.
fn fold_in(word_vectors: &[Vec<f64>], essay: &Column, dimension: usize) -> Vec<f64> {
    let mut essay_vector = vec![0.0; dimension];
    for &(row, weight) in essay {
        if let Some(word_vector) = word_vectors.get(row) {
            add_scaled(&mut essay_vector, weight, word_vector);
        }
    }
    essay_vector
}

fn summed_cosines(essay_vector: &[f64], context_sum: &[f64]) -> f64 {
    ratio_or_zero(dot(essay_vector, context_sum), norm(essay_vector))
}

#[cfg(test)]
mod tests {
    use gradus_core::stream;
    use nalgebra::{DMatrix, DVector};
    use rand::Rng;

    use super::*;

    fn to_dense(column: &Column, row_count: usize) -> DVector<f64> {
        let mut dense = DVector::zeros(row_count);
        for &(row, value) in column {
            dense[row] = value;
        }
        dense
    }

    #[test]
    fn the_score_is_the_sum_of_the_cosines_as_the_paper_writes_it() {
        const DIMENSION: usize = 5;
        let mut rng = stream(3, 0);
        let mut random_words = |count| (0..count).map(|_| rng.random_range(0..25)).collect::<Vec<u64>>();
        let contexts: Vec<_> = (0..12).map(|_| random_words(9)).collect();
        let matrix = WordContextMatrix::new(&contexts).unwrap();
        let vocabulary = &matrix.vocabulary;
        let essay = vocabulary.weigh(&vocabulary.counts(random_words(30)));

        let dense_columns: Vec<_> =
            matrix.columns.iter().map(|column| to_dense(&vocabulary.weigh(column), vocabulary.len())).collect();
        let svd = DMatrix::from_columns(&dense_columns).svd(true, true);
        let word_basis = svd.u.unwrap().columns(0, DIMENSION).into_owned();
        let context_vectors = svd.v_t.unwrap().rows(0, DIMENSION).into_owned();
        let singular_values = svd.singular_values.rows(0, DIMENSION).into_owned();
        let folded = (word_basis.transpose() * to_dense(&essay, vocabulary.len())).component_div(&singular_values);

        let unscaled = DVector::repeat(DIMENSION, 1.0);
        for (measure, scale) in [(Measure::FoldedCosine, unscaled), (Measure::Cosine, singular_values)] {
            let direction = |vector: &DVector<f64>| vector.component_mul(&scale).normalize();
            let expected: f64 =
                context_vectors.column_iter().map(|context| direction(&context.into()).dot(&direction(&folded))).sum();
            let space = LsaSpace::new(&matrix, 12, measure);
            assert!((space.truncate(DIMENSION).score(&essay) - expected).abs() < 1e-8);
            let scores = space.scores_by_dimension(std::slice::from_ref(&essay), &[DIMENSION]);
            assert!((scores[0][0] - expected).abs() < 1e-8);
        }
    }
}
