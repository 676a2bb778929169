//! How many of the scored essays use each word.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sequences::tally;
use crate::text::{Key, Word, content_words};

/// For each content word, the number of scored essays that have it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DocumentFrequencies {
    #[serde(rename = "essays")]
    essay_count: usize,
    #[serde(rename = "users")]
    counts: BTreeMap<Key, usize>,
}

/// Whether the essay that is being measured is itself among the scored essays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It is. It is measured against the other ones alone, so that it is treated as a new essay will be.
    Scored,
    /// It is not.
    New,
}

/// The scored essays that have a word, apart from the essay that is being measured.
#[derive(Clone, Copy)]
pub(crate) struct DocumentFrequency {
    pub count: usize,
    pub share: f64,
}

impl DocumentFrequencies {
    pub fn new(essays: &[Vec<Word<'_>>]) -> Self {
        let once_per_essay = essays.iter().flat_map(|essay| tally(content_words(essay))).map(|(word, _count)| word);
        Self { essay_count: essays.len(), counts: tally(once_per_essay).into_iter().collect() }
    }

    /// The frequency of a word that stands in an essay of this origin.
    pub fn of(&self, word: Key, origin: Origin) -> DocumentFrequency {
        let left_out = usize::from(origin == Origin::Scored);
        let count = self.counts.get(&word).map_or(0, |count| count.saturating_sub(left_out));
        let essay_count = self.essay_count.saturating_sub(left_out).max(1);
        DocumentFrequency { count, share: count as f64 / essay_count as f64 }
    }
}
