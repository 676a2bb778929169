//! Graders whose own gaps are too large for chance: one mark for everything, or marks far from everyone's.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Concern, Flag};
use crate::Class;
use crate::graders::gaps::Gap;
use crate::measures::mean;

/// The number of equal marks in one assignment from which they can be flagged. Chosen by hand.
const MIN_EQUAL_MARKS: usize = 3;
/// Equal marks count as undeserved only if gaps as large have a lower chance than this: the customary 5%.
const MAX_UNDESERVED_CHANCE: f64 = 0.05;
/// The bounds on the chance that an honest grader's next mark equals the last. Chosen by hand.
const MIN_REPEAT_CHANCE: f64 = 0.2;
const MAX_REPEAT_CHANCE: f64 = 0.4;
/// A gap is large beyond this many standard deviations of the class's gaps. Chosen by hand.
const LARGE_GAP_SDS: f64 = 2.0;
/// The least number of large gaps of a grader who is far from everyone. Chosen by hand, so that one slip is no flag.
const MIN_LARGE_GAPS: usize = 2;
/// At least one in this many gaps of a grader who is far from everyone is large. Chosen by hand.
const GAPS_PER_LARGE_GAP: usize = 3;
/// The factor on the gaps' standard deviation in the test of one grader's. Chosen by hand: a grader's bias is in all
/// their gaps, so together they vary more than independent ones would.
const CORRELATED_GAPS_FACTOR: f64 = 1.25;
/// The mean size of a normal variable, in standard deviations: about √(2/π).
const NORMAL_MEAN_SIZE: f64 = 0.8;

/// The probability that normal gaps with this standard deviation are together as large as these, by a χ² test.
fn chance_of_sizes(sizes: impl ExactSizeIterator<Item = f64>, sd: f64) -> f64 {
    let count = sizes.len() as f64;
    let sum_of_squares: f64 = sizes.map(|size| size * size).sum();
    ChiSquared::new(count).map_or(1.0, |chi_squared| chi_squared.sf(sum_of_squares / (sd * sd)))
}

/// A flag for the assignment in which a grader gave one mark to everything, and the work deserved it least.
pub(super) fn same_mark_flag(class: &Class, grader_gaps: &[Gap<'_>], gap_sd: f64) -> Option<Flag> {
    let roster = class.roster();
    let assignment_of = |gap: &Gap<'_>| roster.assignment_of(gap.review.submission);
    let by_assignment = grader_gaps.chunk_by(|left, right| assignment_of(left) == assignment_of(right));
    let with_chance = |gaps| (gaps, chance_of_equal_marks(gaps, gap_sd));
    let uniform = by_assignment.filter(|gaps| is_one_mark(class, gaps)).map(with_chance);
    let (gaps, chance): (&[Gap<'_>], f64) = uniform.min_by(|(_, a), (_, b)| a.total_cmp(b))?;

    let references = || gaps.iter().map(|gap| gap.reference_grade(class));
    let lowest = references().fold(f64::MAX, f64::min);
    let highest = references().fold(f64::MIN, f64::max);
    let assignment_name = roster.assignment_name(assignment_of(&gaps[0]));
    let in_assignment = if assignment_name.is_empty() { String::new() } else { format!(" in {assignment_name}") };
    let mark = gaps[0].review.grade;
    let marks =
        format!("gave {mark} to all {}{in_assignment}, where others gave {lowest:.1} to {highest:.1}", gaps.len());
    Some(Flag::new(Concern::SameMark, &marks, chance))
}

/// The chance that gaps are as large, and that each mark after the first happens to repeat it.
///
/// At an end of the scale, an honest grader repeats a mark whenever the work is beyond it.
fn chance_of_equal_marks(gaps: &[Gap<'_>], gap_sd: f64) -> f64 {
    let first = &gaps[0];
    let is_at_end = first.review.share <= 0.0 || first.review.share >= 1.0;
    let repeat_chance = if is_at_end {
        MAX_REPEAT_CHANCE
    } else {
        (first.mark_step / gap_sd).clamp(MIN_REPEAT_CHANCE, MAX_REPEAT_CHANCE)
    };
    let chance = chance_of_sizes(gaps.iter().map(|gap| gap.size), gap_sd);
    // Equal marks that the work deserves are no concern, however many they are.
    if chance > MAX_UNDESERVED_CHANCE { 1.0 } else { chance * repeat_chance.powi(gaps.len() as i32 - 1) }
}

/// Whether all of one grader's reviews in one assignment, of which these are the gaps, have the same mark.
fn is_one_mark(class: &Class, gaps: &[Gap<'_>]) -> bool {
    let first = gaps[0].review;
    if gaps.len() < MIN_EQUAL_MARKS || gaps.iter().any(|gap| gap.review.share != first.share) {
        return false;
    }
    // Reviews that have no reference have no gap, and must have that mark too.
    let roster = class.roster();
    let assignment = roster.assignment_of(first.submission);
    let mut reviews =
        class.reviews_by(first.grader).filter(|review| roster.assignment_of(review.submission) == assignment);
    reviews.all(|review| review.share == first.share)
}

/// A flag if several of a grader's gaps from firm references are large.
pub(super) fn far_from_everyone_flag(grader_gaps: &[Gap<'_>], gap_sd: f64) -> Option<Flag> {
    let sizes: Vec<f64> = grader_gaps.iter().filter(|gap| gap.has_firm_reference).map(|gap| gap.size.abs()).collect();
    let large_gaps = sizes.iter().filter(|&&size| size > LARGE_GAP_SDS * gap_sd).count();
    if large_gaps < MIN_LARGE_GAPS.max(sizes.len().div_ceil(GAPS_PER_LARGE_GAP)) {
        return None;
    }
    let mean_percent = 100.0 * mean(sizes.iter().copied())?;
    let usual_percent = 100.0 * NORMAL_MEAN_SIZE * gap_sd;
    let marks = format!(
        "{} reviews lie on average {mean_percent:.0}% of the scale from the others, where {usual_percent:.0}% is usual",
        sizes.len()
    );
    Some(Flag::new(
        Concern::FarFromEveryone,
        &marks,
        chance_of_sizes(sizes.into_iter(), CORRELATED_GAPS_FACTOR * gap_sd),
    ))
}
