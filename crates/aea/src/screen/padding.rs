//! Words that are pasted from the material or said again.

use fnv::{FnvHashMap, FnvHashSet};

use crate::material::Material;
use crate::text::{Word, counted, opening, runs, stretches};

/// Honest students quote at length, but seldom more words than this with none of their own in between.
const LONGEST_QUOTE: usize = 60;
/// Quoted words count up to this many, or up to the number of the essay's own.
const QUOTED_FREELY: usize = 60;
/// An essay with none of its own is flagged from this length, even if all of it counts.
const ALL_QUOTED: usize = 50;
const REPEATED_RUN: usize = 8;
/// Fewer words than this that do not count are not worth a flag.
const WORTH_A_FLAG: usize = 30;

/// Which words do not count, and the evidence if that calls for a flag.
pub(super) struct Found {
    pub marks: Vec<bool>,
    pub evidence: Option<String>,
}

impl Found {
    pub fn count(&self) -> usize {
        self.marks.iter().filter(|&&is_marked| is_marked).count()
    }

    fn explained(mut self, words: &[Word<'_>], is_flagged: impl Fn(usize) -> bool, what: &str) -> Self {
        let longest = stretches(self.marks.iter().copied()).into_iter().rev().max_by_key(|stretch| stretch.len());
        self.evidence = longest.filter(|_| is_flagged(self.count())).map(|longest| {
            format!(
                "{} of its {} words {what} and do not count, as in {}",
                self.count(),
                words.len(),
                opening(&words[longest])
            )
        });
        self
    }
}

pub(super) fn pasted(material: &Material, words: &[Word<'_>]) -> Found {
    let mut marks = vec![false; words.len()];
    let paragraphs = material.whole_paragraphs(words);
    let in_paragraphs: usize = paragraphs.iter().map(|paragraph| paragraph.len()).sum();
    // One short line is more likely a title, or speech.
    paragraphs
        .into_iter()
        .filter(|_| 2 * in_paragraphs >= WORTH_A_FLAG)
        .for_each(|paragraph| marks[paragraph].fill(true));
    for quote in stretches(words.iter().map(|word| word.is_quoted)) {
        marks[quote].iter_mut().skip(LONGEST_QUOTE).for_each(|is_marked| *is_marked = true);
    }
    let own = words.iter().filter(|word| !word.is_quoted).count();
    let rest = marks.iter_mut().zip(words).filter(|(is_marked, word)| word.is_quoted && !**is_marked);
    rest.skip(QUOTED_FREELY.max(own)).for_each(|(is_marked, _)| *is_marked = true);

    let is_flagged = |count| in_paragraphs >= WORTH_A_FLAG || count >= QUOTED_FREELY || 2 * count > words.len();
    let mut found = Found { marks, evidence: None }.explained(words, is_flagged, "are copied from the material");
    if words.len() >= ALL_QUOTED && 50 * own < words.len() {
        found.evidence.get_or_insert_with(|| format!("all of it is in the material, from {}", opening(words)));
    }
    found
}

pub(super) fn repeated(words: &[Word<'_>]) -> Found {
    let (mut marks, mut seen) = (vec![false; words.len()], FnvHashSet::default());
    for (start, run) in runs(words, REPEATED_RUN).enumerate() {
        if !seen.insert(run) {
            marks[start..start + REPEATED_RUN].fill(true);
        }
    }
    // In honest text, half of the distinct words come once. Where hardly any does, all were multiplied in some order.
    let counts = counted(words.iter().map(|word| word.form));
    let once = counts.iter().filter(|(_, count)| *count == 1).count();
    let is_multiplied = words.len() >= 2 * REPEATED_RUN && 5 * once < counts.len();
    if is_multiplied && 5 * marks.iter().filter(|&&is_marked| is_marked).count() < 2 * words.len() {
        let times = counts.iter().map(|(_, count)| *count).filter(|&count| count > 1).min().unwrap_or(1);
        let mut left: FnvHashMap<_, _> =
            counts.into_iter().map(|(form, count)| (form, count.div_ceil(times))).collect();
        for (is_marked, word) in marks.iter_mut().zip(words) {
            let left = left.entry(word.form).or_default();
            (*is_marked, *left) = (*left == 0, left.saturating_sub(1));
        }
    }
    let is_flagged = |count| (count >= WORTH_A_FLAG && 8 * count >= words.len()) || 10 * count >= 3 * words.len();
    let mut found = Found { marks, evidence: None }.explained(words, is_flagged, "repeat earlier ones");
    // A conclusion may restate the opening.
    if found.evidence.is_none() && found.count() < WORTH_A_FLAG {
        found.marks.fill(false);
    }
    found
}

/// The stretches that [`Topic`](super::topic::Topic) has found.
pub(super) fn strayed(words: &[Word<'_>], stretches: Vec<std::ops::Range<usize>>) -> Found {
    let mut marks = vec![false; words.len()];
    let ends_sentence = |word: &Word<'_>| word.after.contains(['.', '!', '?', '\n']);
    for stretch in stretches {
        // Out to the ends of its sentences, if they are near.
        let before = words[..stretch.start].iter().rev().take(REPEATED_RUN).position(ends_sentence);
        let after = words[stretch.end - 1..].iter().take(REPEATED_RUN).position(ends_sentence);
        marks[stretch.start - before.unwrap_or(0)..stretch.end + after.unwrap_or(0)].fill(true);
    }
    Found { marks, evidence: None }.explained(words, |_| true, "seem to be on another subject")
}
