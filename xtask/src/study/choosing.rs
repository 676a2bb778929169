//! The teacher grades a fifth of a real class in four rounds, by each policy.

use anyhow::Result;
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::{Policy, forecast};
use gradus_core::{Class, Fit, Model, Run, Scale};
use gradus_io::Table;
use pg_linked::Linked;

use super::Study;
use super::real::{Course, Miss, SPLITS, change, coverage_of, error_of};
use crate::repeats::repeat;

const ROUNDS: usize = 4;

/// Only the work whose teacher's grade can be looked up.
fn graded_part(Course { name, class }: &Course) -> Result<Course> {
    let (roster, mut part, mut last) = (class.roster(), Class::builder(Scale::TEN), None);
    for (id, grade) in class.anchors().filter_map(|id| Some((id, class.teacher_grade(id)?))) {
        let (assignment, submission) = roster.submission_name(id);
        if last.replace(assignment) != Some(assignment) {
            part.scales(assignment, roster.scales(id))?;
        }
        part.teacher_grade(assignment, submission, grade)?;
        for review in class.reviews_of(id) {
            part.review(assignment, submission, roster.grader_name(review.grader), review.grade)?;
        }
    }
    Ok(Course { name: name.clone(), class: part.build()? })
}

/// What is left unknown at the end, and the whole class's error over what the last round forecast for it.
fn play(course: &Course, policy: Policy, seed: u64) -> Result<(Vec<Miss>, f64)> {
    let (all, mut shown, mut expected) = (course.class.anchors().count(), Vec::new(), f64::NAN);
    let fit = |class: &Class| Linked::default().fit(class, &Run::default());
    for _ in 0..ROUNDS {
        let class = course.showing(&shown)?;
        let fit = fit(&class)?;
        let choices = policy.choose(&class, fit.grades(), (all as f64 / (5 * ROUNDS) as f64).round() as usize, seed);
        expected = 100.0 * forecast(&class, fit.grades(), &choices)[choices.len()];
        shown.extend(choices.iter().map(|choice| choice.submission));
    }
    let misses = course.misses(fit(&course.showing(&shown)?)?.grades());
    let whole = error_of(&misses) * (misses.len() as f64 / all as f64).sqrt();
    Ok((misses, whole / expected))
}

pub(super) fn run(study: &Study, courses: &[Course]) -> Result<()> {
    let courses = courses.iter().map(graded_part).collect::<Result<Vec<_>>>()?;
    let splits = study.runs(SPLITS);
    // For each class: the RMSE, the coverage, and the error over its forecast.
    let of = |policy: Policy, name: &str| -> Result<Vec<[f64; 3]>> {
        let runs = repeat(name, courses.len() * splits, |index| {
            play(&courses[index as usize / splits], policy, study.seed.wrapping_add(index))
        })?;
        let pool = |runs: &[(Vec<Miss>, f64)]| {
            let misses: Vec<Miss> = runs.iter().flat_map(|run| run.0.iter().copied()).collect();
            [error_of(&misses), coverage_of(&misses), rmse(runs.iter().map(|run| run.1)).unwrap_or(f64::NAN)]
        };
        Ok(runs.chunks(splits).map(pool).collect())
    };
    let (random, mut rows) = (of(Policy::Random, "the baseline")?, Vec::new());
    for &(policy, name) in Policy::ALL {
        let own = of(policy, name)?;
        let changes = || own.iter().zip(&random).map(|(own, random)| change(random[0], own[0]));
        rows.push([
            name.into(),
            mean(changes()).into(),
            changes().reduce(f64::max).into(),
            mean(own.iter().map(|own| own[1])).into(),
            own.iter().map(|own| own[1]).reduce(f64::min).into(),
            mean(own.iter().map(|own| own[2])).into(),
        ]);
    }
    let columns = ["policy", "vs_random", "worst_vs_random", "coverage", "least_coverage", "error_over_forecast"];
    study.folder.show("choosing", &Table::new(columns, rows))
}
