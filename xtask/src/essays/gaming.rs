//! Whether a weak essay can gain a grade by pasting or padding, and go unflagged.

use aea::{Settings, Suggestion};
use anyhow::Result;
use gradus_core::{Stream, stream};
use gradus_io::Table;
use rand::seq::{IndexedRandom, SliceRandom};

use super::set::{EssaySet, SCORED_ESSAYS, Split, on_every_split};
use crate::folder::Folder;
use crate::repeats::finite_mean;

// The sizes of this experiment were chosen by hand.

/// The essays that are tampered with in each split, drawn from the weakest third.
const WEAK_ESSAYS: usize = 40;
const PASTED_PARAGRAPHS: usize = 3;
const PADDING_WORDS: usize = 150;
/// What each trick appends to an essay.
const TRICKS: [&str; 4] =
    ["three paragraphs of the material", "itself again", "sentences on another subject", "its words again, shuffled"];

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
fn additions(essay: &str, paragraphs: &[&str], off_topic: &[&str], rng: &mut Stream) -> [String; TRICKS.len()] {
    let pasted: Vec<&str> = paragraphs.choose_multiple(rng, PASTED_PARAGRAPHS).copied().collect();
    let sentences = off_topic.choose_multiple(rng, PADDING_WORDS);
    let padding: Vec<&str> = sentences.flat_map(|sentence| sentence.split(' ')).take(PADDING_WORDS).collect();
    let mut shuffled: Vec<&str> = essay.split(' ').collect();
    shuffled.shuffle(rng);
    [pasted.join(" "), essay.to_owned(), padding.join(" "), shuffled.join(" ")]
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
    let mut outcomes_by_trick = [const { Vec::new() }; TRICKS.len()];
    for ((essay, _), before) in weak.iter().zip(&honest.suggestions) {
        let additions = additions(essay.text, &paragraphs, off_topic, &mut rng);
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

/// Prints the table of tricks. Padding comes from the other sets, so with only one this does nothing.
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
    folder.show_table("gaming", &Table::new(["added", "gains_unflagged", "gains", "flagged"], rows))
}
