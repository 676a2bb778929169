//! The word-by-context matrix (section 2.1).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::{Key, counted};

/// The rows that are not zero, in order, each with its value.
pub(crate) type Column = Vec<(usize, f64)>;

/// The words that are in at least two contexts, in order, each with its entropy weight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Vocabulary(Vec<(Key, f64)>);

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn counts(&self, words: impl IntoIterator<Item = Key>) -> Column {
        let rows = words.into_iter().filter_map(|word| self.0.binary_search_by_key(&word, |row| row.0).ok());
        counted(rows).into_iter().map(|(row, count)| (row, count as f64)).collect()
    }

    /// ln(1 + n) times the word's weight.
    pub fn weigh(&self, counts: &Column) -> Column {
        counts.iter().map(|&(row, count)| (row, count.ln_1p() * self.0[row].1)).collect()
    }
}

pub(crate) struct Matrix {
    pub vocabulary: Vocabulary,
    /// Counts, of the contexts that have any word of the vocabulary.
    pub columns: Vec<Column>,
}

impl Matrix {
    /// Nothing unless two words and two contexts are left.
    pub fn new(contexts: &[Vec<Key>]) -> Option<Self> {
        let mut uses: BTreeMap<Key, Vec<f64>> = BTreeMap::new();
        for (word, count) in contexts.iter().flat_map(|context| counted(context.iter().copied())) {
            uses.entry(word).or_default().push(count as f64);
        }
        // 1 + Σ p ln p / ln N, where p is the share of the word's uses in a context.
        let weight = |counts: &[f64]| {
            let total: f64 = counts.iter().sum();
            1.0 + counts.iter().map(|n| n / total * (n / total).ln()).sum::<f64>() / (contexts.len() as f64).ln()
        };
        let shared = uses.into_iter().filter(|(_, counts)| counts.len() >= 2);
        let vocabulary = Vocabulary(shared.map(|(word, counts)| (word, weight(&counts).max(0.0))).collect());
        let columns = contexts.iter().map(|context| vocabulary.counts(context.iter().copied()));
        let columns: Vec<Column> = columns.filter(|column| !column.is_empty()).collect();
        (vocabulary.len() >= 2).then_some(Self { vocabulary, columns })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_follow_the_entropy_and_words_of_one_context_are_left_out() {
        let matrix = Matrix::new(&[vec![1, 2, 2, 2, 9, 9], vec![1, 2], vec![1, 3], vec![1, 3]]).unwrap();
        let weighed = matrix.vocabulary.weigh(&matrix.vocabulary.counts([1, 2, 3, 3, 9]));
        let skewed = 1.0 + (0.75 * 0.75_f64.ln() + 0.25 * 0.25_f64.ln()) / 4_f64.ln();
        let expected = [0.0, 2_f64.ln() * skewed, 3_f64.ln() * 0.5];
        assert_eq!(weighed.len(), 3);
        assert!(weighed.iter().zip(expected).all(|((_, found), expected)| (found - expected).abs() < 1e-12));
    }
}
