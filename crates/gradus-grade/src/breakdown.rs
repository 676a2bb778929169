//! The parts of a grade, which add up to it.

use gradus_core::measures::mean;
use gradus_core::{Account, Review, SubmissionId};

use crate::outcome::{Grade, Source};
use crate::peers::PeerFit;

/// What a part of a grade is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// The plain mean of the reviews, on the teacher's scale.
    PeerMean,
    /// The essay scorer's suggestion.
    Suggestion,
    /// Some reviews count for less than others.
    Weights,
    /// Reviews that lie far from the others are moved toward them.
    Tempering,
    /// The shift from the peers' standard to the teacher's.
    Standard,
    /// The corrections for the graders' habits.
    Corrections,
    /// A step that is particular to the model, in the model's words.
    Model(&'static str),
    /// The way from there to the given grade: the teacher's, the published one, or the model's after rounding.
    Final(Source),
    /// The move from the marker's standard to the course's.
    Moderation,
    /// Penalties, bonuses or a zero.
    Adjustment,
}

/// One term of a grade.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What it is for.
    pub kind: PartKind,
    /// On the teacher's scale. It may be zero.
    pub points: f64,
}

/// How the model used one review.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewEffect {
    /// How much the review counts, from 0 to 1.
    pub weight: f64,
    /// What is added to it for its grader's habits, in points of the teacher's scale.
    pub correction: f64,
    /// What is added to it for lying far from the others, in points of the teacher's scale.
    pub tempering: f64,
    /// What the correction rests on, in words that name nobody. Empty if the model makes none.
    pub basis: String,
}

/// How a submission's grade came about.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// They add up to the given grade. Empty without one.
    pub parts: Vec<Part>,
    /// One for each review, in the reviews' order. Empty where no model of peer reviews gave a grade.
    pub effects: Vec<ReviewEffect>,
}

impl Breakdown {
    pub(crate) fn of_essay(suggested: Option<f64>, given: Grade) -> Self {
        let mut breakdown = Self::default();
        if let Some(points) = suggested.filter(|_| given.source != Source::Teacher) {
            breakdown.add(PartKind::Suggestion, points);
        }
        breakdown.add_up_to(PartKind::Final(given.source), given.value);
        breakdown
    }

    pub(crate) fn of_reviews(fit: &PeerFit, id: SubmissionId, given: Grade) -> Self {
        let reviews = fit.class().reviews_of(id);
        let scale = fit.class().roster().scales(id).teacher;
        let mut breakdown = Self::default();
        if let Some(mean_share) = mean(reviews.iter().map(|review| review.share)) {
            breakdown.add(PartKind::PeerMean, scale.grade_at(mean_share));
            if let Some((account, estimate)) =
                fit.account(id).zip(fit.grades().get(id)).filter(|_| given.source != Source::Teacher)
            {
                breakdown.add_account(account, reviews, mean_share, scale.range());
                breakdown.add_up_to(PartKind::Model(fit.method().remainder), estimate.grade());
            }
        }
        breakdown.add_up_to(PartKind::Final(given.source), given.value);
        breakdown
    }

    /// An account is in shares of the scale, which spans `range` points.
    fn add_account(&mut self, account: Account, reviews: &[Review], mean_share: f64, range: f64) {
        let mut total_weight = 0.0;
        let mut weighted_shares = 0.0;
        let mut weighted_temperings = 0.0;
        let mut weighted_corrections = 0.0;
        for (review, used) in reviews.iter().zip(account.hearings) {
            total_weight += used.weight;
            weighted_shares += used.weight * review.share;
            weighted_temperings += used.weight * used.tempering;
            weighted_corrections += used.weight * used.correction;
            self.effects.push(ReviewEffect {
                weight: used.weight,
                correction: used.correction * range,
                tempering: used.tempering * range,
                basis: used.basis,
            });
        }
        if total_weight > 0.0 {
            self.add(PartKind::Weights, (weighted_shares / total_weight - mean_share) * range);
            self.add(PartKind::Tempering, weighted_temperings / total_weight * range);
            self.add(PartKind::Corrections, weighted_corrections / total_weight * range);
        }
        for (words, share) in account.steps {
            let kind = if words == Account::STANDARD { PartKind::Standard } else { PartKind::Model(words) };
            self.add(kind, share * range);
        }
    }

    fn add(&mut self, kind: PartKind, points: f64) {
        self.parts.push(Part { kind, points });
    }

    /// Ends the staff's part at the grade that its marker gave, and makes a part of the rest.
    pub(crate) fn set_apart_moderation(&mut self, unmoderated: f64) {
        let total: f64 = self.parts.iter().map(|part| part.points).sum();
        self.parts.retain(|part| part.kind == PartKind::PeerMean);
        self.add_up_to(PartKind::Final(Source::Teacher), unmoderated);
        self.add_up_to(PartKind::Moderation, total);
    }

    pub(crate) fn add_up_to(&mut self, kind: PartKind, total: f64) {
        let so_far: f64 = self.parts.iter().map(|part| part.points).sum();
        self.add(kind, total - so_far);
    }
}
