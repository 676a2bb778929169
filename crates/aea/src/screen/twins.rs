//! Essays that share their wording with another.

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};

use super::{Concern, Flag};
use crate::text::{Key, Word, counted, opening, runs};

const RUN: usize = 8;
/// A run in more essays than this, and than a twentieth of all, comes from the question or a template.
const MOST_SHARERS: usize = 10;

/// An essay's runs of words that are not all from the material, in order, each with its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub id: String,
    runs: Vec<(Key, u32)>,
}

impl Wording {
    pub fn new(id: &str, words: &[Word<'_>]) -> Self {
        let is_own = |&(_, start): &(Key, u32)| {
            words[start as usize..][..RUN].iter().filter(|w| !w.is_quoted).count() >= RUN / 2
        };
        let mut runs: Vec<(Key, u32)> = runs(words, RUN).zip(0..).filter(is_own).collect();
        runs.sort_unstable();
        runs.dedup_by_key(|run| run.0);
        Self { id: id.to_owned(), runs }
    }
}

/// For each run, how many essays have it, and the first two of them. That keeps the search linear.
pub(crate) struct Twins<'a> {
    essays: Vec<&'a Wording>,
    owners: FnvHashMap<Key, (u32, [u32; 2])>,
}

impl<'a> Twins<'a> {
    /// Of essays with the same id and wording, one is taken.
    pub fn new(essays: impl IntoIterator<Item = &'a Wording>) -> Self {
        let mut essays: Vec<&Wording> = essays.into_iter().collect();
        essays.sort_by_key(|essay| (&essay.id, &essay.runs));
        essays.dedup_by_key(|essay| (&essay.id, &essay.runs));
        let mut owners: FnvHashMap<Key, (u32, [u32; 2])> = FnvHashMap::default();
        for (essay, index) in essays.iter().zip(0..) {
            for (run, _) in &essay.runs {
                let (count, first) = owners.entry(*run).or_insert((0, [index; 2]));
                *count += 1;
                if *count == 2 {
                    first[1] = index;
                }
            }
        }
        Self { essays, owners }
    }

    /// `words` are asked for only if there is something to show.
    pub fn flag<'b>(&self, essay: &Wording, words: impl FnOnce() -> Vec<Word<'b>>) -> Option<Flag> {
        let most = MOST_SHARERS.max(self.essays.len() / 20);
        let other = |&(run, start): &(Key, u32)| {
            let (_, first) = self.owners.get(&run).filter(|(count, _)| *count as usize <= most)?;
            first.iter().find(|&&owner| self.essays[owner as usize].id != essay.id).map(|&owner| (owner, start))
        };
        let shared: Vec<(u32, u32)> = essay.runs.iter().filter_map(other).collect();
        let (twin, count) = counted(shared.iter().map(|pair| pair.0)).into_iter().rev().max_by_key(|pair| pair.1)?;
        let is_much = count >= 60
            || (count >= 20 && 5 * count >= 2 * essay.runs.len())
            || (count >= RUN && count == essay.runs.len());
        let start = shared.iter().filter(|pair| is_much && pair.0 == twin).map(|pair| pair.1).min()?;
        let evidence = format!(
            "{:.0}% of its own wording is also in {}, as in {}; which came first cannot be told",
            100.0 * count as f64 / essay.runs.len() as f64,
            self.essays[twin as usize].id,
            opening(words().get(start as usize..)?)
        );
        Some(Flag { concern: Concern::Copied, evidence })
    }
}
