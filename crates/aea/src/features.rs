//! The features of an essay.

use crate::document_frequency::{DocumentFrequencies, Origin};
use crate::material::Material;
use crate::paper::TopicModels;
use crate::positional::saved_as_vector;
use crate::sequences::{tally, true_ranges};
use crate::statistics::{Standardiser, mean_or_zero, share};
use crate::text::{Key, Word, base_bigrams, content_words, stop_word_share};

/// The number of letters from which a word is long. Chosen by hand.
const LONG_WORD_LETTERS: usize = 7;
/// The most quotation marks that count: three quotations. Chosen by hand.
const MAX_QUOTATION_MARKS: usize = 6;
/// The number of words that are added before taking the logarithm. Chosen by hand, to keep a tiny essay in range.
const LOG_LENGTH_OFFSET: f64 = 10.0;
/// The number of words that are added to the denominator of the share of strange words. Chosen by hand, so that a few
/// words give no extreme share.
const STRANGE_SHARE_PSEUDO_WORDS: usize = 3;

/// The largest size of a feature's z-score, in standard deviations. Chosen by hand, so that no one feature decides.
const MAX_Z_SCORE: f64 = 3.0;

/// One number for each feature of an essay: its value, its z-score or its weight.
///
/// Counts are measured as their square roots, in which grades are about linear. Words are *unquoted* unless they lie in
/// a quotation of the material, and are told apart by their base forms unless a field says otherwise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub letters: f64,
    pub words: f64,
    /// ln([`LOG_LENGTH_OFFSET`] + words), with no square root.
    pub log_words: f64,
    /// The letters of the content words, each word taken once.
    pub distinct_content_letters: f64,
    pub distinct_bigrams: f64,
    pub unquoted_words: f64,
    pub distinct_unquoted_content_words: f64,
    /// The distinct unquoted content words that the material has too.
    pub distinct_unquoted_material_words: f64,
    /// The distinct unquoted long words, told apart by their spelling.
    pub distinct_unquoted_long_words: f64,
    pub sentences: f64,
    pub commas: f64,
    pub quotation_marks: f64,
    /// Letters for each word, with no square root.
    pub mean_word_length: f64,
    /// The share of the words that are stop words, with no square root.
    pub stop_word_share: f64,
    /// The uses of content words after the first use of each.
    pub content_word_repeats: f64,
    /// How many sentences' worth of the model answer's words the essay has or, with none, of the material's.
    pub material_sentences_covered: f64,
    /// The separate quotations of the material.
    pub quotations: f64,
    /// The distinct content words, each counted by the square root of the share of scored essays that have it.
    pub shared_content: f64,
    /// The share of the distinct content words that neither a scored essay nor the material has, with no square root.
    pub strange_word_share: f64,
    /// The summed similarity to the material by LSA, with no square root.
    pub lsa_score: f64,
    /// The mean of the PLSA models' summed similarities to the material, with no square root.
    pub plsa_score: f64,
}

saved_as_vector!(Features {
    letters,
    words,
    log_words,
    distinct_content_letters,
    distinct_bigrams,
    unquoted_words,
    distinct_unquoted_content_words,
    distinct_unquoted_material_words,
    distinct_unquoted_long_words,
    sentences,
    commas,
    quotation_marks,
    mean_word_length,
    stop_word_share,
    content_word_repeats,
    material_sentences_covered,
    quotations,
    shared_content,
    strange_word_share,
    lsa_score,
    plsa_score,
});

impl Features {
    /// The mean and standard deviation of each feature among these essays.
    pub fn standardisers(essays: &[Self]) -> [Standardiser; Self::LEN] {
        std::array::from_fn(|feature| {
            let values: Vec<f64> = essays.iter().map(|essay| essay.to_array()[feature]).collect();
            Standardiser::fit(&values)
        })
    }

    pub fn z_scores(&self, standardisers: &[Standardiser; Self::LEN]) -> Self {
        let mut values = self.to_array();
        for (value, standardiser) in values.iter_mut().zip(standardisers) {
            *value = standardiser.z_score(*value).clamp(-MAX_Z_SCORE, MAX_Z_SCORE);
        }
        Self::from_array(values)
    }

    /// Tells the teacher how an essay compares with the scored ones.
    pub fn in_words<'a>(&self, scored: impl ExactSizeIterator<Item = &'a Self> + Clone) -> Vec<String> {
        let percentile = |feature: fn(&Self) -> f64| {
            let lower = scored.clone().filter(|other| feature(other) < feature(self)).count();
            100 * lower / scored.len().max(1)
        };
        let length = percentile(|features| features.letters);
        let vocabulary = percentile(|features| features.distinct_unquoted_content_words);
        let shared_content = percentile(|features| features.shared_content);
        vec![
            format!("it is longer than {length}% of the scored essays"),
            format!("it has more different words of its own than {vocabulary}%"),
            format!("it has more of the content that they share than {shared_content}%"),
        ]
    }

    /// Measures the words of an essay that screening left.
    pub fn measure(
        words: &[Word<'_>],
        origin: Origin,
        material: &Material,
        frequencies: &DocumentFrequencies,
        topic_models: Option<&TopicModels>,
    ) -> Self {
        let letters: usize = words.iter().map(|word| word.letter_count).sum();

        let distinct_content = distinct_content_words(words);
        let distinct_bases = || distinct_content.iter().map(|word| word.base);
        let is_strange = |&word: &Key| frequencies.of(word, origin).count == 0 && !material.contains(word);
        let strange_words = distinct_bases().filter(is_strange).count();
        let shared_content: f64 = distinct_bases().map(|word| frequencies.of(word, origin).share.sqrt()).sum();

        let unquoted = || words.iter().filter(|word| !word.is_quoted);
        let unquoted_content = tally(unquoted().filter(|word| !word.is_stop_word).map(|word| word.base));
        let unquoted_material_words =
            unquoted_content.iter().filter(|&&(word, _count)| material.contains(word)).count();
        let unquoted_long =
            tally(unquoted().filter(|word| word.letter_count >= LONG_WORD_LETTERS).map(|word| word.form));

        // The last word ends a sentence whatever follows it.
        let all_but_last = &words[..words.len().saturating_sub(1)];
        let sentences = count_followed_by(all_but_last, &['.', '!', '?', '؟']) + 1;
        let quotation_marks = count_followed_by(words, &['"', '“', '”', '„', '«', '»']);

        let topic_scores = topic_models.map(|models| models.scores(words)).unwrap_or_default();
        let root = |count: usize| (count as f64).sqrt();
        Self {
            letters: root(letters),
            words: root(words.len()),
            log_words: (LOG_LENGTH_OFFSET + words.len() as f64).ln(),
            distinct_content_letters: root(distinct_content.iter().map(|word| word.letter_count).sum()),
            distinct_bigrams: root(tally(base_bigrams(words)).len()),
            unquoted_words: root(unquoted().count()),
            distinct_unquoted_content_words: root(unquoted_content.len()),
            distinct_unquoted_material_words: root(unquoted_material_words),
            distinct_unquoted_long_words: root(unquoted_long.len()),
            sentences: root(sentences),
            commas: root(count_followed_by(words, &[',', '،'])),
            quotation_marks: root(quotation_marks.min(MAX_QUOTATION_MARKS)),
            mean_word_length: share(letters, words.len()),
            stop_word_share: stop_word_share(words),
            content_word_repeats: root(content_words(words).count() - distinct_content.len()),
            material_sentences_covered: material.sentences_covered(distinct_bases()).sqrt(),
            quotations: root(true_ranges(words.iter().map(|word| word.is_quoted)).len()),
            shared_content: shared_content.sqrt(),
            strange_word_share: share(strange_words, distinct_content.len() + STRANGE_SHARE_PSEUDO_WORDS),
            lsa_score: topic_scores.lsa.unwrap_or_default(),
            plsa_score: mean_or_zero(&topic_scores.plsa),
        }
    }
}

/// A content word's base form, with the length of one of its spellings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ContentWord {
    base: Key,
    letter_count: usize,
}

/// Each content word once, in its shortest spelling.
fn distinct_content_words(words: &[Word<'_>]) -> Vec<ContentWord> {
    let content = words.iter().filter(|word| !word.is_stop_word);
    let mut distinct: Vec<ContentWord> =
        content.map(|word| ContentWord { base: word.base, letter_count: word.letter_count }).collect();
    distinct.sort_unstable();
    distinct.dedup_by_key(|word| word.base);
    distinct
}

/// The number of words that any of these punctuation marks follows.
fn count_followed_by(words: &[Word<'_>], punctuation: &[char]) -> usize {
    words.iter().filter(|word| word.separator.contains(punctuation)).count()
}
