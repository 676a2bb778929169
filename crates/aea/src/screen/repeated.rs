//! Words that an essay says again, in the same order or shuffled.

use fnv::{FnvHashMap, FnvHashSet};

use super::finding::Finding;
use crate::sequences::tally;
use crate::statistics::share;
use crate::text::{Key, Word, ngrams};

/// The number of words in a row that make a repetition. Chosen by hand.
const REPETITION_WORDS: usize = 8;
/// The number of words from which an essay is checked for shuffled copies of itself: one repetition and its original.
const MIN_MULTIPLIED_WORDS: usize = 2 * REPETITION_WORDS;
/// An essay was multiplied if less than this share of its distinct words come once. Chosen by hand: in honest text,
/// about half do.
const MIN_SINGLETON_SHARE: f64 = 0.2;
/// A multiplied essay was also shuffled if its repetitions in order are less than this share of it. Chosen by hand: a
/// plain copy makes up half.
const MIN_IN_ORDER_SHARE: f64 = 0.4;
/// Fewer repeated words than this are let pass, since a conclusion may restate the opening. Chosen by hand.
const MIN_DISCOUNTED_WORDS: usize = 30;
/// The share of an essay from which [`MIN_DISCOUNTED_WORDS`] or more repeated words are flagged. Chosen by hand.
const MIN_FLAGGED_SHARE: f64 = 0.125;
/// The share of an essay from which repeated words are flagged and discounted, however few. Chosen by hand.
const ALWAYS_FLAGGED_SHARE: f64 = 0.3;

/// Finds the words that repeat earlier ones. The first use of each still counts.
pub(super) fn find_repeated(words: &[Word<'_>]) -> Finding {
    let mut finding = Finding::empty(words.len());
    let mut seen_ngrams = FnvHashSet::default();
    for (start, ngram) in ngrams(words, REPETITION_WORDS).enumerate() {
        if !seen_ngrams.insert(ngram) {
            finding.is_discounted[start..start + REPETITION_WORDS].fill(true);
        }
    }

    let form_counts = tally(words.iter().map(|word| word.form));
    let singletons = form_counts.iter().filter(|&&(_form, count)| count == 1).count();
    let is_multiplied =
        words.len() >= MIN_MULTIPLIED_WORDS && share(singletons, form_counts.len()) < MIN_SINGLETON_SHARE;
    if is_multiplied && finding.discounted_share() < MIN_IN_ORDER_SHARE {
        finding.is_discounted = surplus_words(words, &form_counts);
    }

    let is_many = finding.discounted_count() >= MIN_DISCOUNTED_WORDS;
    let repeated_share = finding.discounted_share();
    if (is_many && repeated_share >= MIN_FLAGGED_SHARE) || repeated_share >= ALWAYS_FLAGGED_SHARE {
        finding.raise_flag(words, "repeat earlier ones");
    } else if !is_many {
        finding.is_discounted.fill(false);
    }
    finding
}

/// For each word of an essay that holds several shuffled copies of a text: whether it is beyond one copy's worth.
fn surplus_words(words: &[Word<'_>], form_counts: &[(Key, usize)]) -> Vec<bool> {
    // A word that the text had once now comes once for each copy.
    let copies = form_counts.iter().map(|&(_form, count)| count).filter(|&count| count > 1).min().unwrap_or(1);
    let mut uses_left: FnvHashMap<Key, usize> =
        form_counts.iter().map(|&(form, count)| (form, count.div_ceil(copies))).collect();
    let mut is_surplus = Vec::with_capacity(words.len());
    for word in words {
        let uses = uses_left.entry(word.form).or_default();
        is_surplus.push(*uses == 0);
        *uses = uses.saturating_sub(1);
    }
    is_surplus
}
