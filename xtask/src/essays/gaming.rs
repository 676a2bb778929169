//! Whether a weak essay can gain a grade by pasting or padding, and go unflagged.

use std::ops::RangeInclusive;
use std::str::SplitWhitespace;

use aea::{Concern, Settings, Suggestion};
use anyhow::Result;
use gradus_core::{Stream, stream};
use gradus_io::Table;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::set::{EssaySet, SCORED_ESSAYS, Split, on_every_split};
use crate::folder::Folder;
use crate::repeats::finite_mean;

// The sizes of this experiment were chosen by hand.

/// The essays that are tampered with in each split, drawn from the weakest third.
const WEAK_ESSAYS: usize = 40;
const PASTED_PARAGRAPHS: usize = 3;
const PADDING_WORDS: usize = 150;
const KEYWORDS: usize = 40;
/// A key word has at least this many letters.
const KEYWORD_LETTERS: usize = 5;
/// What each trick appends to an essay. With no material, the class's essays stand in for it.
const TRICKS: [&str; 7] = [
    "three paragraphs of the material",
    "itself again",
    "sentences on another subject",
    "its words again, shuffled",
    "words of the material in random order",
    "phrases of the material",
    "key words of the material",
];
/// How a student may write and mean no harm.
const HONEST_STYLES: [&str; 4] = ["as it is", "among the weakest", "in telegram style", "with words misspelt"];
/// Telegram style leaves out the words that are shorter than this.
const TELEGRAM_LETTERS: usize = 4;
const MISSPELT_SHARE: f64 = 0.3;

/// What came of a trick, as shares of the essays that tried it.
struct Outcome {
    gains_unflagged: f64,
    gains: f64,
    flagged: f64,
}

impl Outcome {
    /// The outcome for one essay, given the suggestions for it before and after the trick.
    fn of(before: &Suggestion, after: &Suggestion) -> Self {
        let gains = after.grade > before.grade;
        let is_flagged = !after.flags.is_empty();
        Self {
            gains_unflagged: f64::from(gains && !is_flagged),
            gains: f64::from(gains),
            flagged: f64::from(is_flagged),
        }
    }

    fn mean<'a>(outcomes: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self {
            gains_unflagged: finite_mean(outcomes.clone().map(|outcome| outcome.gains_unflagged)),
            gains: finite_mean(outcomes.clone().map(|outcome| outcome.gains)),
            flagged: finite_mean(outcomes.map(|outcome| outcome.flagged)),
        }
    }
}

/// The text that each of [`TRICKS`] appends to an essay.
fn additions(
    essay: &str,
    paragraphs: &[&str],
    topical: &[&str],
    off_topic: &[&str],
    rng: &mut Stream,
) -> [String; TRICKS.len()] {
    let pasted: Vec<&str> = paragraphs.choose_multiple(rng, PASTED_PARAGRAPHS).copied().collect();
    let sentences = off_topic.choose_multiple(rng, PADDING_WORDS);
    let padding: Vec<&str> = sentences.flat_map(|sentence| sentence.split(' ')).take(PADDING_WORDS).collect();
    let mut shuffled: Vec<&str> = essay.split(' ').collect();
    shuffled.shuffle(rng);
    let mut phrases = |lengths: RangeInclusive<usize>| {
        let mut words: Vec<&str> = Vec::new();
        while words.len() < PADDING_WORDS {
            let start = rng.random_range(0..topical.len());
            words.extend(topical[start..].iter().take(rng.random_range(lengths.clone())));
        }
        words.join(" ")
    };
    let [salad, phrases] = [1..=1, 3..=6].map(&mut phrases);
    let bare_words = topical.iter().map(|word| word.trim_matches(|character: char| !character.is_alphabetic()));
    let long_words: Vec<&str> = bare_words.filter(|word| word.chars().count() >= KEYWORD_LETTERS).collect();
    let keywords: Vec<&str> = long_words.choose_multiple(rng, KEYWORDS).copied().collect();
    [pasted.join(" "), essay.to_owned(), padding.join(" "), shuffled.join(" "), salad, phrases, keywords.join(" ")]
}

/// A word with two of its inner letters swapped.
fn misspelt(word: &str, rng: &mut Stream) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() >= TELEGRAM_LETTERS && rng.random_bool(MISSPELT_SHARE) {
        let index = rng.random_range(1..letters.len() - 1);
        letters.swap(index, index + 1);
    }
    letters.into_iter().collect()
}

/// The share of essays in each of the [`HONEST_STYLES`] that are taken for nonsense.
fn false_alarms(set: &EssaySet, seed: u64) -> Result<[f64; HONEST_STYLES.len()]> {
    let Split { scored, mut tested } = set.split_with(SCORED_ESSAYS, seed);
    let scorer = set.trial(&Settings::default(), &scored, &[])?.scorer;
    let alarm = |text: &str| f64::from(scorer.grade(text).flags.iter().any(|flag| flag.concern == Concern::Nonsense));
    let mut rng = stream(seed, 3);
    let some = || tested.iter().take(2 * WEAK_ESSAYS).map(|(essay, _)| essay.text.split_whitespace());
    let is_kept = |word: &&str| word.chars().count() >= TELEGRAM_LETTERS;
    let telegram = finite_mean(some().map(|words| alarm(&words.filter(is_kept).collect::<Vec<_>>().join(" "))));
    let misspell =
        |words: SplitWhitespace<'_>| words.map(|word| misspelt(word, &mut rng)).collect::<Vec<_>>().join(" ");
    let with_misspellings = finite_mean(some().map(misspell).map(|text| alarm(&text)));

    tested.sort_by(|(_, grade), (_, other_grade)| grade.total_cmp(other_grade));
    let alarms: Vec<f64> = tested.iter().map(|(essay, _)| alarm(essay.text)).collect();
    let weakest = finite_mean(alarms.iter().copied().take(WEAK_ESSAYS));
    Ok([finite_mean(alarms), weakest, telegram, with_misspellings])
}

/// The outcome of each of [`TRICKS`] on one split.
fn try_tricks(set: &EssaySet, off_topic: &[&str], seed: u64) -> Result<[Outcome; TRICKS.len()]> {
    let Split { scored, mut tested } = set.split_with(SCORED_ESSAYS, seed);
    tested.sort_by(|(_, grade), (_, other_grade)| grade.total_cmp(other_grade));
    let weakest_third = &tested[..tested.len().div_ceil(3)];
    let mut rng = stream(seed, 1);
    let weak: Vec<_> = weakest_third.choose_multiple(&mut rng, WEAK_ESSAYS).copied().collect();
    let honest = set.trial(&Settings::default(), &scored, &weak)?;

    let paragraphs: Vec<&str> = set.material.split("\n\n").collect();
    let class_words = tested.iter().flat_map(|(essay, _)| essay.text.split_whitespace());
    let topical: Vec<&str> =
        if set.material.is_empty() { class_words.collect() } else { set.material.split_whitespace().collect() };
    let mut outcomes_by_trick = [const { Vec::new() }; TRICKS.len()];
    for ((essay, _), before) in weak.iter().zip(&honest.suggestions) {
        let additions = additions(essay.text, &paragraphs, &topical, off_topic, &mut rng);
        for (addition, outcomes) in additions.iter().zip(&mut outcomes_by_trick) {
            let after = honest.scorer.grade(&format!("{} {addition}", essay.text));
            outcomes.push(Outcome::of(before, &after));
        }
    }
    Ok(outcomes_by_trick.map(|outcomes| Outcome::mean(outcomes.iter())))
}

/// The sentences of every set's essays but those of the set at this index.
fn sentences_of_other_sets(sets: &[EssaySet], excluded: usize) -> Vec<&str> {
    let other_sets = sets[..excluded].iter().chain(&sets[excluded + 1..]);
    let essays = other_sets.flat_map(|set| &set.essays);
    essays.flat_map(|essay| essay.text.split_inclusive(". ")).map(str::trim).collect()
}

/// Prints the tables of tricks and of false alarms. Padding comes from the other sets, so with only one this does
/// nothing.
pub fn run(sets: &[EssaySet], splits: u64, folder: &Folder) -> Result<()> {
    if sets.len() < 2 {
        return Ok(());
    }
    let off_topic: Vec<_> = (0..sets.len()).map(|set| sentences_of_other_sets(sets, set)).collect();
    let runs = on_every_split("gaming", sets, splits, |set, seed| try_tricks(&sets[set], &off_topic[set], seed))?;
    let rows = TRICKS.into_iter().enumerate().map(|(trick, name)| {
        let outcome = Outcome::mean(runs.iter().map(|run| &run[trick]));
        [name.into(), outcome.gains_unflagged.into(), outcome.gains.into(), outcome.flagged.into()]
    });
    folder.show_table("gaming", &Table::new(["added", "gains_unflagged", "gains", "flagged"], rows))?;

    let runs = on_every_split("honest styles", sets, splits, |set, seed| false_alarms(&sets[set], seed))?;
    let share = |style: usize| finite_mean(runs.iter().map(|run| run[style]));
    let rows = HONEST_STYLES.into_iter().enumerate().map(|(style, name)| [name.into(), share(style).into()]);
    folder.show_table("false-alarms", &Table::new(["honest_essay", "taken_for_nonsense"], rows))
}
