//! How many terms an essay shares with each scored essay.
//!
//! That count is a linear kernel on which terms an essay has. It is centred on the scored essays, and scaled so that
//! their mean variance is 1:
//!
//! ```text
//! k̃(x, j) = (k(x, j) − mean_i k(x, i) − mean_i k(j, i) + mean_il k(i, l)) / scale
//! ```

use std::ops::RangeInclusive;

use fnv::{FnvHashMap, FnvHashSet};
use serde::{Deserialize, Serialize};

use super::kernel::Products;
use crate::statistics::{mean_or_zero, ratio_or_zero};
use crate::text::{Word, content_words};
use crate::tf_idf::{Term, character_ngrams, term_of};

/// The lengths of the character n-grams, in characters. Chosen by hand: a misspelt word keeps some of them.
const NGRAM_LENGTHS: RangeInclusive<usize> = 3..=5;
const WORD_BITS: usize = u64::BITS as usize;

fn distinct(terms: impl Iterator<Item = Term>) -> Vec<Term> {
    let mut terms: Vec<Term> = terms.collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// The distinct character n-grams of the words in lower case, with one space between them and no punctuation.
pub(super) fn ngram_terms(words: &[Word<'_>]) -> Vec<Term> {
    let mut text = " ".to_owned();
    for word in words {
        text += &word.normal_form();
        text.push(' ');
    }
    distinct(character_ngrams(&text, NGRAM_LENGTHS).into_iter())
}

/// The distinct base forms of the content words.
pub(super) fn content_terms(words: &[Word<'_>]) -> Vec<Term> {
    distinct(content_words(words).map(term_of))
}

/// Which scored essays have a term.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Owners {
    /// Those with this bit set.
    Many(usize),
    Few(Vec<u16>),
}

/// The scored essays' terms: the common ones as bits, which are counted 64 at a time, and the rest in an inverted
/// index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SharedTerms {
    /// The only terms that count. Nothing if all do.
    only: Option<FnvHashSet<Term>>,
    owners: FnvHashMap<Term, Owners>,
    /// Each scored essay's common terms.
    bits: Vec<Vec<u64>>,
    /// Each scored essay's mean count with the scored essays.
    means: Vec<f64>,
    grand_mean: f64,
    scale: f64,
}

/// A damaged saved scorer may name a bit that there is not.
fn set_bit(bits: &mut [u64], bit: usize) {
    if let Some(word) = bits.get_mut(bit / WORD_BITS) {
        *word |= 1 << (bit % WORD_BITS);
    }
}

impl SharedTerms {
    /// `essays` have each of their terms once.
    pub fn new(essays: &[Vec<Term>], only: Option<Vec<Term>>) -> Self {
        let mut index = Self { only: only.map(FnvHashSet::from_iter), ..Self::default() };
        let mut essays_by_term: FnvHashMap<Term, Vec<u16>> = FnvHashMap::default();
        for (terms, essay) in essays.iter().zip(0..) {
            index.counted(terms).for_each(|term| essays_by_term.entry(term).or_default().push(essay));
        }
        let total_count =
            |terms: &[Term]| terms.iter().filter_map(|term| essays_by_term.get(term)).map(Vec::len).sum::<usize>();
        index.means = essays.iter().map(|terms| total_count(terms) as f64 / essays.len() as f64).collect();
        index.grand_mean = mean_or_zero(&index.means);
        let mean_size = essays_by_term.values().map(Vec::len).sum::<usize>() as f64 / essays.len() as f64;
        index.scale = mean_size - index.grand_mean;

        let is_common = |(_, owners): &(Term, Vec<u16>)| owners.len() > 1 + essays.len() / WORD_BITS;
        let (common, rare): (Vec<_>, Vec<_>) = essays_by_term.into_iter().partition(is_common);
        index.bits = vec![vec![0; common.len().div_ceil(WORD_BITS)]; essays.len()];
        for (bit, (term, owners)) in common.into_iter().enumerate() {
            owners.into_iter().for_each(|essay| set_bit(&mut index.bits[usize::from(essay)], bit));
            index.owners.insert(term, Owners::Many(bit));
        }
        index.owners.extend(rare.into_iter().map(|(term, owners)| (term, Owners::Few(owners))));
        index
    }

    fn counted(&self, terms: &[Term]) -> impl Iterator<Item = Term> {
        terms.iter().copied().filter(|term| self.only.as_ref().is_none_or(|only| only.contains(term)))
    }

    /// The number of these terms that each scored essay has.
    fn counts(&self, terms: &[Term]) -> Vec<u32> {
        let mut counts = vec![0; self.bits.len()];
        let mut own_bits = vec![0; self.bits.first().map_or(0, Vec::len)];
        for owners in terms.iter().filter_map(|term| self.owners.get(term)) {
            match owners {
                Owners::Many(bit) => set_bit(&mut own_bits, *bit),
                Owners::Few(essays) => {
                    for &essay in essays {
                        if let Some(count) = counts.get_mut(usize::from(essay)) {
                            *count += 1;
                        }
                    }
                }
            }
        }
        for (count, bits) in counts.iter_mut().zip(&self.bits) {
            *count += bits.iter().zip(&own_bits).map(|(theirs, own)| (theirs & own).count_ones()).sum::<u32>();
        }
        counts
    }

    pub fn products(&self, terms: &[Term]) -> Products {
        let counts: Vec<f64> = self.counts(terms).into_iter().map(f64::from).collect();
        let own_mean = mean_or_zero(&counts);
        let centred =
            |count: f64, other_mean: f64| ratio_or_zero(count - own_mean - other_mean + self.grand_mean, self.scale);
        let with_scored = counts.iter().zip(&self.means).map(|(&count, &mean)| centred(count, mean));
        with_scored.chain([centred(self.counted(terms).count() as f64, own_mean)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_products_of_centred_indicators() {
        let essays = [vec![1, 2, 3], vec![2, 3], vec![4], vec![1, 2, 5, 6]];
        let only = [1, 2, 4, 5, 7];
        let centred = |terms: &[Term]| {
            let has = |terms: &[Term], term| f64::from(terms.contains(term));
            only.each_ref()
                .map(|term| has(terms, term) - essays.iter().map(|essay| has(essay, term)).sum::<f64>() / 4.0)
        };
        let product = |left: &[Term], right: &[Term]| crate::vector::dot(&centred(left), &centred(right));
        let scale = essays.iter().map(|essay| product(essay, essay)).sum::<f64>() / 4.0;

        let new = vec![2, 3, 7, 8];
        let products = SharedTerms::new(&essays, Some(only.into())).products(&new);
        assert_eq!(products.len(), 5);
        for (essay, found) in essays.iter().chain([&new]).zip(products) {
            assert!((found - product(&new, essay) / scale).abs() < 1e-12);
        }
    }
}
