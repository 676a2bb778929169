//! The teacher grades a fifth of a real class in four rounds, by each policy.

use anyhow::Result;
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::{Policy, forecast};
use gradus_core::{Class, Fit, Model, Run, Scale};
use gradus_io::Table;
use pg_linked::Linked;

use super::context::Study;
use super::holdout::{Prediction, RealClass, SPLITS, coverage_of, percent_change, rmse_of};
use crate::repeats::repeat;

/// The model is refitted after each round.
const ROUNDS: usize = 4;
/// Over all rounds, the teacher grades one submission in this many.
const GRADED_ONE_IN: usize = 5;

/// The class with only the work whose teacher's grade can be looked up.
fn graded_part(RealClass { name, class }: &RealClass) -> Result<RealClass> {
    let roster = class.roster();
    let mut part = Class::builder(Scale::TEN);
    let mut last_assignment = None;
    for id in class.anchors() {
        let Some(grade) = class.teacher_grade(id) else { continue };
        let (assignment, submission) = roster.submission_name(id);
        if last_assignment != Some(assignment) {
            part.scales(assignment, roster.scales(id))?;
            last_assignment = Some(assignment);
        }
        part.teacher_grade(assignment, submission, grade)?;
        for review in class.reviews_of(id) {
            part.review(assignment, submission, roster.grader_name(review.grader), review.grade)?;
        }
    }
    Ok(RealClass { name: name.clone(), class: part.build()? })
}

/// Where a class stands after the last round.
struct AfterRounds {
    /// The predictions of the grades that are still unknown.
    predictions: Vec<Prediction>,
    /// The whole class's RMSE, divided by what the last round forecast for it.
    error_over_forecast: f64,
}

fn grade_in_rounds(real: &RealClass, policy: Policy, seed: u64) -> Result<AfterRounds> {
    let submissions = real.class.anchors().count();
    let per_round = (submissions as f64 / (GRADED_ONE_IN * ROUNDS) as f64).round() as usize;
    let fit_to = |class: &Class| Linked::default().fit(class, &Run::default());
    let mut shown = Vec::new();
    let mut forecast_rmse = f64::NAN;
    for _ in 0..ROUNDS {
        let class = real.showing(&shown)?;
        let fit = fit_to(&class)?;
        let choices = policy.choose(&class, fit.grades(), per_round, seed);
        forecast_rmse = 100.0 * forecast(&class, fit.grades(), &choices)[choices.len()];
        shown.extend(choices.iter().map(|choice| choice.submission));
    }
    let final_fit = fit_to(&real.showing(&shown)?)?;
    let predictions = real.predictions(final_fit.grades());
    // A grade that the teacher gave has no error.
    let class_rmse = rmse_of(&predictions) * (predictions.len() as f64 / submissions as f64).sqrt();
    Ok(AfterRounds { predictions, error_over_forecast: class_rmse / forecast_rmse })
}

/// One policy on one class, pooled over the runs.
struct Outcome {
    rmse: f64,
    coverage: f64,
    error_over_forecast: f64,
}

impl Outcome {
    fn pool(runs: &[AfterRounds]) -> Self {
        let predictions: Vec<Prediction> = runs.iter().flat_map(|run| &run.predictions).copied().collect();
        Self {
            rmse: rmse_of(&predictions),
            coverage: coverage_of(&predictions),
            error_over_forecast: rmse(runs.iter().map(|run| run.error_over_forecast)).unwrap_or(f64::NAN),
        }
    }
}

/// A policy's outcome on each class.
fn outcomes(study: &Study, classes: &[RealClass], policy: Policy, label: &str) -> Result<Vec<Outcome>> {
    let runs_per_class = study.runs(SPLITS);
    let runs = repeat(label, classes.len() * runs_per_class, |index| {
        grade_in_rounds(&classes[index as usize / runs_per_class], policy, study.seed.wrapping_add(index))
    })?;
    Ok(runs.chunks(runs_per_class).map(Outcome::pool).collect())
}

pub(super) fn run(study: &Study, classes: &[RealClass]) -> Result<()> {
    let classes = classes.iter().map(graded_part).collect::<Result<Vec<_>>>()?;
    let baselines = outcomes(study, &classes, Policy::Random, "the baseline")?;
    let mut rows = Vec::new();
    for &(policy, name) in Policy::ALL {
        let outcomes = outcomes(study, &classes, policy, name)?;
        let once_each = |figures: Vec<f64>| RealClass::once_each(&classes.iter().zip(figures).collect::<Vec<_>>());
        let change = |(outcome, random): (&Outcome, &Outcome)| percent_change(random.rmse, outcome.rmse);
        let changes = once_each(outcomes.iter().zip(&baselines).map(change).collect());
        let coverages = once_each(outcomes.iter().map(|outcome| outcome.coverage).collect());
        rows.push([
            name.into(),
            mean(changes.iter().copied()).into(),
            changes.into_iter().reduce(f64::max).into(),
            mean(coverages.iter().copied()).into(),
            coverages.into_iter().reduce(f64::min).into(),
            mean(outcomes.iter().map(|outcome| outcome.error_over_forecast)).into(),
        ]);
    }
    let columns = ["policy", "vs_random", "worst_vs_random", "coverage", "least_coverage", "error_over_forecast"];
    study.folder.show_table("choosing", &Table::new(columns, rows))
}
