//! How much an essay's wording resembles each scored essay's: the cosine of their TF-IDF vectors.

use std::ops::RangeInclusive;

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::positional::saved_as_tuple;
use crate::sequences::tally;
use crate::statistics::ratio_or_zero;
use crate::text::{Key, Word, base_bigrams, hash_bytes};

/// The lengths of the character n-grams that are compared, in characters. Chosen by hand.
const CHARACTER_NGRAM_LENGTHS: RangeInclusive<usize> = 2..=4;

/// A word, a bigram or a character n-gram, as a short hash. Among 2³² terms, a clash is too rare to matter.
pub(crate) type Term = u32;
/// An essay's distinct terms, each with its count.
pub(crate) type TermCounts = Vec<(Term, usize)>;

pub(crate) fn term_of(key: Key) -> Term {
    (key ^ (key >> 32)) as Term
}

/// An essay's base forms, and its bigrams of them.
pub(crate) fn word_terms(words: &[Word<'_>]) -> TermCounts {
    let unigrams = words.iter().map(|word| word.base);
    tally(unigrams.chain(base_bigrams(words)).map(term_of))
}

/// An essay's character n-grams, which see spelling, capitals and punctuation.
pub(crate) fn character_terms(words: &[Word<'_>]) -> TermCounts {
    tally(character_ngrams(&plain_text(words), CHARACTER_NGRAM_LENGTHS))
}

/// Every run of characters in a text that has one of these lengths.
pub(crate) fn character_ngrams(text: &str, lengths: RangeInclusive<usize>) -> Vec<Term> {
    let boundaries: Vec<usize> = text.char_indices().map(|(byte, _character)| byte).chain([text.len()]).collect();
    let ngram_bytes =
        lengths.flat_map(|length| boundaries.windows(length + 1).map(move |window| window[0]..window[length]));
    ngram_bytes.map(|bytes| term_of(hash_bytes(&text.as_bytes()[bytes]))).collect()
}

/// The words with their punctuation, in Unicode's form NFKC, with straight quotation marks and single spaces.
fn plain_text(words: &[Word<'_>]) -> String {
    let mut text: String = words.iter().flat_map(|word| [word.written, word.separator]).collect();
    if !text.is_ascii() {
        let composed: String = text.nfkc().collect();
        text = composed.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An inverted index of the scored essays' TF-IDF vectors, each of length 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TfIdfIndex {
    #[serde(rename = "essays")]
    essay_count: u16,
    postings: FnvHashMap<Term, Vec<Posting>>,
}

/// A scored essay that has a term, and the term's entry in its vector.
#[derive(Clone, Copy, Debug)]
struct Posting {
    essay: u16,
    weight: f32,
}
saved_as_tuple!(Posting { essay, weight });

impl TfIdfIndex {
    pub fn new(essays: &[TermCounts]) -> Self {
        let mut document_frequencies: FnvHashMap<Term, usize> = FnvHashMap::default();
        essays.iter().flatten().for_each(|&(term, _count)| *document_frequencies.entry(term).or_default() += 1);
        let mut index = Self { essay_count: essays.len() as u16, postings: FnvHashMap::default() };
        for (terms, essay) in essays.iter().zip(0..) {
            let weights: Vec<f64> =
                terms.iter().map(|(term, count)| index.tf_idf(*count, document_frequencies[term])).collect();
            let norm = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
            for (&(term, _count), weight) in terms.iter().zip(weights) {
                let postings =
                    index.postings.entry(term).or_insert_with(|| Vec::with_capacity(document_frequencies[&term]));
                postings.push(Posting { essay, weight: (weight / norm) as f32 });
            }
        }
        index
    }

    /// (1 + ln count) · (1 + ln((1 + essays) / (1 + essays with the term))): sublinear TF times smoothed IDF.
    fn tf_idf(&self, count: usize, document_frequency: usize) -> f64 {
        // Most terms come once, and need no logarithm.
        let tf = if count == 1 { 1.0 } else { 1.0 + (count as f64).ln() };
        let idf = 1.0 + ((1.0 + f64::from(self.essay_count)) / (1.0 + document_frequency as f64)).ln();
        tf * idf
    }

    /// The cosine of an essay with each scored essay.
    pub fn cosines(&self, terms: &TermCounts) -> Vec<f64> {
        self.cosines_from(0, terms)
    }

    /// The same, but 0 for the scored essays before the one with the index `first`.
    pub fn cosines_from(&self, first: usize, terms: &TermCounts) -> Vec<f64> {
        let mut dot_products = vec![0.0; self.essay_count.into()];
        let mut squared_norm = 0.0;
        for (term, count) in terms {
            let postings = self.postings.get(term).map(Vec::as_slice).unwrap_or_default();
            let weight = self.tf_idf(*count, postings.len());
            squared_norm += weight * weight;
            for posting in postings.iter().rev().take_while(|posting| usize::from(posting.essay) >= first) {
                // A damaged saved scorer may name an essay that it does not have.
                if let Some(dot_product) = dot_products.get_mut(usize::from(posting.essay)) {
                    *dot_product += weight * f64::from(posting.weight);
                }
            }
        }
        let norm = squared_norm.sqrt();
        dot_products.into_iter().map(|dot_product| ratio_or_zero(dot_product, norm)).collect()
    }
}
