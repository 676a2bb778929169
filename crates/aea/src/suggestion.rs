//! What the teacher is told of one essay, and which essays to score next.

use std::ops::Range;

use rand::Rng;

use crate::Flag;
use crate::numbers::stream;
use crate::text::key;

/// What a method makes of an essay, in grades, before rounding.
pub(crate) struct Prediction {
    pub grade: f64,
    pub score: f64,
    pub mean: f64,
    pub variance: f64,
    pub doubt: f64,
    pub reasons: Vec<String>,
}

/// Advice on one essay.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Nothing for an essay that is empty, too long or in another language. A flag then says which.
    pub grade: Option<f64>,
    /// The grades among which the teacher's is about nine times in ten, for the text that counts.
    pub interval: Option<(f64, f64)>,
    /// What the grade was cut from: `auto`'s expected grade, or the summed similarity to the material.
    pub score: f64,
    /// In grades, how unsure the scorer is for want of similar scored essays, and because its models disagree.
    pub doubt: f64,
    /// The number of words that count.
    pub words: usize,
    /// The bytes of the text that do not count, in order.
    pub discounted: Vec<Range<usize>>,
    /// Why the teacher should read it.
    pub flags: Vec<Flag>,
    /// What the grade rests on.
    pub reasons: Vec<String>,
}

/// The order in which to score essays, as places in `essays`, each with the reason. Each essay is given with its id.
///
/// Those with no grade or with a flag come first. Then the most doubtful takes turns with one by lot, since odd essays
/// alone would give the scorer a wrong idea of the class.
pub fn score_next(essays: &[(&str, &Suggestion)], seed: u64) -> Vec<(usize, &'static str)> {
    let mut by_doubt: Vec<usize> = (0..essays.len()).collect();
    by_doubt.sort_by(|&a, &b| essays[b].1.doubt.total_cmp(&essays[a].1.doubt).then(essays[a].0.cmp(essays[b].0)));
    let mut by_lot = by_doubt.clone();
    by_lot.sort_by_cached_key(|&place| stream(seed, key(essays[place].0.as_bytes())).random::<u64>());
    let first =
        |has: fn(&Suggestion) -> bool, why| by_doubt.iter().filter(move |&&p| has(essays[p].1)).map(move |&p| (p, why));
    let in_turn = by_doubt.iter().zip(&by_lot).flat_map(|(&doubtful, &drawn)| {
        [(doubtful, "the scorer is unsure of it"), (drawn, "drawn by lot, so that your grades also show ordinary work")]
    });
    let mut taken = vec![false; essays.len()];
    first(|essay| essay.grade.is_none(), "it could not be graded")
        .chain(first(|essay| !essay.flags.is_empty(), "it has a flag"))
        .chain(in_turn)
        .filter(|&(place, _)| !std::mem::replace(&mut taken[place], true))
        .collect()
}
