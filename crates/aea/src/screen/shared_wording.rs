//! Essays that share their wording with another, found by shingles: hashes of a few words in a row.

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};

use crate::positional::saved_as_tuple;
use crate::sequences::tally;
use crate::statistics::share;
use crate::text::{Key, Word, excerpt, ngrams};
use crate::{Concern, Flag};

/// The number of words in a shingle. Chosen by hand.
const SHINGLE_WORDS: usize = 8;
/// The number of a shingle's words that must not quote the material: half. Chosen by hand, since two essays may well
/// quote the same sentence.
const MIN_UNQUOTED_WORDS: usize = SHINGLE_WORDS / 2;
/// A shingle in more essays than this may come from the question or a template. Chosen by hand.
const MAX_SHARING_ESSAYS: usize = 10;
/// In a large class, a shingle may be in one of this many essays before it is put down to a template. Chosen by hand.
const ESSAYS_PER_SHARING_ESSAY: usize = 20;
/// The number of shared shingles that is flagged in an essay of any length. Chosen by hand.
const ALWAYS_FLAGGED_SHINGLES: usize = 60;
/// The share of an essay's shingles that is flagged, if they are [`MIN_FLAGGED_SHINGLES`] or more. Chosen by hand.
const MIN_FLAGGED_SHARE: f64 = 0.4;
/// The least number of shingles that are flagged for their share of an essay. Chosen by hand.
const MIN_FLAGGED_SHINGLES: usize = 20;
/// The least number of shingles that are flagged when they are all that an essay has. Chosen by hand.
const MIN_FLAGGED_WHOLE_SHINGLES: usize = 8;

/// A few words in a row, and where an essay first has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shingle {
    key: Key,
    first_word: u32,
}
saved_as_tuple!(Shingle { key, first_word });

/// An essay's distinct shingles, sorted, without those that are mostly quoted from the material.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    id: String,
    #[serde(rename = "runs")]
    shingles: Vec<Shingle>,
}

impl Fingerprint {
    pub fn new(id: &str, words: &[Word<'_>]) -> Self {
        let is_original = |shingle: &Shingle| {
            let shingle_words = &words[shingle.first_word as usize..][..SHINGLE_WORDS];
            shingle_words.iter().filter(|word| !word.is_quoted).count() >= MIN_UNQUOTED_WORDS
        };
        let every_shingle = ngrams(words, SHINGLE_WORDS).zip(0..).map(|(key, first_word)| Shingle { key, first_word });
        let mut shingles: Vec<Shingle> = every_shingle.filter(is_original).collect();
        shingles.sort_unstable();
        shingles.dedup_by_key(|shingle| shingle.key);
        Self { id: id.to_owned(), shingles }
    }
}

/// The essays that have one shingle. Only the first two are kept, which keeps the search linear.
struct Occurrences {
    essay_count: u32,
    first_essay: u32,
    /// The same as the first, while there is only one.
    second_essay: u32,
}

/// A shingle of the essay that is being checked, which another essay has too.
struct SharedShingle {
    other_essay: u32,
    first_word: u32,
}

/// The shingles of a whole class.
pub(crate) struct SharedWordingIndex<'a> {
    essays: Vec<&'a Fingerprint>,
    occurrences: FnvHashMap<Key, Occurrences>,
}

impl<'a> SharedWordingIndex<'a> {
    /// Indexes essays. Those with the same id and wording count as one.
    pub fn new(essays: impl IntoIterator<Item = &'a Fingerprint>) -> Self {
        let mut essays: Vec<&Fingerprint> = essays.into_iter().collect();
        essays.sort();
        essays.dedup();
        let mut occurrences: FnvHashMap<Key, Occurrences> = FnvHashMap::default();
        for (essay, index) in essays.iter().zip(0..) {
            for shingle in &essay.shingles {
                let unseen = Occurrences { essay_count: 0, first_essay: index, second_essay: index };
                let entry = occurrences.entry(shingle.key).or_insert(unseen);
                entry.essay_count += 1;
                if entry.essay_count == 2 {
                    entry.second_essay = index;
                }
            }
        }
        Self { essays, occurrences }
    }

    /// A flag for an essay that shares much of its wording with one other essay.
    ///
    /// `tokenise` gives the essay's words, and is called only if there is something to quote.
    pub fn flag<'b>(&self, essay: &Fingerprint, tokenise: impl FnOnce() -> Vec<Word<'b>>) -> Option<Flag> {
        let shared = self.shared_shingles(essay);
        let counts_by_essay = tally(shared.iter().map(|shingle| shingle.other_essay));
        // Reversed, so that the first of equally close essays is named.
        let (closest_essay, count) = counts_by_essay.into_iter().rev().max_by_key(|&(_essay, count)| count)?;
        if !is_worth_a_flag(count, essay.shingles.len()) {
            return None;
        }
        let shared_with_closest = shared.iter().filter(|shingle| shingle.other_essay == closest_essay);
        let first_word = shared_with_closest.map(|shingle| shingle.first_word).min()?;
        let evidence = format!(
            "{:.0}% of its own wording is also in {}, as in {}; which came first cannot be told",
            100.0 * count as f64 / essay.shingles.len() as f64,
            self.essays[closest_essay as usize].id,
            excerpt(tokenise().get(first_word as usize..)?)
        );
        Some(Flag { concern: Concern::Copied, evidence })
    }

    /// The shingles of an essay that one with another id has too, and that are too rare to be from a template.
    fn shared_shingles(&self, essay: &Fingerprint) -> Vec<SharedShingle> {
        let max_sharing = MAX_SHARING_ESSAYS.max(self.essays.len() / ESSAYS_PER_SHARING_ESSAY);
        let as_shared = |shingle: &Shingle| {
            let occurrences = self.occurrences.get(&shingle.key)?;
            if occurrences.essay_count as usize > max_sharing {
                return None;
            }
            let candidates = [occurrences.first_essay, occurrences.second_essay];
            let other_essay = candidates.into_iter().find(|&index| self.essays[index as usize].id != essay.id)?;
            Some(SharedShingle { other_essay, first_word: shingle.first_word })
        };
        essay.shingles.iter().filter_map(as_shared).collect()
    }
}

fn is_worth_a_flag(shared_shingles: usize, essay_shingles: usize) -> bool {
    shared_shingles >= ALWAYS_FLAGGED_SHINGLES
        || (shared_shingles >= MIN_FLAGGED_SHINGLES && share(shared_shingles, essay_shingles) >= MIN_FLAGGED_SHARE)
        || (shared_shingles >= MIN_FLAGGED_WHOLE_SHINGLES && shared_shingles == essay_shingles)
}
