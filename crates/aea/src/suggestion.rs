//! What the teacher is told of one essay, and which essays to score next.

use std::ops::Range;

use rand::Rng;

use crate::Flag;
use crate::numbers::stream;
use crate::text::key;

/// Fibonacci numbers, so that the levels of any few turns in a row are spread evenly.
const LEVELS: usize = 34;
const STRIDE: usize = 13;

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
/// Those with no grade or with a flag come first. The rest are ranked by score and cut into levels, which take turns to
/// give their most doubtful essay. By doubt alone, the best and the worst would be scored, and the grades spread too far.
pub fn score_next(essays: &[(&str, &Suggestion)], seed: u64) -> Vec<(usize, &'static str)> {
    let mut by_doubt: Vec<usize> = (0..essays.len()).collect();
    by_doubt.sort_by_cached_key(|&place| stream(seed, key(essays[place].0.as_bytes())).random::<u64>());
    by_doubt.sort_by(|&a, &b| essays[b].1.doubt.total_cmp(&essays[a].1.doubt));
    let (mut odd, ordinary): (Vec<usize>, Vec<usize>) =
        by_doubt.into_iter().partition(|&place| essays[place].1.grade.is_none() || !essays[place].1.flags.is_empty());
    odd.sort_by_key(|&place| essays[place].1.grade.is_some());

    let mut by_score: Vec<(usize, usize)> = ordinary.into_iter().enumerate().collect();
    by_score.sort_by(|a, b| essays[a.1].1.score.total_cmp(&essays[b.1].1.score));
    let count = by_score.len();
    // The turn follows the number that are left, so it moves on when the teacher has scored one and asks again.
    let in_turn = (0..LEVELS).map(|turn| {
        let level = (count + LEVELS - turn) * STRIDE % LEVELS;
        let mut members = by_score[level * count / LEVELS..(level + 1) * count / LEVELS].to_vec();
        members.sort_unstable();
        members.into_iter().enumerate().map(move |(round, (_, place))| (round, turn, place))
    });
    let mut in_turn: Vec<_> = in_turn.flatten().collect();
    in_turn.sort_unstable();

    let why = |place: usize| if essays[place].1.grade.is_none() { "it could not be graded" } else { "it has a flag" };
    let rest =
        in_turn.into_iter().map(|(.., place)| (place, "the scorer is least sure of it among those at its level"));
    odd.into_iter().map(|place| (place, why(place))).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_few_span_the_class_whether_named_at_once_or_one_by_one() {
        // Doubt is largest at both ends.
        let one = |n: u32| {
            let (score, doubt) = (f64::from(n), f64::from(n.abs_diff(250)));
            (n.to_string(), Suggestion { grade: Some(1.0), score, doubt, ..Suggestion::default() })
        };
        let all: Vec<_> = (0..500).map(one).collect();
        let mut open: Vec<_> = all.iter().map(|(id, suggestion)| (id.as_str(), suggestion)).collect();
        let mut order: Vec<usize> = score_next(&open, 1).into_iter().map(|(place, _)| place).collect();
        let one_by_one: Vec<usize> = (0..8).map(|_| open.remove(score_next(&open, 1)[0].0).1.score as usize).collect();
        for first in [&order[..8], &one_by_one] {
            assert!((0..5).all(|fifth| first.iter().any(|score| score / 100 == fifth)), "{first:?}");
        }
        assert!(order[..LEVELS].contains(&0) && order[..LEVELS].contains(&499));
        order.sort_unstable();
        assert!(order.into_iter().eq(0..500));
    }
}
