//! The measures of an essay, and what each is worth before any grade is known.

use crate::material::Material;
use crate::numbers::{mean, ratio};
use crate::paper::Topics;
use crate::screen::{Among, Usage};
use crate::text::{Word, content, counted, joined, stretches};

pub(super) const COUNT: usize = 21;
pub(super) type Features = [f64; COUNT];

/// The features that reasons are given by.
pub(super) const LENGTH: usize = 0;
pub(super) const OWN_WORDS: usize = 6;
pub(super) const SHARED_CONTENT: usize = 17;
/// LSA's and PLSA's scores are those from here on.
pub(super) const TOPICS: usize = 19;

/// In the order of [`measure`]. They are a ridge regression over three public sets of essays, with the signs fixed. The
/// last two were set by hand.
pub(super) const PRIOR_WEIGHTS: Features = [
    0.064, 0.055, 0.041, 0.049, 0.051, 0.056, 0.058, 0.061, 0.091, 0.066, 0.032, 0.041, 0.053, 0.060, 0.039, 0.050,
    0.061, 0.085, -0.047, 0.01, 0.01,
];

const LONG_WORD: usize = 7;

/// Counts go in as square roots, in which grades are about linear.
pub(super) fn measure(
    words: &[Word<'_>],
    material: &Material,
    usage: &Usage,
    topics: Option<&Topics>,
    among: Among,
) -> Features {
    let root = |count: usize| (count as f64).sqrt();
    let own = || words.iter().filter(|word| !word.is_quoted);
    let punctuation = |marks: &[char]| words.iter().filter(|word| word.after.contains(marks)).count();
    let (letters, length) = (words.iter().map(|word| word.letters).sum::<usize>(), words.len() as f64);
    let mut distinct: Vec<_> =
        words.iter().filter(|word| !word.is_stop).map(|word| (word.base, word.letters)).collect();
    distinct.sort_unstable();
    distinct.dedup_by_key(|word| word.0);
    let bases = || distinct.iter().map(|word| word.0);
    let own_content = counted(own().filter(|word| !word.is_stop).map(|word| word.base));
    let strange = bases().filter(|&word| usage.of(word, among).0 == 0 && !material.has(word)).count();
    let ends = words.iter().rev().skip(1).filter(|word| word.after.contains(['.', '!', '?', '؟'])).count();
    let scores = topics.map_or_else(|| vec![0.0], |topics| topics.scores(words));
    let (lsa, plsa) = scores.split_at(scores.len().min(1));
    [
        root(letters),
        length.sqrt(),
        (10.0 + length).ln(),
        root(distinct.iter().map(|word| word.1).sum()),
        root(counted(words.windows(2).map(|pair| joined([pair[0].base, pair[1].base]))).len()),
        root(own().count()),
        root(own_content.len()),
        root(own_content.iter().filter(|(word, _)| material.has(*word)).count()),
        root(counted(own().filter(|word| word.letters >= LONG_WORD).map(|word| word.form)).len()),
        root(ends + 1),
        root(punctuation(&[',', '،'])),
        root(punctuation(&['"', '“', '”', '„', '«', '»']).min(6)),
        ratio(letters as f64, length),
        ratio(words.iter().filter(|word| word.is_stop).count() as f64, length),
        root(content(words).count() - distinct.len()),
        material.sentences_covered(bases()).sqrt(),
        root(stretches(words.iter().map(|word| word.is_quoted)).len()),
        bases().map(|word| usage.of(word, among).1.sqrt()).sum::<f64>().sqrt(),
        strange as f64 / (distinct.len() + 3) as f64,
        mean(lsa),
        mean(plsa),
    ]
}
