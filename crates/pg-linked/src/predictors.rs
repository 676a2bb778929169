//! What the link to the teacher's grade is given about each reviewed submission. All is in shares of the scale.

use std::collections::HashMap;

use gradus_core::measures::{mean, median};
use gradus_core::{Class, SubmissionId};

use crate::consensus::{Consensus, Submission};
use crate::constants::Constants;
use crate::groups::Groups;
use crate::terms::Terms;

/// The weight, in reviews, that the assignment's noise has in a submission's spread. It gives a single review the usual
/// spread, and not none.
const SPREAD_PRIOR_WEIGHT: f64 = 0.3;
/// The teacher's residual grows with the distance from the end of the scale where marks crowd, up to the middle.
const MAX_ROOM: f64 = 0.5;
/// The odds that marks crowd at the top, and not at the bottom, rise by e for each such share of the scale that the
/// class's mean lies above the middle.
const CROWDING_WIDTH: f64 = 0.05;

/// What the link knows of one reviewed submission.
pub(crate) struct Predictors {
    pub id: SubmissionId,
    /// The work that it shares an offset with: its assignment, or its section of that.
    pub group: usize,
    /// The mean of the reviews once their influence is bounded, with no correction for bias.
    pub tempered_mean: f64,
    pub terms: Terms<f64>,
    /// The variance of the teacher's residual here, as a multiple of the class's mean: less toward the end of the scale
    /// where marks crowd, and more where the peers disagree.
    pub crowding_factor: f64,
    /// The variance that the residual has for the reviews being few.
    pub review_variance: f64,
}

/// All that the link is given.
pub(crate) struct ClassPredictors {
    /// Of each reviewed submission, in the order of the ids.
    pub submissions: Vec<Predictors>,
    pub group_count: usize,
    /// How far the median of a submission's reviews lies above their mean, on average.
    pub median_gap: f64,
}

/// One submission's reviews, summed up before they are compared with the rest of the class.
struct ReviewSummary {
    id: SubmissionId,
    assignment: usize,
    tempered_mean: f64,
    /// What taking off the graders' biases adds to the tempered mean.
    bias: f64,
    /// What the pull toward the assignment's level then adds.
    shrinkage: f64,
    /// The grade that the peers agree on, which the line's slopes apply to.
    consensus_grade: f64,
    quality_variance: f64,
    /// The standard deviation of the tempered reviews.
    spread: f64,
    median_gap: f64,
}

impl ReviewSummary {
    /// Nothing for a submission with no review.
    fn new(consensus: &Consensus, id: SubmissionId, submission: &Submission, constants: &Constants) -> Option<Self> {
        let marks = consensus.marks_of(submission);
        let unread_biases = || submission.marks.clone().map(|index| consensus.unread_bias(index));
        let tempered =
            || marks.iter().zip(unread_biases()).map(|(mark, unread)| mark.share + consensus.tempering(mark) - unread);
        let tempered_mean = mean(tempered())?;
        let bias = mean(unread_biases())? - mean(marks.iter().map(|mark| consensus.biases[mark.grader()]))?;
        let shrinkage = submission.quality - (tempered_mean + bias);

        let squares: f64 = tempered().map(|share| (share - tempered_mean).powi(2)).sum();
        let prior_squares = SPREAD_PRIOR_WEIGHT * consensus.assignments[submission.assignment].noise_variance;
        let degrees_of_freedom = marks.len() as f64 - 1.0 + SPREAD_PRIOR_WEIGHT;
        Some(Self {
            id,
            assignment: submission.assignment,
            tempered_mean,
            bias,
            shrinkage,
            consensus_grade: tempered_mean
                + constants.line_bias_share * bias
                + constants.line_shrinkage_share * shrinkage,
            quality_variance: consensus.posterior_variance_of_quality(submission),
            spread: ((squares + prior_squares) / degrees_of_freedom).sqrt(),
            median_gap: median(tempered())? - tempered_mean,
        })
    }
}

/// The mean of a value over some items, or 0 if there are none.
fn mean_over<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    mean(items.iter().map(value)).unwrap_or_default()
}

impl ClassPredictors {
    /// The history of each submission is 0 until [`add_history`](Self::add_history).
    pub fn new(class: &Class, consensus: &Consensus, constants: &Constants) -> Self {
        let submissions = class.roster().submissions().zip(&consensus.submissions);
        let summaries: Vec<ReviewSummary> = submissions
            .filter_map(|(id, submission)| ReviewSummary::new(consensus, id, submission, constants))
            .collect();
        let mean_grade = mean_over(&summaries, |summary| summary.consensus_grade);
        let mean_spread = mean_over(&summaries, |summary| summary.spread);
        let top_crowding = 1.0 / (1.0 + ((0.5 - mean_grade) / CROWDING_WIDTH).exp());

        let groups = Groups::of(class);
        let mut submissions = Vec::with_capacity(summaries.len());
        for assignment in summaries.chunk_by(|first, second| first.assignment == second.assignment) {
            let assignment_mean = mean_over(assignment, |summary| summary.consensus_grade);
            let scales = class.roster().scales(assignment[0].id);
            for summary in assignment {
                let terms = Terms {
                    offset: 1.0,
                    other_scale: f64::from(scales.peer != scales.teacher),
                    within: summary.consensus_grade - assignment_mean,
                    between: assignment_mean - mean_grade,
                    bias: summary.bias,
                    shrinkage: summary.shrinkage,
                    history: 0.0,
                };
                let disagreement = (1.0 + summary.spread / mean_spread).powf(constants.disagreement_power);
                let room_under_top = (1.0 - summary.consensus_grade).clamp(0.0, MAX_ROOM);
                let room_over_bottom = summary.consensus_grade.clamp(0.0, MAX_ROOM);
                let room = top_crowding * room_under_top + (1.0 - top_crowding) * room_over_bottom;
                submissions.push(Predictors {
                    id: summary.id,
                    group: groups.of_each[summary.id.index()],
                    tempered_mean: summary.tempered_mean,
                    terms,
                    crowding_factor: (room + constants.room_at_end) * disagreement,
                    review_variance: constants.quality_variance_share * summary.quality_variance,
                });
            }
        }

        let mean_factor = mean_over(&submissions, |submission| submission.crowding_factor);
        for submission in &mut submissions {
            submission.crowding_factor /= mean_factor;
        }
        Self { submissions, group_count: groups.count, median_gap: mean_over(&summaries, |summary| summary.median_gap) }
    }

    /// Those of one submission. Nothing if it has no review.
    pub fn get(&self, id: SubmissionId) -> Option<&Predictors> {
        let index = self.submissions.binary_search_by_key(&id, |submission| submission.id).ok()?;
        Some(&self.submissions[index])
    }

    /// Sets each submission's history term from its authors' other submissions.
    pub fn add_history(&mut self, class: &Class) {
        let mut by_author: HashMap<&str, AuthorTotals> = HashMap::new();
        for submission in &self.submissions {
            for author in class.authors(submission.id) {
                let totals = by_author.entry(author).or_default();
                totals.within += submission.terms.within;
                totals.submissions += 1.0;
            }
        }
        for submission in &mut self.submissions {
            let histories = class.authors(submission.id).map(|author| {
                let totals = &by_author[author];
                // The count includes this submission, which shrinks a short history toward nothing.
                (totals.within - submission.terms.within) / totals.submissions
            });
            submission.terms.history = mean(histories).unwrap_or_default();
        }
    }
}

/// Sums over all the submissions of one author.
#[derive(Default)]
struct AuthorTotals {
    within: f64,
    submissions: f64,
}
