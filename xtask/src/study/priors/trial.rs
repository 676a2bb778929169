//! How well a model predicts the hidden grades of one class, as one number to make small.

use anyhow::{Context, Result};
use gradus_core::measures::mean;
use gradus_core::{Estimate, Model, Run, SubmissionId};

use crate::study::context::Study;
use crate::study::holdout::{RealClass, percent_change};

/// The percentages of the teacher's grades that the splits show, in turn.
const PERCENT_KNOWN: [usize; 4] = [10, 5, 10, 20];
const SPLITS: usize = 40;
/// The share of grades that lie outside an honest interval.
const MISS_RATE: f64 = 0.1;
/// The mean interval score of honest 90% intervals, as a multiple of a normal error's deviation.
const NORMAL_INTERVAL_SCORE: f64 = 4.13;
/// The weight of the intervals in the loss, where that of the grades is 1.
const INTERVAL_WEIGHT: f64 = 0.5;
/// The coverage in percent that each third of a class should reach. Each point short of it costs the next constant.
const WANTED_COVERAGE: f64 = 88.0;
const COST_PER_POINT_SHORT: f64 = 0.3;
/// The change in RMSE, in percent, that every class should at least get. Each point short of it counts three times.
const WANTED_CHANGE: f64 = -3.0;
const COST_PER_POINT_OF_CHANGE: f64 = 2.0;

/// A class with its splits.
pub(super) struct Trial<'a> {
    pub real: &'a RealClass,
    /// For each split, the grades that it hides.
    hidden: Vec<Vec<SubmissionId>>,
    /// For each submission, whether its peer mean is in the lowest, middle or highest third.
    thirds: Vec<usize>,
    peer_mean_rmse: f64,
}

/// All in percent.
#[derive(Clone, Copy)]
pub(super) struct Score {
    /// The change in RMSE from that of the peers' mean.
    pub against_mean: f64,
    pub coverage: f64,
    /// The coverage in the third of the class where it is lowest.
    pub worst_third: f64,
    /// What the search makes small: the change in RMSE, plus costs for a small gain and for poor intervals.
    pub loss: f64,
}

/// The width of the interval, plus a charge for how far it misses (Gneiting and Raftery, 2007, Eq. 43).
fn interval_score(estimate: &Estimate, truth: f64) -> f64 {
    let (low, high) = estimate.interval();
    let miss = (low - truth).max(truth - high).max(0.0);
    (high - low + 2.0 / MISS_RATE * miss) / estimate.scale().range()
}

impl<'a> Trial<'a> {
    pub fn new(study: &Study, real: &'a RealClass) -> Result<Self> {
        let class = &real.class;
        let mut hidden = Vec::new();
        for split in 0..study.runs(SPLITS) {
            let shown = real.split(PERCENT_KNOWN[split % PERCENT_KNOWN.len()], study.seed, split as u64)?;
            hidden.push(class.anchors().filter(|&id| shown.teacher_grade(id).is_none()).collect::<Vec<_>>());
        }
        let peer_mean = |id| mean(class.reviews_of(id).iter().map(|review| review.share)).unwrap_or_default();
        let squared_error = |&id: &SubmissionId| Some((peer_mean(id) - class.teacher_share(id)?).powi(2));
        let peer_mean_rmse =
            mean(hidden.iter().flatten().filter_map(squared_error)).context("no grade is hidden")?.sqrt();
        Ok(Self { real, hidden, thirds: real.thirds(), peer_mean_rmse })
    }

    pub fn score(&self, model: &impl Model) -> Result<Score> {
        let class = &self.real.class;
        let folds =
            model.predict_folds(class, &self.hidden, &Run::default()).context("the model has no short cut")??;
        let mut squared_errors = Vec::new();
        let mut interval_scores = Vec::new();
        let mut hits: [Vec<f64>; 3] = Default::default();
        for (id, estimate) in self.hidden.iter().flatten().zip(folds.iter().flatten()) {
            let (estimate, truth) = estimate.as_ref().zip(class.teacher_grade(*id)).context("a grade is missing")?;
            squared_errors.push(((estimate.grade() - truth) / estimate.scale().range()).powi(2));
            interval_scores.push(interval_score(estimate, truth));
            hits[self.thirds[id.index()]].push(100.0 * f64::from(estimate.holds(truth)));
        }

        let against_mean = percent_change(self.peer_mean_rmse, mean(squared_errors).unwrap_or_default().sqrt());
        let interval_error = mean(interval_scores).unwrap_or_default() / NORMAL_INTERVAL_SCORE;
        let worst_third = hits.iter().filter_map(|hits| mean(hits.iter().copied())).fold(100.0, f64::min);
        let loss = against_mean
            + COST_PER_POINT_OF_CHANGE * (against_mean - WANTED_CHANGE).max(0.0)
            + INTERVAL_WEIGHT * percent_change(self.peer_mean_rmse, interval_error)
            + COST_PER_POINT_SHORT * (WANTED_COVERAGE - worst_third).max(0.0);
        Ok(Score { against_mean, coverage: mean(hits.concat()).unwrap_or_default(), worst_third, loss })
    }
}
