//! The course material: what an essay quotes of it, and which of its passages it covers.

mod passages;
mod quotations;
mod word_weights;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::passages::Coverage;
use self::passages::{Passage, cut_passages};
use self::quotations::QuotationIndex;
use self::word_weights::{Sentence, WordWeights};
use crate::text::{self, Key, Word, content_words, tokenise};
use crate::{Contexts, Language};

/// The course material, indexed. Only its language and its paragraphs are saved; the rest is built again on reading.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "SavedMaterial", from = "SavedMaterial")]
pub(crate) struct Material {
    pub language: Language,
    paragraphs: Vec<String>,
    sentences_by_paragraph: Vec<Vec<Sentence>>,
    word_weights: WordWeights,
    quotations: QuotationIndex,
    passages: Vec<Passage>,
}

/// The language and the paragraphs.
type SavedMaterial = (Language, Vec<String>);

impl From<Material> for SavedMaterial {
    fn from(material: Material) -> Self {
        (material.language, material.paragraphs)
    }
}

impl From<SavedMaterial> for Material {
    fn from((language, paragraphs): SavedMaterial) -> Self {
        Self::from_paragraphs(paragraphs, language)
    }
}

impl Material {
    pub fn new(text: &str, language: Language) -> Self {
        Self::from_paragraphs(text::paragraphs(text), language)
    }

    fn from_paragraphs(paragraphs: Vec<String>, language: Language) -> Self {
        let mut words_by_paragraph = Vec::new();
        let mut sentences_by_paragraph: Vec<Vec<Sentence>> = Vec::new();
        for paragraph in &paragraphs {
            words_by_paragraph.push(tokenise(paragraph, language));
            let sentences = text::sentences(paragraph).map(|sentence| tokenise(sentence, language));
            sentences_by_paragraph.push(sentences.map(|words| content_words(&words).collect()).collect());
        }
        let word_weights =
            WordWeights::new(words_by_paragraph.iter().flatten(), sentences_by_paragraph.iter().flatten());
        let quotations = QuotationIndex::new(words_by_paragraph);
        let passages = cut_passages(&paragraphs, &sentences_by_paragraph, &word_weights);
        Self { language, paragraphs, sentences_by_paragraph, word_weights, quotations, passages }
    }

    /// Whether the material has a content word with this base form.
    pub fn contains(&self, word: Key) -> bool {
        self.word_weights.contains(word)
    }

    /// The content words of each sentence, or of each paragraph.
    pub fn contexts(&self, contexts: Contexts) -> Vec<Vec<Key>> {
        match contexts {
            Contexts::Sentences => self.sentences_by_paragraph.concat(),
            Contexts::Paragraphs => self.sentences_by_paragraph.iter().map(|sentences| sentences.concat()).collect(),
        }
    }

    /// Cuts an essay into words in the material's language, and marks those that quote the material.
    pub fn tokenise_essay<'a>(&self, text: &'a str) -> Vec<Word<'a>> {
        let mut words = tokenise(text, self.language);
        self.quotations.mark_quoted(&mut words);
        words
    }

    /// The ranges of an essay's words that are a whole paragraph of the material, word for word.
    pub fn whole_paragraphs_in(&self, words: &[Word<'_>]) -> Vec<Range<usize>> {
        self.quotations.whole_paragraphs_in(words)
    }

    /// How many sentences' worth of the material these words make up: the sum of their shares of each sentence's
    /// weight.
    pub fn sentences_covered(&self, distinct_words: impl IntoIterator<Item = Key>) -> f64 {
        self.word_weights.sentences_covered(distinct_words)
    }

    /// The text of each passage that an essay can cover.
    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.passages.iter().map(Passage::text)
    }

    /// What an essay has of each passage.
    pub fn coverage(&self, words: &[Word<'_>]) -> Vec<Coverage> {
        let essay_words: BTreeSet<Key> = content_words(words).collect();
        self.passages.iter().map(|passage| passage.coverage(&essay_words, &self.word_weights)).collect()
    }
}
