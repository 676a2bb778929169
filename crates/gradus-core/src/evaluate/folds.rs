//! Cross-validation: predicts the teacher's grades, each from a fit that did not have it.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{Class, Estimate, Fit, FitError, FoldResult, Model, Run, SubmissionId, stream};

/// The number of folds, where the teacher has given as many grades: the customary ten.
const MAX_FOLDS: usize = 10;
/// A fold's progress is kept as a whole number of these parts, since there is no atomic `f64`.
const PROGRESS_PARTS: usize = 1000;

/// A teacher's grade, and a model's estimate of it from a fit that did not have it.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub submission: SubmissionId,
    pub fold: usize,
    pub teacher_grade: f64,
    pub estimate: Estimate,
}

impl Case {
    /// The estimate less the teacher's grade, as a share of the scale.
    pub fn error(&self) -> f64 {
        (self.estimate.grade() - self.teacher_grade) / self.estimate.scale().range()
    }
}

/// Deals the teacher's grades out into folds, and keeps as many of those as it takes to have `wanted_cases`.
pub(super) fn deal(class: &Class, seed: u64, wanted_cases: usize) -> Vec<Vec<SubmissionId>> {
    let mut anchors: Vec<SubmissionId> = class.anchors().collect();
    anchors.shuffle(&mut stream(seed, 1));
    // Dealing each assignment out in turn leaves it some grades in every fit.
    anchors.sort_by_key(|&submission| class.roster().assignment_of(submission));

    let fold_count = MAX_FOLDS.min(anchors.len());
    if fold_count == 0 {
        return Vec::new();
    }
    let cases_per_fold = anchors.len() / fold_count;
    let fitted_folds = wanted_cases.div_ceil(cases_per_fold).min(fold_count);
    let hidden_in = |fold: usize| {
        let mut hidden: Vec<SubmissionId> = anchors.iter().copied().skip(fold).step_by(fold_count).collect();
        hidden.sort_unstable();
        hidden
    };
    (0..fitted_folds).map(hidden_in).collect()
}

/// The cases of some folds, sorted by submission. Each fold lists its submissions in the order of their ids.
pub(super) fn cross_validate(
    model: &impl Model,
    class: &Class,
    run: &Run<'_>,
    folds: Vec<Vec<SubmissionId>>,
) -> Result<Vec<Case>, FitError> {
    if folds.is_empty() {
        return Ok(Vec::new());
    }
    let estimates = model.predict_folds(class, &folds, run).unwrap_or_else(|| refit_each(model, class, &folds, run))?;

    let mut cases = Vec::new();
    for (fold, (hidden, estimates)) in folds.into_iter().zip(estimates).enumerate() {
        for (submission, estimate) in hidden.into_iter().zip(estimates) {
            let known = class.teacher_grade(submission).zip(estimate);
            cases.extend(known.map(|(teacher_grade, estimate)| Case { submission, fold, teacher_grade, estimate }));
        }
    }
    cases.sort_by_key(|case| case.submission);
    Ok(cases)
}

/// Fits the class once for each fold, without the teacher's grades of that fold.
fn refit_each(model: &impl Model, class: &Class, folds: &[Vec<SubmissionId>], run: &Run<'_>) -> FoldResult {
    let progress = Progress::new(folds.len());
    let predict_fold = |(fold, hidden): (usize, &Vec<SubmissionId>)| {
        let watcher = |fold_done: f64| {
            progress.set(fold, fold_done);
            run.progress(progress.overall()).is_ok()
        };
        let mut training_class = class.clone();
        for submission in hidden {
            training_class.teacher_grades[submission.index()] = None;
        }
        let fit = model.fit(&training_class, &run.rough().watch(&watcher))?;
        Ok(hidden.iter().map(|&submission| fit.grades().get(submission).cloned()).collect())
    };
    // All results are collected first, so that the error is that of the first fold to fail on any number of threads.
    let results: Vec<Result<_, FitError>> = folds.par_iter().enumerate().map(predict_fold).collect();
    results.into_iter().collect()
}

/// How far each of several folds that are fitted side by side has come.
struct Progress {
    parts_done: Vec<AtomicUsize>,
}

impl Progress {
    fn new(fold_count: usize) -> Self {
        Self { parts_done: (0..fold_count).map(|_| AtomicUsize::new(0)).collect() }
    }

    fn set(&self, fold: usize, share_done: f64) {
        self.parts_done[fold].store((PROGRESS_PARTS as f64 * share_done) as usize, Ordering::Relaxed);
    }

    /// The share of all folds' work that is done.
    fn overall(&self) -> f64 {
        let parts_done: usize = self.parts_done.iter().map(|parts| parts.load(Ordering::Relaxed)).sum();
        parts_done as f64 / (PROGRESS_PARTS * self.parts_done.len()) as f64
    }
}
