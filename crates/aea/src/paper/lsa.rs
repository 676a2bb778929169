//! Latent semantic analysis (section 2.2).

use serde::{Deserialize, Serialize};

use super::matrix::{Column, Matrix};
use super::svd::{Svd, truncated};
use crate::Measure;
use crate::numbers::{add_scaled, dot, ratio};

/// Every dimension up to some rank. They are nested, so one SVD serves all.
pub(crate) struct Space(Svd);

/// One dimension.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lsa {
    /// What each word adds to an essay's vector.
    words: Vec<Vec<f64>>,
    /// The sum of the contexts' unit vectors, so that the summed cosines are one product.
    target: Vec<f64>,
}

impl Space {
    pub fn new(matrix: &Matrix, rank: usize, measure: Measure) -> Self {
        let weighed: Vec<Column> = matrix.columns.iter().map(|column| matrix.vocabulary.weigh(column)).collect();
        let mut svd = truncated(&weighed, matrix.vocabulary.len(), rank);
        // Folding in gives qᵀT S⁻¹, beside D. Scaling both by S gives qᵀT, beside D S.
        let (rows, power) =
            if measure == Measure::FoldedCosine { (&mut svd.words, -1) } else { (&mut svd.contexts, 1) };
        rows.iter_mut().flat_map(|row| row.iter_mut().zip(&svd.values)).for_each(|(x, value)| *x *= value.powi(power));
        Self(svd)
    }

    pub fn rank(&self) -> usize {
        self.0.values.len()
    }

    fn target(&self, dimension: usize) -> Vec<f64> {
        let mut target = vec![0.0; dimension];
        for context in self.0.contexts.iter().map(|context| &context[..dimension]) {
            add_scaled(&mut target, ratio(1.0, length(context)), context);
        }
        target
    }

    /// The essays' scores in each of these dimensions.
    pub fn scores(&self, weighed: &[Column], dimensions: &[usize]) -> Vec<Vec<f64>> {
        let folded: Vec<Vec<f64>> = weighed.iter().map(|essay| fold(&self.0.words, essay, self.rank())).collect();
        let one = |&dimension: &usize| {
            let target = self.target(dimension);
            folded.iter().map(|essay| summed_cosines(&essay[..dimension], &target)).collect()
        };
        dimensions.iter().map(one).collect()
    }

    pub fn cut(&self, dimension: usize) -> Lsa {
        Lsa {
            words: self.0.words.iter().map(|word| word[..dimension].to_vec()).collect(),
            target: self.target(dimension),
        }
    }
}

impl Lsa {
    pub fn score(&self, weighed: &Column) -> f64 {
        summed_cosines(&fold(&self.words, weighed, self.target.len()), &self.target)
    }
}

/// A vector that is only rounding noise has no direction, and so no length.
fn length(vector: &[f64]) -> f64 {
    Some(dot(vector, vector).sqrt()).filter(|&length| length > 1e-8).unwrap_or_default()
}

fn fold(words: &[Vec<f64>], essay: &Column, dimension: usize) -> Vec<f64> {
    let mut vector = vec![0.0; dimension];
    for (word, weight) in essay.iter().filter_map(|&(row, weight)| Some((words.get(row)?, weight))) {
        add_scaled(&mut vector, weight, word);
    }
    vector
}

fn summed_cosines(essay: &[f64], target: &[f64]) -> f64 {
    ratio(dot(essay, target), length(essay))
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};
    use rand::Rng;

    use super::*;
    use crate::numbers::stream;

    #[test]
    fn the_score_is_the_sum_of_the_cosines_as_the_paper_writes_it() {
        let mut stream = stream(3, 0);
        let mut text = |length| (0..length).map(|_| stream.random_range(0..25)).collect::<Vec<u64>>();
        let matrix = Matrix::new(&(0..12).map(|_| text(9)).collect::<Vec<_>>()).unwrap();
        let essay = matrix.vocabulary.weigh(&matrix.vocabulary.counts(text(30)));
        let dense = |column: &Column| {
            DVector::from_fn(matrix.vocabulary.len(), |row, _| column.iter().find(|e| e.0 == row).map_or(0.0, |e| e.1))
        };
        let columns: Vec<_> = matrix.columns.iter().map(|column| dense(&matrix.vocabulary.weigh(column))).collect();
        let svd = DMatrix::from_columns(&columns).svd(true, true);
        let (t, d, s) = (svd.u.unwrap(), svd.v_t.unwrap(), svd.singular_values.rows(0, 5).into_owned());
        let folded = (t.columns(0, 5).transpose() * dense(&essay)).component_div(&s);
        for (measure, scale) in [(Measure::FoldedCosine, s.map(|_| 1.0)), (Measure::Cosine, s)] {
            let unit = |vector: &DVector<f64>| vector.component_mul(&scale).normalize();
            let expected: f64 =
                d.rows(0, 5).column_iter().map(|context| unit(&context.into()).dot(&unit(&folded))).sum();
            let space = Space::new(&matrix, 12, measure);
            assert!((space.cut(5).score(&essay) - expected).abs() < 1e-8);
            assert!((space.scores(std::slice::from_ref(&essay), &[5])[0][0] - expected).abs() < 1e-8);
        }
    }
}
