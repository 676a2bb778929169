//! Graders whose own gaps are too large for chance: one mark for everything, or marks far from everyone's.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::Class;
use crate::graders::gaps::Gap;
use crate::measures::mean;

/// The number of equal marks in one assignment from which they can be flagged. Chosen by hand.
const MIN_EQUAL_MARKS: usize = 3;
/// The p-value under which the gaps of equal marks are flagged. Chosen by hand, high: being equal is evidence already.
const SAME_MARK_P_VALUE: f64 = 0.05;
/// The p-value under which any other gaps are flagged. Chosen by hand.
const FAR_P_VALUE: f64 = 0.001;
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

/// Whether gaps of these sizes are too large together to be normal with this standard deviation, by a χ² test.
fn are_too_large(sizes: impl ExactSizeIterator<Item = f64>, sd: f64, p_value: f64) -> bool {
    let count = sizes.len() as f64;
    let sum_of_squares: f64 = sizes.map(|size| size * size).sum();
    // Most graders are at or under the expected sum, and need no tail probability.
    let is_above_expected = sum_of_squares > count * sd * sd;
    is_above_expected
        && ChiSquared::new(count).is_ok_and(|chi_squared| chi_squared.sf(sum_of_squares / (sd * sd)) < p_value)
}

/// The evidence, if a grader gave one mark to everything in an assignment, and the work did not deserve it.
pub(super) fn same_mark_evidence(class: &Class, grader_gaps: &[Gap<'_>], gap_sd: f64) -> Option<String> {
    let roster = class.roster();
    let assignment_of = |gap: &Gap<'_>| roster.assignment_of(gap.review.submission);
    let mut by_assignment = grader_gaps.chunk_by(|left, right| assignment_of(left) == assignment_of(right));
    let gaps = by_assignment.find(|gaps| is_one_undeserved_mark(class, gaps, gap_sd))?;

    let references = || gaps.iter().map(|gap| gap.reference_grade(class));
    let lowest = references().fold(f64::MAX, f64::min);
    let highest = references().fold(f64::MIN, f64::max);
    let assignment_name = roster.assignment_name(assignment_of(&gaps[0]));
    let in_assignment = if assignment_name.is_empty() { String::new() } else { format!(" in {assignment_name}") };
    let mark = gaps[0].review.grade;
    Some(format!("gave {mark} to all {}{in_assignment}, where others gave {lowest:.1} to {highest:.1}", gaps.len()))
}

/// Whether one grader's gaps in one assignment are all from the same mark, and too large for chance.
fn is_one_undeserved_mark(class: &Class, gaps: &[Gap<'_>], gap_sd: f64) -> bool {
    let first = gaps[0].review;
    if gaps.len() < MIN_EQUAL_MARKS || gaps.iter().any(|gap| gap.review.share != first.share) {
        return false;
    }
    // Reviews that have no reference have no gap, and must have that mark too.
    let roster = class.roster();
    let assignment = roster.assignment_of(first.submission);
    let mut reviews =
        class.reviews_by(first.grader).filter(|review| roster.assignment_of(review.submission) == assignment);
    are_too_large(gaps.iter().map(|gap| gap.size), gap_sd, SAME_MARK_P_VALUE)
        && reviews.all(|review| review.share == first.share)
}

/// The evidence, if a grader's gaps from firm references are too large together, and several are large alone.
pub(super) fn far_from_everyone_evidence(grader_gaps: &[Gap<'_>], gap_sd: f64) -> Option<String> {
    let sizes: Vec<f64> = grader_gaps.iter().filter(|gap| gap.has_firm_reference).map(|gap| gap.size.abs()).collect();
    let large_gaps = sizes.iter().filter(|&&size| size > LARGE_GAP_SDS * gap_sd).count();
    let large_gaps_needed = MIN_LARGE_GAPS.max(sizes.len().div_ceil(GAPS_PER_LARGE_GAP));
    let is_far = large_gaps >= large_gaps_needed
        && are_too_large(sizes.iter().copied(), CORRELATED_GAPS_FACTOR * gap_sd, FAR_P_VALUE);
    if !is_far {
        return None;
    }
    let mean_percent = 100.0 * mean(sizes.iter().copied())?;
    let usual_percent = 100.0 * NORMAL_MEAN_SIZE * gap_sd;
    Some(format!(
        "{} reviews lie on average {mean_percent:.0}% of the scale from the others; {usual_percent:.0}% is usual",
        sizes.len()
    ))
}
