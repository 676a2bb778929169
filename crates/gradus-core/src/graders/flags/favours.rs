//! Groups of students who mark each other far above the rest of the class's view.

use statrs::distribution::{ContinuousCDF, Normal};

use super::{Concern, Flag};
use crate::graders::gaps::{Gap, Gaps};
use crate::measures::sorted;
use crate::{Class, GraderId};

/// A favour lies this many standard deviations of the class's gaps above its reference, beyond the grader's own habit.
/// Chosen by hand.
const FAVOUR_SDS: f64 = 2.0;
/// A grader's habit is the gap that one in this many of theirs lie below. Chosen by hand, under the median, since some
/// of the higher gaps may be favours too.
const HABIT_RANK_DIVISOR: usize = 3;
/// A suspect both gives and gets a favour for every this many reviews of theirs. Chosen by hand: with more reviews,
/// more favours come by chance.
const REVIEWS_PER_FAVOUR: usize = 10;

/// A review far above its reference, for an author who is a grader too.
struct Favour<'a> {
    gap: &'a Gap<'a>,
    giver: GraderId,
    receiver: GraderId,
}

/// The favours that one grader gave, or got.
#[derive(Clone, Default)]
struct FavourTally<'a> {
    count: usize,
    /// The largest of them; of equals, the last.
    largest: Option<&'a Gap<'a>>,
}

impl<'a> FavourTally<'a> {
    fn add(&mut self, gap: &'a Gap<'a>) {
        self.count += 1;
        if self.largest.is_none_or(|largest| gap.size >= largest.size) {
            self.largest = Some(gap);
        }
    }
}

/// For each grader in the order of their ids: a flag, if they are a suspect and a favour ties them to another.
///
/// A *suspect* both gives and gets favours.
pub(super) fn favour_flags(class: &Class, gaps: &Gaps<'_>) -> Vec<Option<Flag>> {
    let favours = find_favours(class, gaps);
    let grader_count = gaps.by_grader.len();
    let mut given = vec![FavourTally::default(); grader_count];
    let mut received = vec![FavourTally::default(); grader_count];
    for favour in &favours {
        given[favour.giver.index()].add(favour.gap);
        received[favour.receiver.index()].add(favour.gap);
    }

    let is_suspect = |grader: GraderId| {
        let needed = gaps.by_grader[grader.index()].len().div_ceil(REVIEWS_PER_FAVOUR).max(1);
        given[grader.index()].count >= needed && received[grader.index()].count >= needed
    };
    let mut is_flagged = vec![false; grader_count];
    for favour in &favours {
        if is_suspect(favour.giver) && is_suspect(favour.receiver) {
            is_flagged[favour.giver.index()] = true;
            is_flagged[favour.receiver.index()] = true;
        }
    }

    let flag = |grader: usize| {
        let (given, received) = given[grader].largest.zip(received[grader].largest).filter(|_| is_flagged[grader])?;
        // Among this many reviews, the chance of one that lies as far above its reference.
        let reviews = gaps.by_grader[grader].len() as f64;
        let chance_of = |gap: &Gap<'_>| (reviews * Normal::standard().sf(gap.size / gaps.sd)).min(1.0);
        Some(Flag::new(Concern::FavoursOwn, &describe(class, given, received), chance_of(given) * chance_of(received)))
    };
    (0..grader_count).map(flag).collect()
}

/// Every favour in the class. A review of a group's work is one for each author.
fn find_favours<'a>(class: &Class, gaps: &'a Gaps<'a>) -> Vec<Favour<'a>> {
    let mut favours = Vec::new();
    for grader_gaps in &gaps.by_grader {
        let habit = habitual_leniency(grader_gaps);
        let is_favour = |gap: &&Gap<'_>| gap.has_firm_reference && gap.size - habit > FAVOUR_SDS * gaps.sd;
        for gap in grader_gaps.iter().filter(is_favour) {
            let receivers = class.authors(gap.review.submission).filter_map(|author| class.roster().grader(author));
            favours.extend(receivers.map(|receiver| Favour { gap, giver: gap.review.grader, receiver }));
        }
    }
    favours
}

/// How far above the references a grader marks anyone, as a share of the scale. Zero for a strict grader.
fn habitual_leniency(grader_gaps: &[Gap<'_>]) -> f64 {
    let sizes = sorted(grader_gaps.iter().map(|gap| gap.size));
    sizes.get(sizes.len() / HABIT_RANK_DIVISOR).map_or(0.0, |&size| size.max(0.0))
}

/// A favour that a grader gave and one that they got, in words.
fn describe(class: &Class, given: &Gap<'_>, received: &Gap<'_>) -> String {
    format!(
        "gave {} to {}, where others gave {:.1}, and got {} from {}, where others gave {:.1}",
        given.review.grade,
        class.roster().label(given.review.submission),
        given.reference_grade(class),
        received.review.grade,
        class.roster().grader_name(received.review.grader),
        received.reference_grade(class),
    )
}
