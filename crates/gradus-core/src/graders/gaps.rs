//! How far each review lies from its *reference*: the best that is known of the work without that review.
//!
//! The reference is the teacher's grade, moved to the students' level, or else the median of the other reviews.

use crate::baseline::shares;
use crate::measures::{mean, quantile};
use crate::{Class, Review, SubmissionId};

/// A review agrees with its reference within this share of the scale. Chosen by hand.
const AGREEMENT_SHARE: f64 = 0.15;
/// Where marks are coarse, a review also agrees within this share of one mark. Chosen by hand: half a mark off agrees,
/// and a whole one does not.
const AGREEMENT_MARKS: f64 = 0.75;
/// How far past those bounds a gap may lie, as a share of the scale. Chosen by hand, for rounding noise.
const AGREEMENT_TOLERANCE: f64 = 1e-9;
/// The number of other reviews whose median is a firm reference. With one, either of the two may be the odd one.
const MIN_REVIEWS_FOR_FIRM_REFERENCE: usize = 2;
/// The quantile of the gaps' sizes that their standard deviation is estimated from. Chosen by hand, to ignore outliers.
const BULK_QUANTILE: f64 = 0.8;
/// That quantile of the size of a standard normal variable.
const NORMAL_BULK_QUANTILE: f64 = 1.28;
/// The least standard deviation of the gaps, as a share of the scale. Chosen by hand, so that small gaps raise no flag
/// in a class that nearly always agrees.
const MIN_GAP_SD: f64 = 0.05;

/// A review, compared with its reference.
#[derive(Clone, Copy)]
pub(super) struct Gap<'a> {
    pub review: &'a Review,
    /// The review less its reference, as a share of the scale.
    pub size: f64,
    /// Whether the reference is the teacher's grade, or the median of at least two other reviews.
    pub has_firm_reference: bool,
    /// The distance between neighbouring marks, as a share of the scale.
    pub mark_step: f64,
}

impl Gap<'_> {
    /// Whether the review is near enough to its reference to agree with it.
    pub fn is_agreement(&self) -> bool {
        self.size.abs() <= AGREEMENT_SHARE.max(AGREEMENT_MARKS * self.mark_step) + AGREEMENT_TOLERANCE
    }

    /// The reference as a grade on the peers' scale.
    pub fn reference_grade(&self, class: &Class) -> f64 {
        let reference_share = self.review.share - self.size;
        class.roster().scales(self.review.submission).peer.grade_at(reference_share)
    }
}

/// The gaps of all reviews of a class that have a reference.
pub(super) struct Gaps<'a> {
    /// Each grader's gaps, in the order of the submissions.
    pub by_grader: Vec<Vec<Gap<'a>>>,
    /// The standard deviation of the gaps, going by the bulk and not by the outliers.
    pub sd: f64,
    /// How far the peers mark above the teacher, as a share of the scale.
    pub leniency: f64,
}

impl<'a> Gaps<'a> {
    pub fn new(class: &'a Class) -> Self {
        let roster = class.roster();
        let mark_steps = class.peer_steps();
        // Students are compared with the teacher at their own level, since all of them may be kinder.
        let leniency = class_leniency(class).unwrap_or_default();

        let mut by_grader = vec![Vec::new(); roster.graders().len()];
        for submission in roster.submissions() {
            let teacher_reference = class.teacher_share(submission).map(|share| (share + leniency).clamp(0.0, 1.0));
            let mark_step = mark_steps[roster.assignment_of(submission).index()];
            let mut reviews: Vec<&Review> = class.reviews_of(submission).iter().collect();
            reviews.sort_by(|left, right| left.share.total_cmp(&right.share));
            let other_review_count = reviews.len().saturating_sub(1);
            let has_firm_reference =
                teacher_reference.is_some() || other_review_count >= MIN_REVIEWS_FOR_FIRM_REFERENCE;
            for (index, &review) in reviews.iter().enumerate() {
                if let Some(reference) = teacher_reference.or_else(|| leave_one_out_median(&reviews, index)) {
                    let gap = Gap { review, size: review.share - reference, has_firm_reference, mark_step };
                    by_grader[review.grader.index()].push(gap);
                }
            }
        }
        let sd = robust_sd(&by_grader);
        Self { by_grader, sd, leniency }
    }
}

/// How far the peers' mean lies above the teacher's grade on average, as a share of the scale.
fn class_leniency(class: &Class) -> Option<f64> {
    let leniency = |submission: SubmissionId| {
        let peer_mean = mean(shares(class.reviews_of(submission)))?;
        Some(peer_mean - class.teacher_share(submission)?)
    };
    mean(class.anchors().filter_map(leniency))
}

/// The median share of reviews that are sorted by share, without the one at `left_out`. `None` if it is the only one.
fn leave_one_out_median(sorted_reviews: &[&Review], left_out: usize) -> Option<f64> {
    let count = sorted_reviews.len() - 1;
    let share_at = |rank: usize| sorted_reviews[rank + usize::from(rank >= left_out)].share;
    (count > 0).then(|| (share_at((count - 1) / 2) + share_at(count / 2)) / 2.0)
}

/// The standard deviation that the bulk of the gaps would have if they were normal, with the marks' rounding on top.
fn robust_sd(gaps_by_grader: &[Vec<Gap<'_>>]) -> f64 {
    let gaps = || gaps_by_grader.iter().flatten();
    let bulk_size = quantile(gaps().map(|gap| gap.size.abs()), BULK_QUANTILE).unwrap_or_default();
    let bulk_sd = bulk_size / NORMAL_BULK_QUANTILE;
    // The review and its reference are both rounded, and each rounding adds step²/12.
    let rounding_variance = mean(gaps().map(|gap| gap.mark_step * gap.mark_step / 6.0)).unwrap_or_default();
    (bulk_sd * bulk_sd + rounding_variance).sqrt().max(MIN_GAP_SD)
}
