//! Finds the material's exact wording in an essay.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::sequences::true_ranges;
use crate::text::{Key, Word, hash_sequence, ngrams};

/// The number of words in a row that make a quotation. Chosen by hand: so many are seldom the same by chance.
const QUOTATION_WORDS: usize = 5;
/// The number of words that a paragraph needs to count as pasted. Chosen by hand: fewer are a heading or a remark.
const MIN_PARAGRAPH_WORDS: usize = 6;

/// The material's n-grams of [`QUOTATION_WORDS`] words, and its paragraphs.
#[derive(Clone, Debug)]
pub(super) struct QuotationIndex {
    ngrams: BTreeSet<Key>,
    paragraphs_by_first_ngram: BTreeMap<Key, BTreeSet<Paragraph>>,
}

/// The wording of a whole paragraph. Shorter ones sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Paragraph {
    word_count: usize,
    wording: Key,
}

impl Paragraph {
    fn new(words: &[Word<'_>]) -> Self {
        Self { word_count: words.len(), wording: hash_sequence(words.iter().map(|word| word.form)) }
    }

    fn is_prefix_of(self, words: &[Word<'_>]) -> bool {
        words.get(..self.word_count).is_some_and(|prefix| Self::new(prefix) == self)
    }
}

impl QuotationIndex {
    pub fn new(words_by_paragraph: Vec<Vec<Word<'_>>>) -> Self {
        let mut paragraphs_by_first_ngram: BTreeMap<Key, BTreeSet<Paragraph>> = BTreeMap::new();
        for words in words_by_paragraph.iter().filter(|words| words.len() >= MIN_PARAGRAPH_WORDS) {
            if let Some(first_ngram) = ngrams(words, QUOTATION_WORDS).next() {
                paragraphs_by_first_ngram.entry(first_ngram).or_default().insert(Paragraph::new(words));
            }
        }
        // A quotation may run from one paragraph into the next.
        let running_text: Vec<Word<'_>> = words_by_paragraph.into_iter().flatten().collect();
        Self { ngrams: ngrams(&running_text, QUOTATION_WORDS).collect(), paragraphs_by_first_ngram }
    }

    /// Sets [`Word::is_quoted`] on each word that lies in an n-gram of the material.
    pub fn mark_quoted(&self, words: &mut [Word<'_>]) {
        let starts_quotation = ngrams(words, QUOTATION_WORDS).map(|ngram| self.ngrams.contains(&ngram));
        for starts in true_ranges(starts_quotation) {
            let end = starts.end + QUOTATION_WORDS - 1;
            for word in &mut words[starts.start..end] {
                word.is_quoted = true;
            }
        }
    }

    /// The ranges of `words` that are a whole paragraph. They do not overlap, and the longest at each place is taken.
    pub fn whole_paragraphs_in(&self, words: &[Word<'_>]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, ngram) in ngrams(words, QUOTATION_WORDS).enumerate() {
            if found.last().is_some_and(|previous| start < previous.end) {
                continue;
            }
            let Some(candidates) = self.paragraphs_by_first_ngram.get(&ngram) else { continue };
            if let Some(longest) = candidates.iter().rfind(|paragraph| paragraph.is_prefix_of(&words[start..])) {
                found.push(start..start + longest.word_count);
            }
        }
        found
    }
}
