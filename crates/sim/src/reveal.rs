//! The paper's experiment: the teacher grades a few more submissions, the model is refitted, and the error is measured.

use gradus_core::measures::{mae, rmse};
use gradus_core::queue::Policy;
use gradus_core::{Class, Convergence, Estimate, Fit, FitError, Grades, Model, Run, SubmissionId, stream};
use rand::Rng;

use crate::{Error, Invented};

/// Who decides what the teacher grades next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chooser {
    /// A rule that a teacher could follow.
    Policy(Policy),
    /// The paper's "RMSE-decreasing policy": the largest true error first. It reads the truth, so no teacher can.
    Oracle,
}

/// The errors of one fit, on the teacher's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Errors {
    /// Eq. 20 over the whole class, where a known grade has no error.
    pub rmse: f64,
    /// The same over the grades that are still unknown, if any.
    pub rmse_unknown: Option<f64>,
    /// Eq. 22 over the whole class, with predictions rounded to whole marks.
    pub mark_error: f64,
}

/// One fit of the loop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The teacher's grades that the model had.
    pub known: usize,
    /// Nothing if the model could not serve the class at this point.
    pub errors: Option<Errors>,
    /// If a sampler ran.
    pub convergence: Option<Convergence>,
}

impl Invented {
    /// Fits the model once for each number of known grades in `schedule`, which rises. Each fit starts from the last.
    ///
    /// While there is no fit to choose by, as before the first, the choice is random.
    pub fn reveal<M: Model>(
        &self,
        model: &M,
        chooser: Chooser,
        schedule: &[usize],
        seed: u64,
    ) -> Result<Vec<Step>, Error> {
        let (mut class, mut rng) = (self.class().clone(), stream(seed, 0));
        let (mut last, mut known, mut steps) = (None::<M::Fit>, 0, Vec::new());
        for &wanted in schedule {
            let grades = last.as_ref().map(Fit::grades);
            for submission in self.choose(&class, grades, chooser, wanted.saturating_sub(known), rng.random()) {
                class.set_teacher_grade(submission, Some(self.truth(submission)))?;
                known += 1;
            }
            let run = Run::new(rng.random());
            last = match last.map_or_else(|| model.fit(&class, &run), |last| model.refit(&class, &last, &run)) {
                Err(FitError::Unsuited(_)) => None,
                fit => Some(fit?),
            };
            let grades = last.as_ref().map(Fit::grades);
            let (errors, convergence) = (grades.and_then(|g| self.errors(g)), grades.and_then(Grades::convergence));
            steps.push(Step { known, errors, convergence });
        }
        Ok(steps)
    }

    /// How far grades of this class are from the truth. Nothing if a submission has no grade.
    pub fn errors(&self, grades: &Grades) -> Option<Errors> {
        let pairs = self.class().roster().submissions().map(|id| Some((grades.get(id)?, self.truth(id))));
        let pairs: Vec<(&Estimate, f64)> = pairs.collect::<Option<_>>()?;
        let unknown = || pairs.iter().filter(|(estimate, _)| !estimate.is_teachers());
        let share_unknown = unknown().count() as f64 / pairs.len() as f64;
        Some(Errors {
            rmse: rmse(pairs.iter().map(|(estimate, truth)| estimate.grade() - truth))?,
            rmse_unknown: rmse(unknown().map(|(estimate, truth)| estimate.grade() - truth)),
            mark_error: share_unknown
                * mae(unknown().map(|(estimate, truth)| estimate.grade().round() - truth)).unwrap_or(0.0),
        })
    }

    fn choose(
        &self,
        class: &Class,
        grades: Option<&Grades>,
        chooser: Chooser,
        count: usize,
        seed: u64,
    ) -> Vec<SubmissionId> {
        let by = |policy: Policy, grades: &Grades, count: usize| -> Vec<SubmissionId> {
            policy.choose(class, grades, count, seed).into_iter().map(|choice| choice.submission).collect()
        };
        match (grades, chooser) {
            (None, _) => by(Policy::Random, &Grades::new(class, |_, _| None), count),
            (Some(grades), Chooser::Policy(policy)) => by(policy, grades, count),
            (Some(grades), Chooser::Oracle) => {
                let error =
                    |id: SubmissionId| grades.get(id).map_or(f64::INFINITY, |e| (e.grade() - self.truth(id)).abs());
                let mut open = by(Policy::Random, grades, usize::MAX);
                open.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
                open.truncate(count);
                open
            }
        }
    }
}
