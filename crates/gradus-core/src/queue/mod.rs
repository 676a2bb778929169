//! Which submissions the teacher should grade next, and what that would buy.

mod outlook;

use rand::seq::SliceRandom;

use self::outlook::Outlook;
use crate::baseline::{pooled_sd, shares};
use crate::measures::{mean, mean_and_sd};
use crate::{AssignmentId, Class, Estimate, Grades, SubmissionId, stream};

/// Every fifth grade under the default policy is drawn by lot. Odd cases alone would bias the calibration.
const LOT_EVERY: usize = 5;
/// The expected reduction is recomputed after each of this many choices, and then stands.
const GREEDY_CHOICES: usize = 100;

/// A rule for choosing. None of them sees a grade that the teacher has not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The largest variance first, raised a little where peers disagree, with every fifth by lot.
    #[default]
    Auto,
    /// By lot.
    Random,
    /// The highest entropy first (Eq. 21).
    Entropy,
    /// The largest standard deviation first.
    Deviation,
    /// The widest spread of reviews first.
    Disagreement,
    /// The lowest peer mean first.
    Lowest,
    /// The largest expected reduction of the whole class's squared error first.
    Reduction,
}

/// One submission to grade, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// What to grade.
    pub submission: SubmissionId,
    /// In words for the teacher.
    pub reason: String,
}

impl Policy {
    /// Every policy with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Auto, "auto"),
        (Self::Random, "random"),
        (Self::Entropy, "entropy"),
        (Self::Deviation, "deviation"),
        (Self::Disagreement, "disagreement"),
        (Self::Lowest, "lowest"),
        (Self::Reduction, "reduction"),
    ];

    /// Up to `count` submissions without a teacher's grade, most useful first. Ties are broken by lot.
    ///
    /// Work that has no grade at all comes first under every policy.
    pub fn choose(self, class: &Class, grades: &Grades, count: usize, seed: u64) -> Vec<Choice> {
        let mut lot: Vec<SubmissionId> = class.roster().submissions().collect();
        // Drawing before leaving out what is graded keeps the lot the same from one call to the next.
        lot.shuffle(&mut stream(seed, 0));
        lot.retain(|&id| class.teacher_grade(id).is_none());
        let (lot, unseen): (Vec<_>, Vec<_>) = lot.into_iter().partition(|&id| grades.get(id).is_some());
        let unseen =
            unseen.into_iter().map(|submission| Choice { submission, reason: "no peer has reviewed it".to_owned() });
        let mut choices: Vec<Choice> = unseen.take(count).collect();

        let (mut ranked, mut drawn) = (self.rank(class, grades, &lot, count).into_iter(), lot.iter().copied());
        let mut taken = vec![false; class.roster().submissions().len()];
        for turn in (class.anchors().count() + 1..).take(count - choices.len()) {
            let by_lot = self == Self::Random || (self == Self::Auto && turn % LOT_EVERY == 0);
            let is_free = |id: &SubmissionId| !taken[id.index()];
            let Some(submission) = (if by_lot { drawn.find(is_free) } else { ranked.find(is_free) }) else { break };
            taken[submission.index()] = true;
            let reason = match grades.get(submission) {
                Some(estimate) if !by_lot => self.reason(class, submission, estimate),
                _ => "drawn by lot, so that your grades also show ordinary work".to_owned(),
            };
            choices.push(Choice { submission, reason });
        }
        choices
    }

    fn rank(self, class: &Class, grades: &Grades, open: &[SubmissionId], count: usize) -> Vec<SubmissionId> {
        let usual = pooled_sd(class);
        let score = |id: SubmissionId, estimate: &Estimate| {
            let (reviews, deviation) = (class.reviews_of(id), estimate.sd() / estimate.scale().range());
            let (mean, spread) = mean_and_sd(shares(reviews)).unwrap_or_default();
            // One review shows no spread, and is no agreement.
            let spread = if reviews.len() < 2 { usual } else { spread };
            match self {
                // The spread only tips the scale: on real classes, weighing it more picks work that misleads.
                Self::Auto => deviation * deviation * (1.0 + spread / usual).powf(0.25),
                Self::Entropy => estimate.entropy(),
                Self::Deviation => deviation,
                Self::Disagreement => spread,
                Self::Lowest => -mean,
                Self::Random | Self::Reduction => 0.0,
            }
        };
        let mut scored: Vec<(f64, SubmissionId)> =
            open.iter().filter_map(|&id| Some((score(id, grades.get(id)?), id))).collect();
        let mut sorted = 0;
        if self == Self::Reduction {
            let mut outlook = Outlook::new(class, grades);
            for done in 0..count.min(GREEDY_CHOICES).min(scored.len()) {
                let gain = outlook.gains();
                scored[done..].iter_mut().for_each(|(score, id)| *score = gain(*id));
                drop(gain);
                let best =
                    (done..scored.len()).rev().max_by(|&a, &b| scored[a].0.total_cmp(&scored[b].0)).unwrap_or(done);
                scored.swap(done, best);
                outlook.reveal(scored[done].1);
                sorted = done + 1;
            }
        }
        scored[sorted..].sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, id)| id).collect()
    }

    fn reason(self, class: &Class, submission: SubmissionId, estimate: &Estimate) -> String {
        let grades = || class.reviews_of(submission).iter().map(|review| review.grade);
        let (least, most) = (grades().fold(f64::MAX, f64::min), grades().fold(f64::MIN, f64::max));
        let peers = match grades().len() {
            1 => format!("its one review gives {least}"),
            _ if least == most => format!("its reviews all give {least}"),
            _ => format!("its reviews range from {least} to {most}"),
        };
        let (low, high) = estimate.interval();
        match self {
            Self::Disagreement => peers,
            Self::Lowest => format!("its peer mean is low, {:.1}", mean(grades()).unwrap_or_default()),
            Self::Entropy => format!("its grade is uncertain: entropy {:.2}", estimate.entropy()),
            Self::Reduction => format!("it would cut the class's error most; {peers}"),
            _ => format!("{peers}; your grade could be {low:.1} to {high:.1}"),
        }
    }
}

/// The RMSE that the model expects over the whole class, as a share of the scale: now, and after each of these choices.
///
/// The teacher's own grades count as exact. Work with no estimate is left out.
pub fn forecast(class: &Class, grades: &Grades, choices: &[Choice]) -> Vec<f64> {
    Outlook::new(class, grades).path(choices)
}

/// The same over one assignment.
pub fn forecast_within(class: &Class, grades: &Grades, choices: &[Choice], assignment: AssignmentId) -> Vec<f64> {
    Outlook::new(class, grades).within(grades, assignment).path(choices)
}
