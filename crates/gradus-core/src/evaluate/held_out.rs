//! A model's held-out predictions, and the measures of their errors.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::folds::{Case, cross_validate, deal};
use super::scatter::TeacherScatter;
use crate::measures::{mae, mean, mean_and_sd, rmse};
use crate::{Class, Estimate, FitError, Grades, Model, Run, SubmissionId};

/// A mean squared error up to this, in squared shares of the scale, is taken for none. Chosen by hand, for rounding
/// noise.
const NEGLIGIBLE_SQUARED_ERROR: f64 = 1e-20;

/// A model's predictions of the teacher's grades, each from a fit that did not have it.
#[derive(Clone, Debug, Default)]
pub struct HeldOut {
    /// Sorted by submission.
    cases: Vec<Case>,
}

/// The errors of held-out predictions, as shares of the teacher's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The share of the 90% intervals that hold the teacher's grade.
    pub coverage: f64,
    /// The number of grades that were predicted.
    pub count: usize,
}

/// How much larger one model's RMSE is than another's on the same grades: −0.2 is a fifth smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The ratio of the two RMSEs, less 1.
    pub estimate: f64,
    /// The ends of a 90% interval, from the paired differences of the squared errors.
    pub interval: (f64, f64),
}

/// Two models' squared errors on one grade.
struct SquaredErrors {
    model: f64,
    baseline: f64,
}

pub(super) fn score_of<'a>(cases: impl ExactSizeIterator<Item = &'a Case> + Clone) -> Option<Score> {
    let errors = || cases.clone().map(Case::error);
    let hits = cases.clone().map(|case| f64::from(case.estimate.holds(case.teacher_grade)));
    Some(Score { rmse: rmse(errors())?, mae: mae(errors())?, coverage: mean(hits)?, count: cases.len() })
}

impl HeldOut {
    /// Ten-fold cross-validation with rough fits, stopping at the fold that brings the number of predictions to
    /// `enough`.
    ///
    /// The folds depend on the class and the seed alone, so models can be compared grade by grade.
    pub fn of(model: &impl Model, class: &Class, run: &Run<'_>, enough: usize) -> Result<Self, FitError> {
        Ok(Self { cases: cross_validate(model, class, run, deal(class, run.seed(), enough))? })
    }

    /// Cross-validation with rough fits, on the caller's own folds.
    ///
    /// `fold_of` is asked about each of the class's [anchors](Class::anchors). Folds are numbered from 0, and a grade
    /// that is in none is shown to every fit. A gap in the numbers is closed.
    pub fn of_folds(
        model: &impl Model,
        class: &Class,
        run: &Run<'_>,
        fold_of: impl Fn(SubmissionId) -> Option<usize>,
    ) -> Result<Self, FitError> {
        let mut folds: BTreeMap<usize, Vec<SubmissionId>> = BTreeMap::new();
        for submission in class.anchors() {
            if let Some(fold) = fold_of(submission) {
                folds.entry(fold).or_default().push(submission);
            }
        }
        Ok(Self { cases: cross_validate(model, class, run, folds.into_values().collect())? })
    }

    /// The number of the fold that a submission was held out in, from 0.
    pub fn fold(&self, submission: SubmissionId) -> Option<usize> {
        self.case_of(submission).map(|case| case.fold)
    }

    /// Each teacher's grade and its prediction, as shares of the scale.
    pub fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        self.cases.iter().map(|case| {
            let scale = case.estimate.scale();
            (scale.share_of(case.teacher_grade), scale.share_of(case.estimate.grade()))
        })
    }

    /// Each submission, with the teacher's grade and its prediction on the teacher's scale.
    pub fn cases(&self) -> impl Iterator<Item = (SubmissionId, f64, f64)> {
        self.cases.iter().map(|case| (case.submission, case.teacher_grade, case.estimate.grade()))
    }

    /// The errors of the predictions and the coverage of their intervals. `None` without a held-out grade.
    pub fn score(&self) -> Option<Score> {
        score_of(self.cases.iter())
    }

    /// The estimate of a submission by the fit that did not have the teacher's grade of it.
    pub fn estimate(&self, submission: SubmissionId) -> Option<&Estimate> {
        self.case_of(submission).map(|case| &case.estimate)
    }

    /// The cases from one submission to another, both included.
    pub(super) fn cases_among(&self, first: SubmissionId, last: SubmissionId) -> &[Case] {
        let start = self.cases.partition_point(|case| case.submission < first);
        let end = self.cases.partition_point(|case| case.submission <= last);
        &self.cases[start..end]
    }

    /// How much larger this model's RMSE is than another's, on the grades that both predicted.
    ///
    /// `None` with under two grades in common, or if the other model makes no error.
    pub fn change_from(&self, other: &Self) -> Option<Change> {
        let paired = |case: &Case| {
            let baseline = other.case_of(case.submission)?;
            Some(SquaredErrors { model: case.error().powi(2), baseline: baseline.error().powi(2) })
        };
        let pairs: Vec<SquaredErrors> = self.cases.iter().filter_map(paired).collect();
        let count = pairs.len() as f64;
        let model_mse = mean(pairs.iter().map(|pair| pair.model))?;
        let baseline_mse =
            mean(pairs.iter().map(|pair| pair.baseline)).filter(|&mse| mse > NEGLIGIBLE_SQUARED_ERROR)?;
        let mse_ratio = model_mse / baseline_mse;

        // The standard error of a ratio of means, by the delta method; the interval is on its logarithm.
        let (_mean, residual_sd) = mean_and_sd(pairs.iter().map(|pair| pair.model - mse_ratio * pair.baseline))?;
        let t_95 = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.95);
        let mse_margin = t_95 * residual_sd / count.sqrt();
        let ln_margin = mse_margin / (baseline_mse * mse_ratio).max(NEGLIGIBLE_SQUARED_ERROR);

        let rmse_change = |ln_shift: f64| (mse_ratio * ln_shift.exp()).sqrt() - 1.0;
        Some(Change { estimate: rmse_change(0.0), interval: (rmse_change(-ln_margin), rmse_change(ln_margin)) })
    }

    fn case_of(&self, submission: SubmissionId) -> Option<&Case> {
        let index = self.cases.binary_search_by_key(&submission, |case| case.submission).ok()?;
        Some(&self.cases[index])
    }

    /// Widens every interval of a model's grades by the scatter of the teacher about that model. No grade changes.
    ///
    /// A model's own posterior leaves that scatter out, and on real classes it is the larger part.
    pub fn widen(&self, mut grades: Grades) -> Grades {
        let scatter = TeacherScatter::learn(&self.cases);
        for estimate in grades.estimates_mut() {
            if !estimate.is_teachers() {
                *estimate = scatter.widen(estimate);
            }
        }
        grades
    }

    /// The held-out predictions as [`widen`](Self::widen) would give them. Each fold is widened by the other folds'
    /// errors.
    pub fn widened(&self) -> Self {
        let learn_without = |fold: usize| TeacherScatter::learn(self.cases.iter().filter(|case| case.fold != fold));
        let fold_count = self.cases.iter().map(|case| case.fold + 1).max().unwrap_or_default();
        let scatter_by_fold: Vec<TeacherScatter> = (0..fold_count).map(learn_without).collect();
        let widened = |case: &Case| Case { estimate: scatter_by_fold[case.fold].widen(&case.estimate), ..*case };
        Self { cases: self.cases.iter().map(widened).collect() }
    }
}
