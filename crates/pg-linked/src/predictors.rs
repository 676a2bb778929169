//! What the link to the teacher's grade is given about each reviewed submission. All is in shares of the scale.

use std::collections::HashMap;

use gradus_core::measures::{mean, median};
use gradus_core::{Class, SubmissionId};

use crate::consensus::{Consensus, Mark, Submission};
use crate::terms::Terms;

/// The weight, in reviews, that a submission's quality has in its means. Chosen by hand, to be felt only when all the
/// reviews are discounted: the means then fall back on the quality, which is by then the assignment's level.
const FALLBACK_WEIGHT: f64 = 0.01;
/// The weight, in reviews, that the class's noise has in a submission's spread. Chosen by hand: it gives a single
/// review the usual spread, and not none.
const SPREAD_PRIOR_WEIGHT: f64 = 0.3;
/// How far the consensus grade lies from the bias-corrected mean (0) toward the fully shrunk quality (1). Chosen by
/// hand; the line's prior expects the same share of the shrinkage.
const CONSENSUS_SHRINKAGE: f64 = 0.4;
/// The teacher's residual variance grows with the distance from the top mark up to this share of the scale. Chosen by
/// hand.
const MAX_HEADROOM: f64 = 0.5;
/// The share of the scale that is added to that distance, so that some residual is left at the top mark. Chosen by
/// hand.
const HEADROOM_AT_TOP: f64 = 0.15;
/// Added to a variance, in squared shares, before dividing by it. Any tiny value keeps a class of equal grades finite.
const VARIANCE_GUARD: f64 = 1e-6;

/// What the link knows of one reviewed submission.
pub(crate) struct Predictors {
    pub id: SubmissionId,
    pub assignment: usize,
    /// The mean of the reviews by their weights, with no correction for bias.
    pub weighted_mean: f64,
    pub terms: Terms<f64>,
    /// The variance of the teacher's residual here, as a multiple of the class's mean: less near the top mark, and
    /// more where the peers disagree.
    pub residual_factor: f64,
    /// The posterior variance of the submission's quality.
    pub quality_variance: f64,
}

/// One submission's reviews, summed up before they are compared with the rest of the class.
struct ReviewSummary {
    id: SubmissionId,
    assignment: usize,
    weighted_mean: f64,
    /// The weighted mean once the graders' biases are taken off.
    corrected_mean: f64,
    /// The corrected mean, shrunk toward the assignment's level.
    quality: f64,
    quality_variance: f64,
    /// The weighted standard deviation of the reviews.
    spread: f64,
}

impl ReviewSummary {
    fn new(consensus: &Consensus, id: SubmissionId, submission: &Submission, marks: &[Mark]) -> Self {
        let mean_of = |sum: f64| (sum + FALLBACK_WEIGHT * submission.quality) / (submission.weight + FALLBACK_WEIGHT);
        let weighted_sum: f64 = marks.iter().map(|mark| mark.weight * mark.share).sum();
        let weighted_mean = mean_of(weighted_sum);

        let squares: f64 = marks.iter().map(|mark| mark.weight * (mark.share - weighted_mean).powi(2)).sum();
        let prior_squares = SPREAD_PRIOR_WEIGHT * consensus.noise_variance;
        let degrees_of_freedom = (submission.weight - 1.0).max(0.0) + SPREAD_PRIOR_WEIGHT;
        Self {
            id,
            assignment: submission.assignment,
            weighted_mean,
            corrected_mean: mean_of(submission.corrected_sum),
            quality: submission.quality,
            quality_variance: consensus.posterior_variance_of_quality(submission),
            spread: ((squares + prior_squares) / degrees_of_freedom).sqrt(),
        }
    }

    /// The grade that the peers agree on, which the link's slopes apply to.
    fn consensus_grade(&self) -> f64 {
        (1.0 - CONSENSUS_SHRINKAGE) * self.corrected_mean + CONSENSUS_SHRINKAGE * self.quality
    }
}

/// The least-squares line of the reviews' spread on the consensus grade, over the whole course.
struct SpreadTrend {
    mean_grade: f64,
    mean_spread: f64,
    slope: f64,
}

impl SpreadTrend {
    fn fit(summaries: &[ReviewSummary]) -> Self {
        let mean_grade = mean_over(summaries, ReviewSummary::consensus_grade);
        let mean_spread = mean_over(summaries, |summary| summary.spread);
        let variance = mean_over(summaries, |summary| (summary.consensus_grade() - mean_grade).powi(2));
        let covariance =
            mean_over(summaries, |summary| (summary.consensus_grade() - mean_grade) * (summary.spread - mean_spread));
        Self { mean_grade, mean_spread, slope: covariance / (variance + VARIANCE_GUARD) }
    }

    fn usual_spread(&self, consensus_grade: f64) -> f64 {
        self.mean_spread + self.slope * (consensus_grade - self.mean_grade)
    }
}

/// The mean of a value over some items, or 0 if there are none.
fn mean_over<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    mean(items.iter().map(value)).unwrap_or_default()
}

/// The predictors of every reviewed submission, in the order of the ids. Their history is 0 until [`add_history`].
pub(crate) fn of_class(class: &Class, consensus: &Consensus) -> Vec<Predictors> {
    let mut summaries = Vec::with_capacity(consensus.submissions.len());
    for (id, submission) in class.roster().submissions().zip(&consensus.submissions) {
        let marks = consensus.marks_of(submission);
        if !marks.is_empty() {
            summaries.push(ReviewSummary::new(consensus, id, submission, marks));
        }
    }
    let trend = SpreadTrend::fit(&summaries);

    let mut predictors = Vec::with_capacity(summaries.len());
    for assignment in summaries.chunk_by(|first, second| first.assignment == second.assignment) {
        let assignment_mean = mean_over(assignment, ReviewSummary::consensus_grade);
        let scales = class.roster().scales(assignment[0].id);
        for summary in assignment {
            let grade = summary.consensus_grade();
            let terms = Terms {
                offset: 1.0,
                other_scale: f64::from(scales.peer != scales.teacher),
                within: grade - assignment_mean,
                between: assignment_mean - trend.mean_grade,
                bias: summary.corrected_mean - summary.weighted_mean,
                shrinkage: summary.quality - summary.corrected_mean,
                spread: summary.spread - trend.usual_spread(grade),
                history: 0.0,
            };
            let headroom = (1.0 - grade).clamp(0.0, MAX_HEADROOM) + HEADROOM_AT_TOP;
            let disagreement = (1.0 + summary.spread / trend.mean_spread).sqrt();
            predictors.push(Predictors {
                id: summary.id,
                assignment: summary.assignment,
                weighted_mean: summary.weighted_mean,
                terms,
                residual_factor: headroom * disagreement,
                quality_variance: summary.quality_variance,
            });
        }
    }

    let mean_factor = mean_over(&predictors, |submission| submission.residual_factor);
    for submission in &mut predictors {
        submission.residual_factor /= mean_factor;
    }
    predictors
}

/// How far the median of a submission's reviews lies above their weighted mean, on average over the class.
pub(crate) fn median_gap(consensus: &Consensus, predictors: &[Predictors]) -> f64 {
    mean_over(predictors, |submission| {
        let marks = consensus.marks_of(&consensus.submissions[submission.id.index()]);
        let counted_shares = marks.iter().filter(|mark| mark.counts_over_half()).map(|mark| mark.share);
        median(counted_shares).map_or(0.0, |median| median - submission.weighted_mean)
    })
}

/// Sums over all the submissions of one author.
#[derive(Default)]
struct AuthorTotals {
    within: f64,
    submissions: f64,
}

/// Sets each submission's history term from its authors' other submissions.
pub(crate) fn add_history(class: &Class, predictors: &mut [Predictors]) {
    let mut by_author: HashMap<&str, AuthorTotals> = HashMap::new();
    for submission in predictors.iter() {
        for author in class.authors(submission.id) {
            let totals = by_author.entry(author).or_default();
            totals.within += submission.terms.within;
            totals.submissions += 1.0;
        }
    }
    for submission in predictors {
        let histories = class.authors(submission.id).map(|author| {
            let totals = &by_author[author];
            // The count includes this submission, which shrinks a short history toward nothing.
            (totals.within - submission.terms.within) / totals.submissions
        });
        submission.terms.history = mean(histories).unwrap_or_default();
    }
}
