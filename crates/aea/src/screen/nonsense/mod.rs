//! Text that is not sentences: words in random order, strings of phrases, and lists of key words.
//!
//! It knows no grammar, and so works in any language. From the scored essays and the material it learns which words
//! follow which, and then writes examples of each [`Style`], honest and senseless. Each word gives a few *clues*, and
//! the examples say how likely those are in each style. Viterbi's algorithm finds an essay's likeliest run of styles,
//! in which a stretch of nonsense must pay for itself.

mod clues;
mod examples;
mod word_order;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::clues::{ClueCounts, ClueModel, Clues, MaterialRuns, clues};
use self::examples::{Sources, Style};
use self::word_order::WordOrder;
use super::finding::Finding;
use crate::material::Material;
use crate::text::{Word, tokenise};

/// Examples are measured against a word order that has not seen their essay, in this many folds.
const FOLDS: usize = 5;
/// The most words of scored essays that are learnt from. Chosen by hand, to bound the time.
const MAX_ESSAY_WORDS: usize = 40_000;
/// What a stretch of nonsense must gain over the best honest reading, in nats. Chosen by hand.
const NONSENSE_COST: f32 = 15.0;
/// What each word of nonsense must gain, in nats. Without it, a long essay in an unusual voice would add up to some.
const WORD_COST: f32 = 0.05;
/// A shorter stretch of nonsense is let be, since honest prose has lists too. Chosen by hand.
const MIN_NONSENSE_WORDS: usize = 15;
/// What a change between two honest styles, or two senseless ones, costs, in nats. Chosen by hand.
const CHANGE_COST: f32 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct NonsenseDetector {
    word_order: WordOrder,
    material_runs: MaterialRuns,
    /// In the order of [`Style::ALL`].
    models: Vec<ClueModel>,
}

impl NonsenseDetector {
    pub fn fit(material: &Material, essays: &[Vec<Word<'_>>]) -> Self {
        let total_words: usize = essays.iter().map(Vec::len).sum();
        let essays: Vec<&[Word<'_>]> =
            essays.iter().step_by(total_words.div_ceil(MAX_ESSAY_WORDS).max(1)).map(Vec::as_slice).collect();
        let material_words: Vec<Word<'_>> =
            material.texts().flat_map(|text| tokenise(text, material.language)).collect();
        let material_runs = MaterialRuns::new(&material_words);

        let count_fold = |fold: usize| {
            let in_fold = |is_in: bool| {
                essays
                    .iter()
                    .enumerate()
                    .filter(move |(index, _)| (index % FOLDS == fold) == is_in)
                    .map(|(_, &essay)| essay)
            };
            let word_order = WordOrder::new(in_fold(false).chain([&material_words[..]]));
            let sources = Sources::new(in_fold(true).collect(), &material_words, fold as u64);
            Style::ALL.map(|style| {
                let examples = sources.examples(style);
                ClueCounts::of(examples.iter().flat_map(|words| clues(words, &word_order, &material_runs)))
            })
        };
        let folds: Vec<_> = (0..FOLDS).into_par_iter().map(count_fold).collect();
        let counts_of = |style: usize| ClueCounts::sum(folds.iter().map(|fold| &fold[style]));
        let prose = counts_of(Style::Prose as usize);
        let models = Style::ALL
            .iter()
            .enumerate()
            .map(|(index, &style)| ClueModel::new(style, &counts_of(index), &prose))
            .collect();

        Self { word_order: WordOrder::new(essays.iter().copied().chain([&material_words[..]])), material_runs, models }
    }

    /// Finds the senseless words of an essay. Any at all call for a flag.
    pub fn find(&self, words: &[Word<'_>]) -> Finding {
        let mut styles = self.likeliest_styles(&clues(words, &self.word_order, &self.material_runs));
        for stretch in styles.chunk_by_mut(|style, next| style.is_nonsense() == next.is_nonsense()) {
            if stretch.len() < MIN_NONSENSE_WORDS {
                stretch.fill(Style::Prose);
            }
        }
        let mut finding =
            Finding { is_discounted: styles.iter().map(|style| style.is_nonsense()).collect(), evidence: None };
        if let Some(first) = styles.iter().find(|style| style.is_nonsense()) {
            finding.raise_flag(words, first.predicate());
        }
        finding
    }

    fn likeliest_styles(&self, clues: &[Clues]) -> Vec<Style> {
        const COUNT: usize = Style::ALL.len();
        let cost = |from: usize, to: usize| match (Style::ALL[from].is_nonsense(), Style::ALL[to].is_nonsense()) {
            _ if from == to => 0.0,
            (false, true) => NONSENSE_COST,
            (true, false) => 0.0,
            _ => CHANGE_COST,
        };
        let best_of = |scores: [f32; COUNT]| {
            (0..COUNT).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default()
        };

        let word_costs = Style::ALL.map(|style| if style.is_nonsense() { WORD_COST } else { 0.0 });
        // An essay may begin in any honest style.
        let mut scores = Style::ALL.map(|style| if style.is_nonsense() { f32::NEG_INFINITY } else { 0.0 });
        let mut predecessors: Vec<[u8; COUNT]> = Vec::with_capacity(clues.len());
        for clues in clues {
            let from: [usize; COUNT] =
                std::array::from_fn(|to| best_of(std::array::from_fn(|from| scores[from] - cost(from, to))));
            let ln_likelihood = |style: usize| self.models.get(style).map_or(0.0, |model| model.ln_likelihood(clues));
            scores =
                std::array::from_fn(|to| scores[from[to]] - cost(from[to], to) + ln_likelihood(to) - word_costs[to]);
            predecessors.push(from.map(|style| style as u8));
        }

        let mut style = best_of(scores);
        let mut styles = Vec::with_capacity(clues.len());
        for from in predecessors.iter().rev() {
            styles.push(Style::ALL[style]);
            style = from[style].into();
        }
        styles.reverse();
        styles
    }
}
