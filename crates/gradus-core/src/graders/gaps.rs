//! How far each review lies from the best that is known without it.

use crate::baseline::shares;
use crate::measures::{mean, quantile};
use crate::{Class, Review};

/// A review is near within this share of the scale, or three quarters of a mark if marks are coarser.
const NEAR: f64 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Gap<'a> {
    pub review: &'a Review,
    /// The review less its reference, as a share of the scale.
    pub size: f64,
    /// The reference is the teacher's grade, or the median of at least two others.
    pub firm: bool,
    /// The width of one mark.
    pub step: f64,
}

impl Gap<'_> {
    pub fn is_near(&self) -> bool {
        self.size.abs() <= NEAR.max(0.75 * self.step) + 1e-9
    }

    pub fn reference(&self) -> f64 {
        self.review.share - self.size
    }
}

pub(super) struct Gaps<'a> {
    /// Each grader's, in the order of the submissions.
    pub by_grader: Vec<Vec<Gap<'a>>>,
    /// Their standard deviation, going by the bulk and not by the outliers.
    pub sd: f64,
}

impl<'a> Gaps<'a> {
    pub fn new(class: &'a Class) -> Self {
        let (roster, steps) = (class.roster(), class.peer_steps());
        // Students are compared with the teacher at their own level, since all of them may be kinder.
        let offset =
            mean(class.anchors().filter_map(|id| Some(mean(shares(class.reviews_of(id)))? - class.teacher_share(id)?)));
        let mut by_grader = vec![Vec::new(); roster.graders().len()];
        for id in roster.submissions() {
            let teacher = class.teacher_share(id).zip(offset).map(|(share, offset)| (share + offset).clamp(0.0, 1.0));
            let mut sorted: Vec<&Review> = class.reviews_of(id).iter().collect();
            sorted.sort_by(|a, b| a.share.total_cmp(&b.share));
            let others = sorted.len().saturating_sub(1);
            for (place, &review) in sorted.iter().enumerate() {
                let other = |rank: usize| sorted[rank + usize::from(rank >= place)].share;
                let median = (others > 0).then(|| (other((others - 1) / 2) + other(others / 2)) / 2.0);
                let (firm, step) = (teacher.is_some() || others >= 2, steps[roster.assignment_of(id).index()]);
                let gap =
                    teacher.or(median).map(|reference| Gap { review, size: review.share - reference, firm, step });
                by_grader[review.grader.index()].extend(gap);
            }
        }
        // 80% of a normal lies within 1.28 deviations. Coarse marks have their rounding on top.
        let bulk = quantile(by_grader.iter().flatten().map(|gap| gap.size.abs()), 0.8).unwrap_or_default() / 1.28;
        let rounding = mean(by_grader.iter().flatten().map(|gap| gap.step * gap.step / 6.0)).unwrap_or_default();
        Self { by_grader, sd: (bulk * bulk + rounding).sqrt().max(0.05) }
    }
}
