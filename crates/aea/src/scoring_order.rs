//! Which essays the teacher should score next.

use gradus_core::stream;
use rand::Rng;

use crate::Suggestion;
use crate::text::hash_bytes;

/// The number of levels of score that the class is cut into. Chosen by hand, as a Fibonacci number.
const LEVEL_COUNT: usize = 34;
/// The number of levels between one turn and the next. It is the Fibonacci number two before [`LEVEL_COUNT`], so the
/// levels of any few turns in a row are spread evenly.
const LEVEL_STRIDE: usize = 13;

/// An essay that could be scored next.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// Its index in the caller's list.
    index: usize,
    id: &'a str,
    suggestion: &'a Suggestion,
}

/// The order in which to score essays, as indices into `essays`, each with the reason. Each essay is given with its id.
///
/// Those with no grade or with a flag come first. The rest are ranked by score and cut into levels, which take turns to
/// give the essay with the largest [`Suggestion::doubt`]. By that alone, the best and the worst would be scored, and
/// the grades spread too far. `seed` breaks ties.
pub fn score_next(essays: &[(&str, &Suggestion)], seed: u64) -> Vec<(usize, &'static str)> {
    let mut candidates: Vec<Candidate<'_>> =
        essays.iter().enumerate().map(|(index, &(id, suggestion))| Candidate { index, id, suggestion }).collect();
    // The lot is drawn by id, so that it does not depend on the order of the list.
    candidates.sort_by_cached_key(|essay| stream(seed, hash_bytes(essay.id.as_bytes())).random::<u64>());
    candidates.sort_by(|left, right| right.suggestion.doubt.total_cmp(&left.suggestion.doubt));

    let (ungraded, graded): (Vec<Candidate<'_>>, Vec<Candidate<'_>>) =
        candidates.into_iter().partition(|essay| essay.suggestion.grade.is_none());
    let (ordinary, flagged): (Vec<Candidate<'_>>, Vec<Candidate<'_>>) =
        graded.into_iter().partition(|essay| essay.suggestion.flags.is_empty());

    let mut order = Vec::with_capacity(essays.len());
    order.extend(ungraded.iter().map(|essay| (essay.index, "it could not be graded")));
    order.extend(flagged.iter().map(|essay| (essay.index, "it has a flag")));
    for essay in interleave_levels(&ordinary) {
        order.push((essay.index, "the scorer is least sure of it among those at its level"));
    }
    order
}

/// Cuts essays into levels of score, and takes one from each level in turn. `essays` come with the least certain first,
/// and keep that order within a level.
fn interleave_levels<'a>(essays: &[Candidate<'a>]) -> Vec<Candidate<'a>> {
    let count = essays.len();
    let mut by_score: Vec<usize> = (0..count).collect();
    by_score.sort_by(|&left, &right| essays[left].suggestion.score.total_cmp(&essays[right].suggestion.score));

    let members_at_turn = |turn: usize| {
        // The level follows the number that are left, so it moves on when the teacher has scored one and asks again.
        let level = (count + LEVEL_COUNT - turn) * LEVEL_STRIDE % LEVEL_COUNT;
        let start = level * count / LEVEL_COUNT;
        let end = (level + 1) * count / LEVEL_COUNT;
        let mut members = by_score[start..end].to_vec();
        members.sort_unstable();
        members
    };
    let levels: Vec<Vec<usize>> = (0..LEVEL_COUNT).map(members_at_turn).collect();

    let mut order = Vec::with_capacity(count);
    for round in 0..count.div_ceil(LEVEL_COUNT) {
        let members = levels.iter().filter_map(|level| level.get(round));
        order.extend(members.map(|&member| essays[member]));
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_few_span_the_class_whether_named_at_once_or_one_by_one() {
        // An essay's score is its index, and the scorer is least sure at both ends.
        let essay = |index: u32| {
            let suggestion = Suggestion {
                grade: Some(1.0),
                score: f64::from(index),
                doubt: f64::from(index.abs_diff(250)),
                ..Suggestion::default()
            };
            (index.to_string(), suggestion)
        };
        let class: Vec<_> = (0..500).map(essay).collect();
        let mut unscored: Vec<_> = class.iter().map(|(id, suggestion)| (id.as_str(), suggestion)).collect();

        let mut at_once: Vec<usize> = score_next(&unscored, 1).into_iter().map(|(index, _reason)| index).collect();
        let mut one_by_one = Vec::new();
        for _ in 0..8 {
            let (index, _reason) = score_next(&unscored, 1)[0];
            let (_id, suggestion) = unscored.remove(index);
            one_by_one.push(suggestion.score as usize);
        }

        for first_scores in [&at_once[..8], &one_by_one] {
            let reaches = |fifth: usize| first_scores.iter().any(|score| score / 100 == fifth);
            assert!((0..5).all(reaches), "{first_scores:?}");
        }
        assert!(at_once[..LEVEL_COUNT].contains(&0));
        assert!(at_once[..LEVEL_COUNT].contains(&499));
        at_once.sort_unstable();
        assert!(at_once.into_iter().eq(0..500));
    }
}
