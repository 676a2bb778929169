//! The passages of the material, and whether an essay covers them. No grade depends on this.

use std::collections::BTreeSet;
use std::ops::Range;
use std::slice;

use super::word_weights::{Sentence, WordWeights};
use crate::sequences::tally;
use crate::statistics::ratio_or_zero;
use crate::text::{self, Key, Word, content_words};

/// The number of distinct content words that a passage needs. Chosen by hand: fewer are a heading or a remark.
const MIN_PASSAGE_WORDS: usize = 3;
/// A line of up to this many words that ends no sentence is taken for a title or a credit. Chosen by hand.
const MAX_HEADING_WORDS: usize = 15;

/// The share of a passage's weight that covers it. Chosen by hand.
const COVERING_PASSAGE_SHARE: f64 = 0.3;
/// The least number of words that cover a passage by their share of it. Chosen by hand, so that one word never does.
const MIN_WORDS_OF_PASSAGE: usize = 2;
/// The share of one sentence's weight that covers its whole passage. Chosen by hand.
const COVERING_SENTENCE_SHARE: f64 = 0.45;
/// The weight that is enough of any sentence, in words that are in no other sentence. Chosen by hand, so that a
/// paraphrase of a long sentence counts.
const COVERING_UNIQUE_WORDS: f64 = 2.75;
/// The least number of words that cover a sentence. Chosen by hand.
const MIN_WORDS_OF_SENTENCE: usize = 3;
/// The most words that [`Coverage`] lists as used, and as missed. Chosen by hand, for a short list.
const LISTED_WORDS: usize = 6;

/// A longer sentence of an essay is quoted in parts. Chosen by hand, for students who write no full stops.
const MAX_SENTENCE_WORDS: usize = 45;

/// What an essay has of one passage of the material, or of one point of the model answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// Whether the essay has enough of the passage's words, or of one of its sentences.
    pub is_covered: bool,
    /// The share of the passage's words that the essay has, the rarer ones counting for more.
    pub share: f64,
    /// The most telling words of the passage that the essay has.
    pub used: Vec<String>,
    /// The most telling words of the passage that the essay lacks.
    pub missed: Vec<String>,
    /// If it is covered, the bytes of the essay's sentence that has most of it.
    pub sentence: Option<Range<usize>>,
}

/// A sentence of an essay, or a part of a very long one.
pub(super) struct EssaySentence {
    pub bytes: Range<usize>,
    pub words: BTreeSet<Key>,
}

impl EssaySentence {
    /// `words` are those of the text that count. A sentence also ends where some that do not count begin.
    pub fn all(text: &str, words: &[Word<'_>]) -> Vec<Self> {
        let continues = |word: &Word<'_>, next: &Word<'_>| {
            !word.ends_sentence() && word.span().end + word.separator.len() == next.start
        };
        let parts = words.chunk_by(continues).flat_map(|sentence| {
            let part_count = sentence.len().div_ceil(MAX_SENTENCE_WORDS);
            sentence.chunks(sentence.len().div_ceil(part_count))
        });
        let sentence = |words: &[Word<'_>]| {
            let end = words[words.len() - 1].span().end;
            let stop = text[end..].chars().next().filter(|&mark| ".!?؟".contains(mark)).map_or(0, char::len_utf8);
            Self { bytes: words[0].start..end + stop, words: content_words(words).collect() }
        };
        parts.map(sentence).collect()
    }
}

/// A paragraph or a sentence of the material that an essay can cover.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    text: String,
    sentences: Vec<BTreeSet<Key>>,
    /// Its distinct content words, by falling count times weight.
    pub words: Vec<Key>,
}

/// The material's paragraphs without its headings, or its sentences if it has only one paragraph.
pub(super) fn cut_passages(
    paragraphs: &[String],
    sentences_by_paragraph: &[Vec<Sentence>],
    weights: &WordWeights,
) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (paragraph, sentences) in paragraphs.iter().zip(sentences_by_paragraph) {
        if paragraphs.len() == 1 {
            for (text, sentence) in text::sentences(paragraph).zip(sentences) {
                passages.push(Passage::new(text, slice::from_ref(sentence), weights));
            }
        } else {
            passages.push(Passage::new(paragraph, sentences, weights));
        }
    }
    passages.retain(|passage| passage.words.len() >= MIN_PASSAGE_WORDS);

    // Where most passages look like headings, as on slides, they are the content.
    let heading_count = passages.iter().filter(|passage| passage.looks_like_heading()).count();
    if 2 * heading_count <= passages.len() {
        passages.retain(|passage| !passage.looks_like_heading());
    }
    passages
}

impl Passage {
    pub fn new(text: &str, sentences: &[Sentence], weights: &WordWeights) -> Self {
        let mut word_counts = tally(sentences.iter().flatten().copied());
        let importance = |(word, count): &(Key, usize)| *count as f64 * weights.total([word]);
        word_counts.sort_by(|left, right| importance(right).total_cmp(&importance(left)));
        Self {
            text: text.trim().to_owned(),
            sentences: sentences.iter().map(|words| words.iter().copied().collect()).collect(),
            words: word_counts.into_iter().map(|(word, _count)| word).collect(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn looks_like_heading(&self) -> bool {
        let text = self.text.trim_end_matches(['"', '”', '»', '’', '\'', ')']);
        let ends_sentence = text.ends_with(['.', '!', '?', '؟', '…']);
        !ends_sentence && text.split(' ').count() <= MAX_HEADING_WORDS
    }

    /// What an essay with these content words has of the passage.
    pub fn coverage(
        &self,
        essay_words: &BTreeSet<Key>,
        sentences: &[EssaySentence],
        weights: &WordWeights,
    ) -> Coverage {
        let (used, missed): (Vec<Key>, Vec<Key>) = self.words.iter().partition(|word| essay_words.contains(word));
        let share = ratio_or_zero(weights.total(&used), weights.total(&self.words));
        let covers_whole = used.len() >= MIN_WORDS_OF_PASSAGE && share >= COVERING_PASSAGE_SHARE;
        let is_covered =
            covers_whole || self.sentences.iter().any(|sentence| covers_sentence(essay_words, sentence, weights));
        let spellings =
            |words: &[Key]| words.iter().take(LISTED_WORDS).map(|&word| weights.spelling(word).to_owned()).collect();
        let sentence = self.best_sentence(sentences, weights).filter(|_| is_covered).map(|best| best.bytes.clone());
        Coverage { is_covered, share, used: spellings(&used), missed: spellings(&missed), sentence }
    }

    /// The first of an essay's sentences that has most of its weight.
    pub fn best_sentence<'s>(
        &self,
        sentences: &'s [EssaySentence],
        weights: &WordWeights,
    ) -> Option<&'s EssaySentence> {
        let weight =
            |sentence: &EssaySentence| weights.total(self.words.iter().filter(|word| sentence.words.contains(word)));
        let weighed = sentences.iter().rev().map(|sentence| (sentence, weight(sentence)));
        weighed.max_by(|(_, left), (_, right)| left.total_cmp(right)).map(|(sentence, _)| sentence)
    }
}

fn covers_sentence(essay_words: &BTreeSet<Key>, sentence: &BTreeSet<Key>, weights: &WordWeights) -> bool {
    let shared_words = || sentence.intersection(essay_words);
    if shared_words().count() < MIN_WORDS_OF_SENTENCE {
        return false;
    }
    let enough_of_any = COVERING_UNIQUE_WORDS * weights.unique_word_weight();
    let enough_of_this = COVERING_SENTENCE_SHARE * weights.total(sentence);
    weights.total(shared_words()) >= enough_of_any.min(enough_of_this)
}
