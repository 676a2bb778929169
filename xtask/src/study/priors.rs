//! The default model on each real class, with its settings chosen on the other classes.

use anyhow::{Context, Result};
use gradus_core::measures::mean;
use gradus_core::{Class, Fit, Mean, Model, Run};
use gradus_io::Table;
use pg_linked::LinkedSettings;

use super::context::Study;
use super::holdout::{RealClass, SPLITS, percent_change, rmse_of};
use crate::repeats::repeat;

/// The percentage of the teacher's grades that the model is shown.
const PERCENT_KNOWN: usize = 10;

/// The settings to choose among: the defaults, and then a grid around them.
fn candidates() -> Vec<LinkedSettings> {
    let mut candidates = vec![LinkedSettings::default()];
    for plain_share in [0.0, 0.3, 0.6, 0.9] {
        for slope in [0.7, 0.9, 1.1] {
            for median_pull in [0.0, 0.7, 1.4] {
                for spread_weight in [0.0, 0.1, 0.2] {
                    let mut settings = LinkedSettings::default();
                    settings.plain_share = plain_share;
                    settings.slope = slope;
                    settings.median_pull = median_pull;
                    settings.spread_weight = spread_weight;
                    candidates.push(settings);
                }
            }
        }
    }
    candidates
}

/// A model's RMSE on the hidden grades of a class, pooled over the splits.
fn holdout_rmse(study: &Study, real: &RealClass, model: &impl Model) -> Result<f64> {
    let mut predictions = Vec::new();
    for split in 0..study.runs(SPLITS) as u64 {
        let shown = real.split(PERCENT_KNOWN, study.seed, split)?;
        let fit = model.fit(&shown, &Run::default())?;
        predictions.extend(real.predictions(fit.grades()));
    }
    Ok(rmse_of(&predictions))
}

/// Two folders with the same teacher's grades are one class, and are left out together.
fn is_same_class(first: &Class, second: &Class) -> bool {
    first.anchors().all(|id| {
        let (assignment, name) = first.roster().submission_name(id);
        let in_second = second.roster().submission(assignment, name);
        in_second.and_then(|id| second.teacher_grade(id)) == first.teacher_grade(id)
    })
}

/// How one choice of settings did.
struct Evaluated {
    settings: LinkedSettings,
    /// For each class, the change in RMSE from that of the peers' mean, in percent.
    changes: Vec<f64>,
}

/// The settings that do best on the classes other than `left_out`.
fn best_without<'a>(evaluated: &'a [Evaluated], classes: &[RealClass], left_out: &RealClass) -> Result<&'a Evaluated> {
    let others: Vec<usize> =
        (0..classes.len()).filter(|&other| !is_same_class(&left_out.class, &classes[other].class)).collect();
    let total_change = |candidate: &Evaluated| others.iter().map(|&other| candidate.changes[other]).sum::<f64>();
    evaluated.iter().min_by(|a, b| total_change(a).total_cmp(&total_change(b))).context("no grid")
}

pub(super) fn run(study: &Study, classes: &[RealClass]) -> Result<()> {
    let candidates = candidates();
    let peer_mean_rmses = classes.iter().map(|real| holdout_rmse(study, real, &Mean)).collect::<Result<Vec<_>>>()?;
    let evaluated = repeat("settings", candidates.len(), |index| {
        let settings = candidates[index as usize];
        let model = settings.check()?;
        let mut changes = Vec::new();
        for (real, &peer_mean_rmse) in classes.iter().zip(&peer_mean_rmses) {
            changes.push(percent_change(peer_mean_rmse, holdout_rmse(study, real, &model)?));
        }
        Ok(Evaluated { settings, changes })
    })?;

    let default_changes = &evaluated[0].changes;
    let mut left_out_changes = Vec::new();
    let mut rows = Vec::new();
    for (index, real) in classes.iter().enumerate() {
        let best = best_without(&evaluated, classes, real)?;
        let LinkedSettings { plain_share, slope, median_pull, spread_weight, .. } = best.settings;
        let chosen = format!("{plain_share} {slope} {median_pull} {spread_weight}");
        rows.push([real.name.clone().into(), default_changes[index].into(), best.changes[index].into(), chosen.into()]);
        left_out_changes.push(best.changes[index]);
    }
    rows.push(["mean".into(), mean(default_changes.iter().copied()).into(), mean(left_out_changes).into(), "".into()]);
    let columns = ["class", "defaults_vs_mean", "left_out_vs_mean", "plain_share slope median_pull spread_weight"];
    study.folder.show_table("priors", &Table::new(columns, rows))
}
