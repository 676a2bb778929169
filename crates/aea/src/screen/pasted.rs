//! Words that are pasted from the material.
//!
//! Honest summaries quote much, so only whole paragraphs and the excess over an allowance are discounted.

use super::finding::Finding;
use crate::material::Material;
use crate::sequences::true_ranges;
use crate::statistics::share;
use crate::text::{Word, excerpt};

/// Whole paragraphs are discounted from this many words together. Chosen by hand: one short line is more likely a
/// title, or speech.
const MIN_DISCOUNTED_PARAGRAPH_WORDS: usize = 15;
/// Whole paragraphs are flagged from this many words together. Chosen by hand.
const MIN_FLAGGED_PARAGRAPH_WORDS: usize = 30;
/// The number of words of one quotation that count. Chosen by hand: honest students quote at length, but seldom more
/// than this with no word of their own in between.
const MAX_QUOTATION_WORDS: usize = 60;
/// The number of quoted words that count in all, unless the essay has more unquoted ones. Chosen by hand.
const QUOTED_WORDS_ALLOWANCE: usize = 60;
/// An essay is flagged from this many discounted words. Chosen by hand.
const MIN_FLAGGED_WORDS: usize = 60;
/// An essay is flagged if more than this share of its words is discounted. Chosen by hand.
const MAX_UNFLAGGED_SHARE: f64 = 0.5;
/// An essay with less than this share of unquoted words is all quotation. Chosen by hand.
const MIN_UNQUOTED_SHARE: f64 = 0.02;
/// An essay that is all quotation is flagged from this many words, even if all of them count. Chosen by hand.
const MIN_FLAGGED_ALL_QUOTED_WORDS: usize = 50;

/// Finds whole paragraphs of the material, the ends of long quotations, and quoted words past the allowance.
pub(super) fn find_pasted(material: &Material, words: &[Word<'_>]) -> Finding {
    let mut finding = Finding::empty(words.len());

    let paragraphs = material.whole_paragraphs_in(words);
    let paragraph_words: usize = paragraphs.iter().map(|paragraph| paragraph.len()).sum();
    if paragraph_words >= MIN_DISCOUNTED_PARAGRAPH_WORDS {
        for paragraph in paragraphs {
            finding.is_discounted[paragraph].fill(true);
        }
    }

    for quotation in true_ranges(words.iter().map(|word| word.is_quoted)) {
        for position in quotation.skip(MAX_QUOTATION_WORDS) {
            finding.is_discounted[position] = true;
        }
    }

    let unquoted_words = words.iter().filter(|word| !word.is_quoted).count();
    let allowance = QUOTED_WORDS_ALLOWANCE.max(unquoted_words);
    let quoted_and_counting =
        finding.is_discounted.iter_mut().zip(words).filter(|(is_discounted, word)| word.is_quoted && !**is_discounted);
    for (is_discounted, _word) in quoted_and_counting.skip(allowance) {
        *is_discounted = true;
    }

    if paragraph_words >= MIN_FLAGGED_PARAGRAPH_WORDS
        || finding.discounted_count() >= MIN_FLAGGED_WORDS
        || finding.discounted_share() > MAX_UNFLAGGED_SHARE
    {
        finding.raise_flag(words, "are copied from the material");
    }
    let is_all_quoted = share(unquoted_words, words.len()) < MIN_UNQUOTED_SHARE;
    if finding.evidence.is_none() && is_all_quoted && words.len() >= MIN_FLAGGED_ALL_QUOTED_WORDS {
        finding.evidence = Some(format!("all of it is in the material, from {}", excerpt(words)));
    }
    finding
}
