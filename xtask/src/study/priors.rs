//! The default model on each real class, with its settings chosen on the other classes.

use anyhow::{Context, Result};
use gradus_core::measures::mean;
use gradus_core::{Fit, Mean, Model, Run};
use gradus_io::Table;
use pg_linked::LinkedSettings;

use super::Study;
use super::real::{Course, SPLITS, change, error_of};
use crate::repeats::repeat;

/// The defaults first.
fn grid() -> Vec<LinkedSettings> {
    let mut grid = vec![LinkedSettings::default()];
    for plain_share in [0.0, 0.3, 0.6, 0.9] {
        for slope in [0.7, 0.9, 1.1] {
            for (median_pull, spread_weight) in
                [0.0, 0.7, 1.4].into_iter().flat_map(|m| [0.0, 0.1, 0.2].map(|s| (m, s)))
            {
                let mut settings = LinkedSettings::default();
                (settings.plain_share, settings.slope) = (plain_share, slope);
                (settings.median_pull, settings.spread_weight) = (median_pull, spread_weight);
                grid.push(settings);
            }
        }
    }
    grid
}

fn error(study: &Study, course: &Course, model: &impl Model) -> Result<f64> {
    let misses = (0..study.runs(SPLITS) as u64)
        .map(|split| Ok(course.misses(model.fit(&course.split(10, study.seed, split)?, &Run::default())?.grades())));
    Ok(error_of(&misses.collect::<Result<Vec<_>>>()?.concat()))
}

/// Two folders with the same teacher's grades are one class, and are left out together.
fn is_same_class(a: &Course, b: &Course) -> bool {
    let (ours, theirs) = (a.class.roster(), b.class.roster());
    a.class.anchors().all(|id| {
        let (assignment, name) = ours.submission_name(id);
        theirs.submission(assignment, name).and_then(|id| b.class.teacher_grade(id)) == a.class.teacher_grade(id)
    })
}

pub(super) fn run(study: &Study, courses: &[Course]) -> Result<()> {
    let (grid, mut rows, mut totals) = (grid(), Vec::new(), Vec::new());
    let peer_mean = courses.iter().map(|course| error(study, course, &Mean)).collect::<Result<Vec<_>>>()?;
    let changes: Vec<Vec<f64>> = repeat("settings", grid.len(), |index| {
        let model = grid[index as usize].check()?;
        courses.iter().zip(&peer_mean).map(|(course, &base)| Ok(change(base, error(study, course, &model)?))).collect()
    })?;
    for (index, course) in courses.iter().enumerate() {
        let others: Vec<usize> = (0..courses.len()).filter(|&other| !is_same_class(course, &courses[other])).collect();
        let total = |row: &[f64]| others.iter().map(|&other| row[other]).sum::<f64>();
        let (best, row) =
            grid.iter().zip(&changes).min_by(|a, b| total(a.1).total_cmp(&total(b.1))).context("no grid")?;
        let chosen = format!("{} {} {} {}", best.plain_share, best.slope, best.median_pull, best.spread_weight);
        rows.push([course.name.clone().into(), changes[0][index].into(), row[index].into(), chosen.into()]);
        totals.push(row[index]);
    }
    rows.push(["mean".into(), mean(changes[0].iter().copied()).into(), mean(totals).into(), "".into()]);
    let columns = ["class", "defaults_vs_mean", "left_out_vs_mean", "plain_share slope median_pull spread_weight"];
    study.folder.show("priors", &Table::new(columns, rows))
}
