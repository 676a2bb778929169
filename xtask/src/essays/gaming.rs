//! Whether a weak essay can gain a grade by pasting or padding, and go unflagged.

use aea::{Essay, Settings};
use anyhow::Result;
use gradus_core::stream;
use gradus_io::Table;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{SCORED, Set, means, on_every_split};
use crate::folder::Folder;

const WEAK: usize = 40;
const PADDING_WORDS: usize = 150;
const TRICKS: [&str; 4] =
    ["three paragraphs of the material", "itself again", "sentences on another subject", "its words again, shuffled"];

/// For each trick, the shares that gain unflagged, that gain, and that are flagged.
fn on_split(set: &Set, elsewhere: &[&str], seed: u64) -> Result<[[f64; 3]; TRICKS.len()]> {
    let (mut tested, scored) = set.split_with(SCORED, seed);
    tested.sort_by(|a, b| a.1.total_cmp(&b.1));
    tested.truncate(tested.len().div_ceil(3));
    let random = &mut stream(seed, 1);
    let weak: Vec<(Essay<'_>, f64)> = tested.choose_multiple(random, WEAK).copied().collect();
    let honest = set.trial(&Settings::default(), &scored, &weak)?;
    let paragraphs: Vec<&str> = set.material.split("\n\n").collect();
    let mut outcomes = [const { Vec::new() }; TRICKS.len()];
    for ((essay, _), before) in weak.iter().zip(&honest.suggestions) {
        let pasted: Vec<&str> = paragraphs.choose_multiple(random, 3).copied().collect();
        let padding: Vec<&str> = elsewhere
            .choose_multiple(random, PADDING_WORDS)
            .flat_map(|text| text.split(' '))
            .take(PADDING_WORDS)
            .collect();
        let mut shuffled: Vec<&str> = essay.text.split(' ').collect();
        shuffled.shuffle(random);
        for (added, outcomes) in [pasted, vec![essay.text], padding, shuffled].iter().zip(&mut outcomes) {
            let after = honest.scorer.grade(&format!("{} {}", essay.text, added.join(" ")));
            let (gains, is_flagged) = (after.grade > before.grade, !after.flags.is_empty());
            outcomes.push([gains && !is_flagged, gains, is_flagged].map(f64::from));
        }
    }
    Ok(outcomes.map(|outcomes| means(&outcomes)))
}

/// The other subjects are the other sets, so it takes two.
pub fn run(sets: &[Set], splits: u64, folder: &Folder) -> Result<()> {
    if sets.len() < 2 {
        return Ok(());
    }
    let sentences_of_others = |own: usize| -> Vec<&str> {
        let others = sets.iter().enumerate().filter(|&(place, _)| place != own).flat_map(|(_, set)| &set.essays);
        others.flat_map(|(_, text, _)| text.split_inclusive(". ")).map(str::trim).collect()
    };
    let elsewhere: Vec<_> = (0..sets.len()).map(sentences_of_others).collect();
    let runs = on_every_split("gaming", sets, splits, |set, seed| on_split(&sets[set], &elsewhere[set], seed))?;
    let row = |(trick, name): (usize, &'static str)| {
        let [a, b, c] = means(&runs.iter().map(|run| run[trick]).collect::<Vec<_>>()).map(Into::into);
        [name.into(), a, b, c]
    };
    folder.show(
        "gaming",
        &Table::new(["added", "gains_unflagged", "gains", "flagged"], TRICKS.into_iter().enumerate().map(row)),
    )
}
