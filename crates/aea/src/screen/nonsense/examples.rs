//! The styles that are told apart, and examples of each, written from the scored essays and the material.

use std::ops::RangeInclusive;

use gradus_core::{Stream, stream};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::text::Word;

/// The words of one example that is drawn from the material, in each fold. Chosen by hand.
const DRAWN_WORDS: usize = 600;
/// Shorter material is too little to draw nonsense from, and the essays stand in for it. Chosen by hand.
const MIN_MATERIAL_WORDS: usize = 50;
/// The lengths of the phrases in a string of them. Chosen by hand.
const PHRASE_WORDS: RangeInclusive<usize> = 2..=5;
const SHORT_PHRASE_WORDS: RangeInclusive<usize> = 2..=3;
/// Whoever picks key words may take a stop word of this length for one. Chosen by hand.
const LONG_WORD_LETTERS: usize = 5;
/// The shares of a learner's words that are misspelt, and of their stop words that are left out. Chosen by hand.
const MISSPELT_SHARE: f64 = 0.25;
const DROPPED_SHARE: f64 = 0.3;
/// The shares of the stop words that terse prose keeps, and that notes do. Chosen by hand.
const KEPT_IN_TERSE_PROSE: f64 = 0.35;
const KEPT_IN_NOTES: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// As the scored essays are.
    Prose,
    /// The material, word for word. Whether that counts is another screen's business.
    Quotation,
    /// With poor spelling, and small words missing.
    Learner,
    /// Halfway to notes.
    Terse,
    /// In telegram style: the content words in their order, with their punctuation.
    Notes,
    /// Students' words in random order.
    Shuffled,
    /// Students' words in very short phrases.
    ShuffledPhrases,
    /// The material's words in random order.
    Salad,
    /// Phrases from all over the material.
    Phrases,
    /// Content words in random order, with nothing between them.
    Keywords,
    /// The same, with commas.
    KeywordList,
}

impl Style {
    /// In the order of their declaration, so that `style as usize` is a style's index.
    pub const ALL: [Self; 11] = [
        Self::Prose,
        Self::Quotation,
        Self::Learner,
        Self::Terse,
        Self::Notes,
        Self::Shuffled,
        Self::ShuffledPhrases,
        Self::Salad,
        Self::Phrases,
        Self::Keywords,
        Self::KeywordList,
    ];

    pub fn is_nonsense(self) -> bool {
        !matches!(self, Self::Prose | Self::Quotation | Self::Learner | Self::Terse | Self::Notes)
    }

    pub fn has_own_punctuation(self) -> bool {
        matches!(self, Self::Terse | Self::Notes | Self::Keywords | Self::KeywordList)
    }

    /// What a flag says of words in this style.
    pub fn predicate(self) -> &'static str {
        match self {
            Self::Keywords | Self::KeywordList => "seem to be a list of key words",
            Self::Phrases | Self::ShuffledPhrases => "seem to be loose phrases",
            _ => "seem to be in no order",
        }
    }
}

/// What the examples of one fold are written from.
pub(super) struct Sources<'a, 'w> {
    essays: Vec<&'a [Word<'w>]>,
    essay_words: Vec<Word<'w>>,
    material: &'a [Word<'w>],
    fold: u64,
}

type Example<'w> = Vec<Word<'w>>;

impl<'a, 'w> Sources<'a, 'w> {
    pub fn new(essays: Vec<&'a [Word<'w>]>, material: &'a [Word<'w>], fold: u64) -> Self {
        Self { essay_words: essays.concat(), essays, material, fold }
    }

    pub fn examples(&self, style: Style) -> Vec<Example<'w>> {
        let rng = &mut stream(self.fold, style as u64);
        let topical = if self.material.len() >= MIN_MATERIAL_WORDS { self.material } else { &self.essay_words };
        let essays = self.essays.iter().copied();
        match style {
            Style::Prose => essays.map(<[Word<'_>]>::to_vec).collect(),
            Style::Quotation => vec![phrases(topical, DRAWN_WORDS / 20..=DRAWN_WORDS / 10, rng)],
            Style::Learner => {
                essays.map(|essay| misspelt(without_stop_words(essay, DROPPED_SHARE, rng), rng)).collect()
            }
            Style::Terse => essays.map(|essay| without_stop_words(essay, 1.0 - KEPT_IN_TERSE_PROSE, rng)).collect(),
            Style::Notes => essays.map(|essay| without_stop_words(essay, 1.0 - KEPT_IN_NOTES, rng)).collect(),
            Style::Shuffled => essays.map(|essay| shuffled(essay, rng)).collect(),
            Style::ShuffledPhrases => vec![phrases(&self.essay_words, SHORT_PHRASE_WORDS, rng)],
            Style::Salad => vec![phrases(topical, 1..=1, rng)],
            Style::Phrases => vec![phrases(topical, PHRASE_WORDS, rng)],
            Style::Keywords => vec![keywords(topical, " ", rng), keywords(&self.essay_words, " ", rng)],
            Style::KeywordList => vec![keywords(topical, ", ", rng), keywords(&self.essay_words, ", ", rng)],
        }
    }
}

fn shuffled<'w>(words: &[Word<'w>], rng: &mut Stream) -> Example<'w> {
    let mut words = words.to_vec();
    words.shuffle(rng);
    words
}

fn phrases<'w>(words: &[Word<'w>], lengths: RangeInclusive<usize>, rng: &mut Stream) -> Example<'w> {
    let mut example = Vec::new();
    while example.len() < DRAWN_WORDS && !words.is_empty() {
        let start = rng.random_range(0..words.len());
        example.extend(words[start..].iter().take(rng.random_range(lengths.clone())).cloned());
    }
    example
}

fn keywords<'w>(words: &[Word<'w>], separator: &'static str, rng: &mut Stream) -> Example<'w> {
    let content: Vec<&Word<'w>> =
        words.iter().filter(|word| !word.is_stop_word || word.written.chars().count() >= LONG_WORD_LETTERS).collect();
    let drawn = (0..DRAWN_WORDS / 2).filter_map(|_| content.choose(rng));
    drawn.map(|&word| Word { separator, ..word.clone() }).collect()
}

/// The punctuation after a word that is left out goes to the word before it.
fn without_stop_words<'w>(words: &[Word<'w>], dropped_share: f64, rng: &mut Stream) -> Example<'w> {
    let mut kept: Example<'w> = Vec::new();
    for word in words {
        if !(word.is_stop_word && rng.random_bool(dropped_share)) {
            kept.push(word.clone());
        } else if let Some(last) = kept.last_mut().filter(|_| word.separator != " ") {
            last.separator = word.separator;
        }
    }
    kept
}

/// A misspelt word is one that nobody else has written.
fn misspelt<'w>(mut words: Example<'w>, rng: &mut Stream) -> Example<'w> {
    for word in &mut words {
        if rng.random_bool(MISSPELT_SHARE) {
            *word = Word { form: rng.random(), base: rng.random(), is_stop_word: false, ..word.clone() };
        }
    }
    words
}
