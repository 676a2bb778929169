//! The rules for choosing what the teacher grades next.

use rand::seq::SliceRandom;

use super::error_model::ErrorModel;
use crate::baseline::{pooled_sd, shares};
use crate::measures::{mean, mean_and_sd};
use crate::{Class, Estimate, Grades, SubmissionId, stream};

/// Under the default policy, one in this many of the teacher's grades is drawn by lot. Chosen by hand: odd cases alone
/// would teach a model a wrong standard.
const LOT_PERIOD: usize = 5;
/// The power of the peers' disagreement in the default policy's priority. It and the next were chosen on the real
/// classes, by `cargo xtask study DIR --only choosing`.
const DISAGREEMENT_EXPONENT: f64 = 0.75;
/// The weight, in the default policy's priority, of what a grade would teach about the other submissions. At 1 the
/// policy would favour the best and the worst work, where teachers and peers differ in ways that teach little.
const TEACHING_WEIGHT: f64 = 0.3;
/// The number of choices after each of which the expected reductions are worked out anew. Chosen by hand, to bound the
/// time: each takes a pass over the class.
const GREEDY_CHOICES: usize = 100;

/// A submission that could be chosen. Higher priorities come first.
struct Candidate {
    submission: SubmissionId,
    /// The part of the priority that no other choice changes.
    own_priority: f64,
    priority: f64,
}

/// A rule for choosing what the teacher grades next. None of them sees a grade that the teacher has not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The largest variance first, raised where peers disagree and where a grade would teach much about the others.
    /// Every fifth is drawn by lot.
    #[default]
    Auto,
    /// Every submission is drawn by lot.
    Random,
    /// The highest entropy first (Eq. 21 of the peer-assessment paper).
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
    /// The submission to grade.
    pub submission: SubmissionId,
    /// Why it was chosen, in words for the teacher.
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
        let mut shuffled: Vec<SubmissionId> = class.roster().submissions().collect();
        // Drawing before leaving out what is graded keeps the lot the same from one call to the next.
        shuffled.shuffle(&mut stream(seed, 0));
        shuffled.retain(|&submission| class.teacher_grade(submission).is_none());
        let (estimated, unreviewed): (Vec<_>, Vec<_>) =
            shuffled.into_iter().partition(|&submission| grades.get(submission).is_some());

        let mut choices = Vec::new();
        for submission in unreviewed.into_iter().take(count) {
            choices.push(Choice { submission, reason: "no peer has reviewed it".to_owned() });
        }

        let mut by_priority = self.rank(class, grades, &estimated, count).into_iter();
        let mut by_lot = estimated.into_iter();
        let mut is_chosen = vec![false; class.roster().submissions().len()];
        // Turns go on from the teacher's grades so far, so that asking for one at a time also draws lots.
        let first_turn = class.anchors().count() + 1;
        for turn in (first_turn..).take(count - choices.len()) {
            let is_lot_turn = self == Self::Random || (self == Self::Auto && turn % LOT_PERIOD == 0);
            let source = if is_lot_turn { &mut by_lot } else { &mut by_priority };
            let Some(submission) = source.find(|submission| !is_chosen[submission.index()]) else { break };
            is_chosen[submission.index()] = true;
            let reason = match grades.get(submission) {
                Some(estimate) if !is_lot_turn => self.reason(class, submission, estimate),
                _ => "drawn by lot, so that your grades also show ordinary work".to_owned(),
            };
            choices.push(Choice { submission, reason });
        }
        choices
    }

    /// Orders submissions by falling priority. Equals keep their order. About `count` of them will be used.
    fn rank(self, class: &Class, grades: &Grades, submissions: &[SubmissionId], count: usize) -> Vec<SubmissionId> {
        let usual_spread = pooled_sd(class);
        let candidate = |&submission: &SubmissionId| {
            let priority = self.priority(class, submission, grades.get(submission)?, usual_spread);
            Some(Candidate { submission, own_priority: priority, priority })
        };
        let mut candidates: Vec<Candidate> = submissions.iter().filter_map(candidate).collect();
        let mut placed = 0;
        if matches!(self, Self::Auto | Self::Reduction) {
            placed = count.min(GREEDY_CHOICES).min(candidates.len());
            self.place_greedily(&mut candidates, placed, ErrorModel::new(class, grades));
        }
        candidates[placed..].sort_by(|left, right| right.priority.total_cmp(&left.priority));
        candidates.into_iter().map(|candidate| candidate.submission).collect()
    }

    /// Fills the first `count` places, each with the most useful candidate given those before it. The rest are left
    /// with their last priority.
    fn place_greedily(self, candidates: &mut [Candidate], count: usize, mut model: ErrorModel) {
        for place in 0..count {
            let remaining = &mut candidates[place..];
            let reductions = model.reductions();
            for candidate in remaining.iter_mut() {
                let reduction = reductions.of(candidate.submission);
                candidate.priority = match self {
                    Self::Auto => candidate.own_priority + TEACHING_WEIGHT * reduction.of_others,
                    _ => reduction.own + reduction.of_others,
                };
            }
            // Reversed, because `max_by` takes the last of equals.
            let indices = (0..remaining.len()).rev();
            let best = indices.max_by(|&left, &right| remaining[left].priority.total_cmp(&remaining[right].priority));
            remaining.swap(0, best.unwrap_or(0));
            model.reveal(remaining[0].submission);
        }
    }

    /// How useful the teacher's grade of one submission is by this policy. `usual_spread` is that of the class's
    /// reviews.
    fn priority(self, class: &Class, submission: SubmissionId, estimate: &Estimate, usual_spread: f64) -> f64 {
        let reviews = class.reviews_of(submission);
        let sd = estimate.sd() / estimate.scale().range();
        let (peer_mean, peer_sd) = mean_and_sd(shares(reviews)).unwrap_or_default();
        // One review shows no spread, and is no agreement.
        let spread = if reviews.len() < 2 { usual_spread } else { peer_sd };
        match self {
            Self::Auto => sd * sd * (1.0 + spread / usual_spread).powf(DISAGREEMENT_EXPONENT),
            Self::Entropy => estimate.entropy(),
            Self::Deviation => sd,
            Self::Disagreement => spread,
            Self::Lowest => -peer_mean,
            // The first is ordered by the lot, and the second by `place_greedily`.
            Self::Random | Self::Reduction => 0.0,
        }
    }

    /// Why this policy chose a submission, in words for the teacher.
    fn reason(self, class: &Class, submission: SubmissionId, estimate: &Estimate) -> String {
        let peer_grades = || class.reviews_of(submission).iter().map(|review| review.grade);
        let lowest = peer_grades().fold(f64::MAX, f64::min);
        let highest = peer_grades().fold(f64::MIN, f64::max);
        let reviews_in_words = if peer_grades().len() == 1 {
            format!("its one review gives {lowest}")
        } else if lowest == highest {
            format!("its reviews all give {lowest}")
        } else {
            format!("its reviews range from {lowest} to {highest}")
        };
        match self {
            Self::Disagreement => reviews_in_words,
            Self::Lowest => format!("its peer mean is low, {:.1}", mean(peer_grades()).unwrap_or_default()),
            Self::Entropy => format!("its grade is uncertain: entropy {:.2}", estimate.entropy()),
            Self::Reduction => format!("it would cut the class's error most; {reviews_in_words}"),
            Self::Auto | Self::Random | Self::Deviation => {
                let (low, high) = estimate.interval();
                format!("{reviews_in_words}; your grade could be {low:.1} to {high:.1}")
            }
        }
    }
}
