//! How telling each content word of the material is: its inverse frequency among the sentences.

use std::collections::{BTreeMap, BTreeSet};

use crate::sequences::tally;
use crate::text::{Key, Word};

/// The base forms of a sentence's content words.
pub(super) type Sentence = Vec<Key>;

/// The material's content words, by base form.
#[derive(Clone, Debug)]
pub(super) struct WordWeights {
    entries: BTreeMap<Key, Entry>,
    /// Each word's share of a sentence's weight, summed over the sentences.
    sentence_shares: BTreeMap<Key, f64>,
    sentence_count: usize,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    /// ln(1 + sentences / sentences that have the word).
    weight: f64,
    /// The word's first spelling in the material, in lower case.
    spelling: String,
}

impl WordWeights {
    /// Weighs the words by the material's `sentences`, and takes their spellings from its `words`.
    pub fn new<'a>(words: impl Iterator<Item = &'a Word<'a>>, sentences: impl Iterator<Item = &'a Sentence>) -> Self {
        let mut entries: BTreeMap<Key, Entry> = BTreeMap::new();
        for word in words.filter(|word| !word.is_stop_word) {
            entries.entry(word.base).or_insert_with(|| Entry { weight: 0.0, spelling: word.written.to_lowercase() });
        }

        let sentences: Vec<BTreeSet<Key>> = sentences.map(|words| words.iter().copied().collect()).collect();
        for (word, sentences_with_word) in tally(sentences.iter().flatten().copied()) {
            entries.entry(word).or_default().weight = (sentences.len() as f64 / sentences_with_word as f64).ln_1p();
        }

        let mut sentence_shares: BTreeMap<Key, f64> = BTreeMap::new();
        for sentence in &sentences {
            let sentence_weight: f64 = sentence.iter().map(|word| entries[word].weight).sum();
            for word in sentence {
                *sentence_shares.entry(*word).or_default() += entries[word].weight / sentence_weight;
            }
        }
        Self { entries, sentence_shares, sentence_count: sentences.len() }
    }

    pub fn contains(&self, word: Key) -> bool {
        self.entries.contains_key(&word)
    }

    /// How a word that the material has is first spelled there.
    pub fn spelling(&self, word: Key) -> &str {
        &self.entries[&word].spelling
    }

    /// The summed weight of these words. One that the material lacks weighs nothing.
    pub fn total<'a>(&self, words: impl IntoIterator<Item = &'a Key>) -> f64 {
        words.into_iter().filter_map(|word| self.entries.get(word)).map(|entry| entry.weight).sum()
    }

    /// The weight of a word that is in one sentence alone.
    pub fn unique_word_weight(&self) -> f64 {
        (self.sentence_count as f64).ln_1p()
    }

    /// The sum over the sentences of the share of each one's weight that these words make up.
    pub fn sentences_covered(&self, distinct_words: impl IntoIterator<Item = Key>) -> f64 {
        distinct_words.into_iter().filter_map(|word| self.sentence_shares.get(&word)).sum()
    }
}
