//! What each word shows of the style around it, and how likely that is in one style.

use fnv::FnvHashSet;
use serde::{Deserialize, Serialize};

use super::examples::Style;
use super::word_order::{Token, WordOrder};
use crate::text::{Word, hash_sequence, ngrams};
use crate::tf_idf::{Term, term_of};

/// A run of the material's words is followed up to this length. A longer one is a quotation.
const MAX_RUN: usize = 5;
/// The limits between the levels of how well a word follows the one before it, in nats. Chosen by hand.
const FIT_LIMITS: [f64; 7] = [-1.8, -1.0, -0.4, 0.2, 0.8, 1.6, 2.6];
/// Each context of a clue has at most this many outcomes, and each clue this many contexts.
const OUTCOMES: usize = 8;
const CONTEXTS: usize = 6;
/// A style's rates are pulled toward those of prose by this many words. Chosen by hand, for contexts that are rare.
const PRIOR_WORDS: f32 = 12.0;

/// The kinds of clue, which are taken to be independent.
#[derive(Clone, Copy)]
enum Clue {
    /// How many words up to this one stand so in the material, given that of the word before.
    Run,
    /// How well it follows the word before, given whether the two stand so in the material.
    Fit,
    /// Whether it is a stop word, given which of the two before are.
    Kind,
    /// Whether a content word is known, and has been the neighbour of the content word before.
    Neighbour,
    /// The punctuation after it, given that before it.
    Punctuation,
}

const CLUE_COUNT: usize = Clue::Punctuation as usize + 1;
const CELLS: usize = CLUE_COUNT * CONTEXTS * OUTCOMES;

/// For each kind of clue, the cell of its context and outcome.
pub(super) type Clues = [usize; CLUE_COUNT];

fn cell(clue: Clue, context: usize, outcome: usize) -> usize {
    (clue as usize * CONTEXTS + context) * OUTCOMES + outcome
}

/// The material's runs of up to [`MAX_RUN`] words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct MaterialRuns(FnvHashSet<Term>);

impl MaterialRuns {
    pub fn new(words: &[Word<'_>]) -> Self {
        Self((1..=MAX_RUN).flat_map(|length| ngrams(words, length)).map(term_of).collect())
    }

    /// The length of the longest run at the end of these words.
    fn at_end_of(&self, words: &[Word<'_>]) -> usize {
        let key = |length: usize| term_of(hash_sequence(words[words.len() - length..].iter().map(|word| word.form)));
        (1..=MAX_RUN.min(words.len())).take_while(|&length| self.0.contains(&key(length))).count()
    }
}

fn punctuation(word: &Word<'_>) -> usize {
    if word.ends_sentence() { 2 } else { usize::from(word.separator.contains([',', ';', '،'])) }
}

pub(super) fn clues(words: &[Word<'_>], order: &WordOrder, material: &MaterialRuns) -> Vec<Clues> {
    let mut all = Vec::with_capacity(words.len());
    let mut previous_run = 0;
    let mut previous_kinds = 0;
    let mut previous_punctuation = 0;
    let mut previous_content = None;
    for (index, (word, (first, second))) in words.iter().zip(Token::pairs(words)).enumerate() {
        let run = material.at_end_of(&words[..=index]);
        let ln_ratio = order.ln_ratio(first, second);
        let is_neighbour = previous_content.is_some_and(|previous| order.are_neighbours(previous, word.base));
        let familiarity = usize::from(order.knows(word.base)) + usize::from(is_neighbour);
        all.push([
            cell(Clue::Run, previous_run, run),
            cell(Clue::Fit, usize::from(run >= 2), FIT_LIMITS.partition_point(|&limit| limit < ln_ratio)),
            cell(Clue::Kind, previous_kinds, word.is_stop_word.into()),
            if word.is_stop_word {
                cell(Clue::Neighbour, 0, 0)
            } else {
                cell(Clue::Neighbour, 1 + usize::from(run >= 2), familiarity)
            },
            cell(Clue::Punctuation, previous_punctuation, punctuation(word)),
        ]);

        previous_run = run;
        previous_kinds = 2 * (previous_kinds % 2) + usize::from(word.is_stop_word);
        previous_punctuation = punctuation(word);
        previous_content = if word.is_stop_word { previous_content } else { Some(word.base) };
    }
    all
}

/// How often each cell comes in the examples of one style.
pub(super) struct ClueCounts([f32; CELLS]);

impl ClueCounts {
    pub fn of(words: impl Iterator<Item = Clues>) -> Self {
        let mut counts = [0.0; CELLS];
        words.flatten().for_each(|cell| counts[cell] += 1.0);
        Self(counts)
    }

    pub fn sum<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self(std::array::from_fn(|cell| parts.clone().map(|part| part.0[cell]).sum()))
    }

    /// The count of a cell, and that of its whole context.
    fn in_context(&self, cell: usize) -> (f32, f32) {
        (self.0[cell], self.0[cell - cell % OUTCOMES..][..OUTCOMES].iter().sum())
    }
}

/// ln P(outcome | context) for each cell, in one style.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ClueModel(Vec<f32>);

impl ClueModel {
    pub fn new(style: Style, counts: &ClueCounts, prose: &ClueCounts) -> Self {
        let ln_probability = |cell: usize| {
            let (in_prose, prose_total) = prose.in_context(cell);
            let prose_rate = (in_prose + 0.5) / (prose_total + 0.5 * OUTCOMES as f32);
            // Anyone can put full stops into a salad, so punctuation tells only of lists.
            let is_ignored = cell / (CONTEXTS * OUTCOMES) == Clue::Punctuation as usize && !style.has_own_punctuation();
            let (count, total) = if is_ignored { (in_prose, prose_total) } else { counts.in_context(cell) };
            ((count + PRIOR_WORDS * prose_rate) / (total + PRIOR_WORDS)).ln()
        };
        Self((0..CELLS).map(ln_probability).collect())
    }

    pub fn ln_likelihood(&self, clues: &Clues) -> f32 {
        clues.iter().filter_map(|&cell| self.0.get(cell)).sum()
    }
}
