//! The paper's experiment: the teacher grades a few more submissions, the model is refitted, and the error is measured.

use gradus_core::measures::{mae, rmse};
use gradus_core::queue::Policy;
use gradus_core::{Class, Convergence, Fit, FitError, Grades, Model, Run, SettingError, SubmissionId, stream};
use rand::Rng;

use crate::error::Error;
use crate::invented::Invented;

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
    /// The root mean squared error (Eq. 20) over the whole class, where a known grade has no error.
    pub rmse: f64,
    /// The root mean squared error over the grades that are still unknown, if any.
    pub rmse_unknown: Option<f64>,
    /// The mean absolute error (Eq. 22) over the whole class, with predictions rounded to whole marks.
    pub mark_error: f64,
}

/// The result of one fit in [`Invented::reveal`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The number of teacher's grades that the model had.
    pub known: usize,
    /// The fit's errors. Nothing if the model could not serve the class at this point.
    pub errors: Option<Errors>,
    /// The sampler's diagnostics, if one ran.
    pub convergence: Option<Convergence>,
}

impl Invented {
    /// Fits the model once for each number of known grades in `schedule`, which rises. Each fit starts from the last.
    ///
    /// While there is no fit to choose by, as before the first, the choice is random.
    ///
    /// # Errors
    /// The schedule falls, or the model fails.
    pub fn reveal<M: Model>(
        &self,
        model: &M,
        chooser: Chooser,
        schedule: &[usize],
        seed: u64,
    ) -> Result<Vec<Step>, Error> {
        SettingError::require(schedule.is_sorted(), "the schedule", "in rising order")?;
        let mut class = self.class().clone();
        let mut rng = stream(seed, 0);
        let mut last_fit: Option<M::Fit> = None;
        let mut known = 0;
        let mut steps = Vec::new();
        for &wanted in schedule {
            let choice_seed = rng.random();
            let last_grades = last_fit.as_ref().map(Fit::grades);
            for submission in self.choose(&class, last_grades, chooser, wanted - known, choice_seed) {
                class.set_teacher_grade(submission, Some(self.truth(submission)))?;
                known += 1;
            }

            let run = Run::new(rng.random());
            let outcome = match last_fit {
                Some(earlier) => model.refit(&class, &earlier, &run),
                None => model.fit(&class, &run),
            };
            last_fit = match outcome {
                Ok(fit) => Some(fit),
                Err(FitError::Unsuited(_)) => None,
                Err(error) => return Err(error.into()),
            };

            let grades = last_fit.as_ref().map(Fit::grades);
            let errors = grades.and_then(|grades| self.errors(grades));
            let convergence = grades.and_then(Grades::convergence);
            steps.push(Step { known, errors, convergence });
        }
        Ok(steps)
    }

    /// How far grades of this class are from the truth.
    ///
    /// Nothing if a submission has no grade, or if the grades are of another class: one with other names or reviews, or
    /// with a teacher's grade that is not this class's truth.
    pub fn errors(&self, grades: &Grades) -> Option<Errors> {
        if !grades.is_of(self.class()) {
            return None;
        }
        let mut class_errors = Vec::new();
        let mut unknown_errors = Vec::new();
        let mut unknown_mark_errors = Vec::new();
        for id in self.class().roster().submissions() {
            let estimate = grades.get(id)?;
            let truth = self.truth(id);
            if estimate.is_teachers() && estimate.grade() != truth {
                return None;
            }
            class_errors.push(estimate.grade() - truth);
            if !estimate.is_teachers() {
                unknown_errors.push(estimate.grade() - truth);
                unknown_mark_errors.push(estimate.grade().round() - truth);
            }
        }
        // A teacher's grade is not rounded, so it has no error even where it is no whole mark.
        let unknown_share = unknown_errors.len() as f64 / class_errors.len() as f64;
        let mark_error = unknown_share * mae(unknown_mark_errors).unwrap_or(0.0);
        Some(Errors { rmse: rmse(class_errors)?, rmse_unknown: rmse(unknown_errors), mark_error })
    }

    /// The `count` submissions that the teacher grades next.
    fn choose(
        &self,
        class: &Class,
        grades: Option<&Grades>,
        chooser: Chooser,
        count: usize,
        seed: u64,
    ) -> Vec<SubmissionId> {
        let by_policy = |policy: Policy, grades: &Grades, count: usize| -> Vec<SubmissionId> {
            policy.choose(class, grades, count, seed).into_iter().map(|choice| choice.submission).collect()
        };
        let Some(grades) = grades else {
            let no_estimates = Grades::new(class, |_, _| None);
            return by_policy(Policy::Random, &no_estimates, count);
        };
        match chooser {
            Chooser::Policy(policy) => by_policy(policy, grades, count),
            Chooser::Oracle => {
                let true_error = |id: SubmissionId| {
                    grades.get(id).map_or(f64::INFINITY, |estimate| (estimate.grade() - self.truth(id)).abs())
                };
                // The sort is stable, so equal errors stay in their random order.
                let mut ungraded = by_policy(Policy::Random, grades, usize::MAX);
                ungraded.sort_by(|&first, &second| true_error(second).total_cmp(&true_error(first)));
                ungraded.truncate(count);
                ungraded
            }
        }
    }
}
