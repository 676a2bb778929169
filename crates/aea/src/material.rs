//! The course material: what an essay quotes of it, and which of its passages it covers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::numbers::ratio;
use crate::text::{self, Key, Word};
use crate::{Contexts, Language};

/// Words in a row that are not the same by chance.
const RUN: usize = 5;
/// Fewer words than this are a heading or a remark, and no paragraph to paste or to cover.
const SHORTEST_PARAGRAPH: usize = 6;
/// A line of up to this many words that ends no sentence is a title or a credit, unless most passages are like that.
const LONGEST_HEADING: usize = 15;
/// A passage is covered by this share of its words' weight, or by `SENTENCE_COVERED` of one sentence's. Of a long
/// sentence, the weight of `RARE_WORDS` words that are nowhere else is enough.
const PASSAGE_COVERED: f64 = 0.3;
const SENTENCE_COVERED: f64 = 0.45;
const RARE_WORDS: f64 = 2.75;
const WORDS_SHOWN: usize = 6;

/// What an essay has of one passage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// Whether it has enough of the passage's words, or of one sentence's.
    pub is_covered: bool,
    /// The share of the passage's words that it has, the rarer ones counting for more.
    pub share: f64,
    /// The most telling of them.
    pub used: Vec<String>,
    /// The most telling of the rest.
    pub missed: Vec<String>,
}

/// It is saved as its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "(Language, Vec<String>)", from = "(Language, Vec<String>)")]
pub(crate) struct Material {
    pub language: Language,
    paragraphs: Vec<String>,
    /// The content words of each paragraph's sentences.
    sentences: Vec<Vec<Vec<Key>>>,
    /// Each content word's weight, ln(1 + sentences / those that have it), and its first spelling.
    vocabulary: BTreeMap<Key, (f64, String)>,
    /// Each content word's share of a sentence's weight, summed over the sentences.
    shares: BTreeMap<Key, f64>,
    runs: BTreeSet<Key>,
    /// By its first run, each paragraph's length and whole text.
    openings: BTreeMap<Key, BTreeSet<(usize, Key)>>,
    passages: Vec<Passage>,
}

#[derive(Clone, Debug)]
struct Passage {
    text: String,
    sentences: Vec<BTreeSet<Key>>,
    /// The most telling first.
    words: Vec<Key>,
}

impl From<Material> for (Language, Vec<String>) {
    fn from(material: Material) -> Self {
        (material.language, material.paragraphs)
    }
}

impl From<(Language, Vec<String>)> for Material {
    fn from((language, paragraphs): (Language, Vec<String>)) -> Self {
        let (sentences, vocabulary, shares, runs, openings, passages) = Default::default();
        let mut material = Self { language, paragraphs, sentences, vocabulary, shares, runs, openings, passages };
        material.index_wording();
        material.weigh_words();
        material.cut_passages();
        material
    }
}

impl Material {
    pub fn new(text: &str, language: Language) -> Self {
        (language, text::paragraphs(text)).into()
    }

    fn index_wording(&mut self) {
        let mut all = Vec::new();
        for paragraph in &self.paragraphs {
            let words = text::words(paragraph, self.language);
            if let Some(opening) = text::runs(&words, RUN).next().filter(|_| words.len() >= SHORTEST_PARAGRAPH) {
                self.openings
                    .entry(opening)
                    .or_default()
                    .extend(text::runs(&words, words.len()).map(|all| (words.len(), all)));
            }
            for word in words.iter().filter(|word| !word.is_stop) {
                self.vocabulary.entry(word.base).or_insert_with(|| (0.0, word.written.to_lowercase()));
            }
            let content = |sentence| text::content(&text::words(sentence, self.language)).collect();
            self.sentences.push(text::sentences(paragraph).map(content).collect());
            all.extend(words);
        }
        self.runs = text::runs(&all, RUN).collect();
    }

    fn weigh_words(&mut self) {
        let sentences: Vec<BTreeSet<Key>> =
            self.sentences.iter().flatten().map(|words| words.iter().copied().collect()).collect();
        for (word, count) in text::counted(sentences.iter().flatten().copied()) {
            self.vocabulary.entry(word).or_default().0 = (sentences.len() as f64 / count as f64).ln_1p();
        }
        for sentence in &sentences {
            let total = self.weight(sentence);
            sentence.iter().for_each(|word| *self.shares.entry(*word).or_default() += self.vocabulary[word].0 / total);
        }
    }

    /// Paragraphs, or sentences if there is only one.
    fn cut_passages(&mut self) {
        let mut passages = Vec::new();
        for (paragraph, sentences) in self.paragraphs.iter().zip(&self.sentences) {
            let parts: Vec<(&str, &[Vec<Key>])> = match self.paragraphs.len() {
                1 => text::sentences(paragraph).zip(sentences.chunks(1)).collect(),
                _ => vec![(paragraph, sentences)],
            };
            for (text, sentences) in parts {
                let mut words = text::counted(sentences.iter().flatten().copied());
                let telling = |(word, count): &(Key, usize)| *count as f64 * self.weight([word]);
                words.sort_by(|a, b| telling(b).total_cmp(&telling(a)));
                if words.len() >= SHORTEST_PARAGRAPH / 2 {
                    let sentences = sentences.iter().map(|words| words.iter().copied().collect()).collect();
                    let words = words.into_iter().map(|(word, _)| word).collect();
                    passages.push(Passage { text: text.trim().to_owned(), sentences, words });
                }
            }
        }
        let is_heading = |passage: &Passage| {
            let text = passage.text.trim_end_matches(['"', '”', '»', '’', '\'', ')']);
            !text.ends_with(['.', '!', '?', '؟', '…']) && text.split(' ').nth(LONGEST_HEADING).is_none()
        };
        if 2 * passages.iter().filter(|passage| is_heading(passage)).count() <= passages.len() {
            passages.retain(|passage| !is_heading(passage));
        }
        self.passages = passages;
    }

    fn weight<'a>(&self, words: impl IntoIterator<Item = &'a Key>) -> f64 {
        words.into_iter().filter_map(|word| self.vocabulary.get(word)).map(|(weight, _)| weight).sum()
    }

    pub fn has(&self, word: Key) -> bool {
        self.vocabulary.contains_key(&word)
    }

    /// The content words of each context.
    pub fn contexts(&self, contexts: Contexts) -> Vec<Vec<Key>> {
        match contexts {
            Contexts::Sentences => self.sentences.concat(),
            Contexts::Paragraphs => self.sentences.iter().map(|sentences| sentences.concat()).collect(),
        }
    }

    /// An essay's words, with those that it quotes marked.
    pub fn mark<'a>(&self, text: &'a str) -> Vec<Word<'a>> {
        let mut words = text::words(text, self.language);
        let found: Vec<bool> = text::runs(&words, RUN).map(|run| self.runs.contains(&run)).collect();
        for starts in text::stretches(found) {
            words[starts.start..starts.end + RUN - 1].iter_mut().for_each(|word| word.is_quoted = true);
        }
        words
    }

    /// Where an essay has a whole paragraph, word for word.
    pub fn whole_paragraphs(&self, words: &[Word<'_>]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, run) in text::runs(words, RUN).enumerate() {
            let is_here = |&&(length, all): &&(usize, Key)| text::runs(&words[start..], length).next() == Some(all);
            if found.last().is_none_or(|last| last.end <= start) {
                let paragraph = self.openings.get(&run).and_then(|candidates| candidates.iter().rfind(is_here));
                found.extend(paragraph.map(|(length, _)| start..start + length));
            }
        }
        found
    }

    /// The sum over the sentences of the share of each that these distinct words make up.
    pub fn sentences_covered(&self, words: impl IntoIterator<Item = Key>) -> f64 {
        words.into_iter().filter_map(|word| self.shares.get(&word)).sum()
    }

    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.passages.iter().map(|passage| passage.text.as_str())
    }

    pub fn coverage(&self, words: &[Word<'_>]) -> Vec<Coverage> {
        let own: BTreeSet<Key> = text::content(words).collect();
        let enough = RARE_WORDS * (self.sentences.iter().map(Vec::len).sum::<usize>() as f64).ln_1p();
        let one = |passage: &Passage| {
            let (used, missed): (Vec<&Key>, Vec<&Key>) = passage.words.iter().partition(|word| own.contains(word));
            let share = ratio(self.weight(used.iter().copied()), self.weight(&passage.words));
            let has_sentence = passage.sentences.iter().any(|sentence| {
                let shared = || sentence.intersection(&own);
                shared().count() >= 3 && self.weight(shared()) >= enough.min(SENTENCE_COVERED * self.weight(sentence))
            });
            let shown =
                |words: &[&Key]| words.iter().take(WORDS_SHOWN).map(|word| self.vocabulary[word].1.clone()).collect();
            let is_covered = has_sentence || (used.len() >= 2 && share >= PASSAGE_COVERED);
            Coverage { is_covered, share, used: shown(&used), missed: shown(&missed) }
        };
        self.passages.iter().map(one).collect()
    }
}
