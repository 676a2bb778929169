//! The word-by-context matrix (section 2.1).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::positional::saved_as_tuple;
use crate::sequences::tally;
use crate::text::Key;

/// The number of contexts that a word must be in to get a row. A word of one context links it to no other.
const MIN_CONTEXTS_PER_WORD: usize = 2;
/// The number of rows that a matrix needs. With one, all contexts point the same way.
const MIN_WORDS: usize = 2;

/// A context or an essay as a sparse column: the rows that are not zero, in order, each with its value.
pub(super) type Column = Vec<(usize, f64)>;

/// The words that have a row in the matrix, in the order of their keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Vocabulary {
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    word: Key,
    entropy_weight: f64,
}
saved_as_tuple!(Row { word, entropy_weight });

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// How often each word of the vocabulary is among these.
    pub fn counts(&self, words: impl IntoIterator<Item = Key>) -> Column {
        let rows = words.into_iter().filter_map(|word| self.rows.binary_search_by_key(&word, |row| row.word).ok());
        tally(rows).into_iter().map(|(row, count)| (row, count as f64)).collect()
    }

    /// Log-entropy weighting: ln(1 + count) times the word's entropy weight.
    pub fn weigh(&self, counts: &Column) -> Column {
        counts.iter().map(|&(row, count)| (row, count.ln_1p() * self.rows[row].entropy_weight)).collect()
    }
}

/// How often each word is in each context of the material.
pub(super) struct WordContextMatrix {
    pub vocabulary: Vocabulary,
    /// The counts of each context that has any word of the vocabulary.
    pub columns: Vec<Column>,
}

impl WordContextMatrix {
    /// Counts the content words of each context. `None` unless two words are each in two contexts.
    pub fn new(contexts: &[Vec<Key>]) -> Option<Self> {
        let mut counts_by_word: BTreeMap<Key, Vec<f64>> = BTreeMap::new();
        for context in contexts {
            for (word, count) in tally(context.iter().copied()) {
                counts_by_word.entry(word).or_default().push(count as f64);
            }
        }
        let rows: Vec<Row> = counts_by_word
            .into_iter()
            .filter(|(_word, counts)| counts.len() >= MIN_CONTEXTS_PER_WORD)
            .map(|(word, counts)| Row { word, entropy_weight: entropy_weight(&counts, contexts.len()) })
            .collect();
        if rows.len() < MIN_WORDS {
            return None;
        }
        let vocabulary = Vocabulary { rows };
        let mut columns: Vec<Column> =
            contexts.iter().map(|context| vocabulary.counts(context.iter().copied())).collect();
        columns.retain(|column| !column.is_empty());
        Some(Self { vocabulary, columns })
    }
}

/// 1 + Σ p ln p / ln N, where p is the share of a word's uses that are in one context, and N the number of contexts.
///
/// It is 0 for a word that is spread evenly over all of them.
fn entropy_weight(counts: &[f64], context_count: usize) -> f64 {
    let total: f64 = counts.iter().sum();
    let negative_entropy: f64 = counts.iter().map(|count| count / total).map(|p| p * p.ln()).sum();
    (1.0 + negative_entropy / (context_count as f64).ln()).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_follow_the_entropy_and_words_of_one_context_are_left_out() {
        let matrix = WordContextMatrix::new(&[vec![1, 2, 2, 2, 9, 9], vec![1, 2], vec![1, 3], vec![1, 3]]).unwrap();
        let weighted = matrix.vocabulary.weigh(&matrix.vocabulary.counts([1, 2, 3, 3, 9]));
        let weight_of_word_2 = 1.0 + (0.75 * 0.75_f64.ln() + 0.25 * 0.25_f64.ln()) / 4_f64.ln();
        let expected = [0.0, 2_f64.ln() * weight_of_word_2, 3_f64.ln() * 0.5];
        assert_eq!(weighted.len(), 3);
        for ((_row, found), expected) in weighted.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-12);
        }
    }
}
