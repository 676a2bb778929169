//! How well a grader reviewed in each assignment, for a mark that they can be told.

use std::collections::HashMap;

use super::gaps::{Gap, Gaps};
use crate::measures::mean;
use crate::{AssignmentId, Class, GraderId, Review};

// All of these are chosen by hand, so that an honest grader earns about 95%.

/// A review earns full credit within this many of the class's standard deviations from its reference.
const FULL_CREDIT_SDS: f64 = 1.25;
/// Where marks are coarse, it also earns that within this share of one mark.
const FULL_CREDIT_MARKS: f64 = 0.75;
/// The credit falls to nothing over this many more deviations.
const FALLING_SDS: f64 = 2.25;
/// What is left of the credit of one who gives everything the same mark.
const SAME_MARK_CREDIT: f64 = 0.5;
/// Equal marks cost in full where an honest grader's are equal by chance less often than the first, and nothing from
/// the second on.
const SAME_MARK_CHANCES: (f64, f64) = (0.05, 0.25);
/// Fewer equal marks show nothing.
const MIN_SAME_MARKS: usize = 3;
/// Equal marks are right where every reference is within this share of the scale of them.
const SAME_WORK_SHARE: f64 = 0.03;

/// The quality of one grader's reviews in one assignment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// The assignment.
    pub assignment: AssignmentId,
    /// How many reviews they gave in it.
    pub reviews: usize,
    /// How near those are to the teacher's grades or the other reviews, from 0 to 1.
    pub closeness: f64,
    /// 1, or down to a half if they gave different work the same mark.
    pub variety: f64,
}

impl Quality {
    /// From 0 to 1.
    pub fn value(&self) -> f64 {
        self.closeness * self.variety
    }
}

/// Judges each grader's reviews by their class's.
pub(super) struct Judge<'a> {
    class: &'a Class,
    gaps: &'a Gaps<'a>,
    /// For each assignment, the share of its reviews that each different mark has, in ascending order.
    mark_shares: Vec<Vec<f64>>,
}

impl<'a> Judge<'a> {
    pub fn new(class: &'a Class, gaps: &'a Gaps<'a>) -> Self {
        let mut counts = vec![HashMap::<u64, f64>::new(); class.roster().assignments().len()];
        for review in class.reviews() {
            let assignment = class.roster().assignment_of(review.submission);
            *counts[assignment.index()].entry(review.share.to_bits()).or_default() += 1.0;
        }
        let shares = |counts: HashMap<u64, f64>| {
            let total: f64 = counts.values().sum();
            crate::measures::sorted(counts.into_values().map(|count| count / total))
        };
        Self { class, gaps, mark_shares: counts.into_iter().map(shares).collect() }
    }

    /// One for each assignment in which the grader gave a review.
    pub fn qualities(&self, grader: GraderId) -> Vec<Quality> {
        let assignment_of = |review: &Review| self.class.roster().assignment_of(review.submission);
        let mut reviews: Vec<&Review> = self.class.reviews_by(grader).collect();
        reviews.sort_by_key(|review| review.submission);
        let all_gaps = &self.gaps.by_grader[grader.index()];
        let quality = |own: &[&Review]| {
            let assignment = assignment_of(own[0]);
            let start = all_gaps.partition_point(|gap| assignment_of(gap.review) < assignment);
            let end = all_gaps.partition_point(|gap| assignment_of(gap.review) <= assignment);
            let gaps = &all_gaps[start..end];
            let is_same_work = gaps.iter().all(|gap| gap.size.abs() <= SAME_WORK_SHARE);
            let same_marks = [&reviews[..], own].into_iter().find(|marks| are_equal(marks)).map_or(0, <[_]>::len);
            Quality {
                assignment,
                reviews: own.len(),
                closeness: mean(gaps.iter().map(|gap| self.credit(gap))).unwrap_or(1.0),
                variety: if is_same_work { 1.0 } else { self.variety(assignment, same_marks) },
            }
        };
        reviews.chunk_by(|a, b| assignment_of(a) == assignment_of(b)).map(quality).collect()
    }

    /// A review anywhere between the students' level and the teacher's is as right as can be told.
    fn credit(&self, gap: &Gap<'_>) -> f64 {
        let from_teachers_level = gap.size + self.gaps.leniency;
        let is_between = gap.size * from_teachers_level < 0.0;
        let distance = if is_between { 0.0 } else { gap.size.abs().min(from_teachers_level.abs()) };
        let tolerance = (FULL_CREDIT_SDS * self.gaps.sd).max(FULL_CREDIT_MARKS * gap.mark_step);
        (1.0 - (distance - tolerance) / (FALLING_SDS * self.gaps.sd)).clamp(0.0, 1.0)
    }

    /// The chance of n equal marks is Σ pⁿ, over the shares p of the different marks.
    fn variety(&self, assignment: AssignmentId, same_marks: usize) -> f64 {
        if same_marks < MIN_SAME_MARKS {
            return 1.0;
        }
        let shares = self.mark_shares[assignment.index()].iter();
        let chance: f64 = shares.map(|share| share.powf(same_marks as f64)).sum();
        let (rare, common) = SAME_MARK_CHANCES;
        let excuse = ((chance - rare) / (common - rare)).clamp(0.0, 1.0);
        SAME_MARK_CREDIT + (1.0 - SAME_MARK_CREDIT) * excuse
    }
}

fn are_equal(reviews: &[&Review]) -> bool {
    reviews.windows(2).all(|pair| pair[0].share == pair[1].share)
}
