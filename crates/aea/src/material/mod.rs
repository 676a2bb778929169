//! The course material: what an essay quotes of it, and which of its passages it covers.

mod model_answer;
mod passages;
mod quotations;
mod word_weights;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::model_answer::{ModelAnswer, cut_points};
pub use self::passages::Coverage;
use self::passages::{EssaySentence, Passage, cut_passages};
use self::quotations::QuotationIndex;
use self::word_weights::{Sentence, WordWeights};
use crate::text::{self, Key, Word, content_words, tokenise};
use crate::{Contexts, Language};

/// The course material and the model answer, indexed. Only their language and text are saved; the rest is built again
/// on reading.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "SavedMaterial", from = "SavedMaterial")]
pub(crate) struct Material {
    pub language: Language,
    paragraphs: Vec<String>,
    sentences_by_paragraph: Vec<Vec<Sentence>>,
    word_weights: WordWeights,
    quotations: QuotationIndex,
    passages: Vec<Passage>,
    model_answer: Option<ModelAnswer>,
}

/// The language, the paragraphs, and the model answer's points.
#[derive(Serialize, Deserialize)]
struct SavedMaterial(Language, Vec<String>, #[serde(default, skip_serializing_if = "Vec::is_empty")] Vec<String>);

impl From<Material> for SavedMaterial {
    fn from(material: Material) -> Self {
        let points = material.model_answer.iter().flat_map(ModelAnswer::points).map(str::to_owned).collect();
        Self(material.language, material.paragraphs, points)
    }
}

impl From<SavedMaterial> for Material {
    fn from(SavedMaterial(language, paragraphs, points): SavedMaterial) -> Self {
        Self { model_answer: ModelAnswer::new(points, language), ..Self::from_paragraphs(paragraphs, language) }
    }
}

impl Material {
    pub fn new(text: &str, language: Language) -> Self {
        Self::from_paragraphs(text::paragraphs(text), language)
    }

    pub fn with_model_answer(self, text: &str) -> Self {
        Self { model_answer: ModelAnswer::new(cut_points(text), self.language), ..self }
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
        Self { language, paragraphs, sentences_by_paragraph, word_weights, quotations, passages, model_answer: None }
    }

    /// The material's paragraphs, and then the model answer's points.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.paragraphs.iter().map(String::as_str).chain(self.model_answer.iter().flat_map(ModelAnswer::points))
    }

    /// What a good answer is expected to say: the model answer's points or, with none, the material's paragraphs.
    pub fn reference(&self) -> Vec<&str> {
        self.texts().skip(if self.has_model_answer() { self.paragraphs.len() } else { 0 }).collect()
    }

    pub fn has_model_answer(&self) -> bool {
        self.model_answer.is_some()
    }

    /// Whether the material or the model answer has a content word with this base form.
    pub fn contains(&self, word: Key) -> bool {
        self.word_weights.contains(word)
            || self.model_answer.as_ref().is_some_and(|answer| answer.weights.contains(word))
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

    /// How many sentences' worth of the [`reference`](Self::reference) these words make up: the sum of their shares of
    /// each sentence's weight.
    pub fn sentences_covered(&self, distinct_words: impl IntoIterator<Item = Key>) -> f64 {
        self.model_answer
            .as_ref()
            .map_or(&self.word_weights, |answer| &answer.weights)
            .sentences_covered(distinct_words)
    }

    /// The text of each point of the model answer or, with none, of each passage that an essay can cover.
    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.model_answer.as_ref().map_or(&self.passages, |answer| &answer.points).iter().map(Passage::text)
    }

    /// What an essay has of each of the [`passages`](Self::passages). `words` are those of its `text` that count.
    pub fn coverage(&self, text: &str, words: &[Word<'_>]) -> Vec<Coverage> {
        let sentences = EssaySentence::all(text, words);
        if let Some(answer) = &self.model_answer {
            return answer.coverage(&sentences);
        }
        let essay_words: BTreeSet<Key> = content_words(words).collect();
        self.passages.iter().map(|passage| passage.coverage(&essay_words, &sentences, &self.word_weights)).collect()
    }
}
