//! Every model on real classes, with most of the teacher's grades hidden.

use anyhow::{Context, Result};
use gradus_core::measures::{mean, median, rmse};
use gradus_core::{Class, Fit, Mean, Model, Run};
use gradus_grade::{Method, Settings, grade_class};
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel, Series};

use super::context::Study;
use super::holdout::{Prediction, RealClass, SPLITS, coverage_of, percent_change, rmse_of};
use crate::repeats::{PlotPoint, finite_mean, line, repeat};

/// The splits for a model that samples, which takes a thousand times as long as the others.
const SAMPLER_SPLITS: usize = 2;
/// The percentages of the teacher's grades that a model is shown.
const PERCENT_KNOWN: &[usize] = &[0, 5, 10, 20];
/// The percentages of the teacher's grades that a model that samples is shown.
const SAMPLER_PERCENT_KNOWN: &[usize] = &[0, 10, 20];

/// A baseline: the RMSE of the peers' mean plus one offset that is learned from the grades shown.
fn offset_baseline_rmse(real: &RealClass, shown: &Class) -> Result<f64> {
    let peer_mean = |id| mean(shown.reviews_of(id).iter().map(|review| review.share));
    let offsets = shown.anchors().filter_map(|id| Some(shown.teacher_share(id)? - peer_mean(id)?));
    let offset = mean(offsets).unwrap_or(0.0);
    let error = |id| {
        let predicted = (peer_mean(id)? + offset).clamp(0.0, 1.0);
        Some(100.0 * (predicted - real.class.teacher_share(id)?))
    };
    let hidden = real.class.anchors().filter(|&id| shown.teacher_grade(id).is_none());
    rmse(hidden.filter_map(error)).context("no grade is hidden")
}

/// One model on one split of a class, beside the two baselines.
struct SplitResult {
    predictions: Vec<Prediction>,
    peer_mean_rmse: f64,
    offset_rmse: f64,
}

/// One model on one class, pooled over the splits. All figures are in percent.
struct Outcome {
    rmse: f64,
    /// The change in RMSE from that of the peers' mean, on the same splits.
    against_mean: f64,
    /// The change in RMSE from that of the peers' mean with an offset, on the same splits.
    against_offset: f64,
    coverage: f64,
    /// The coverage in the third of the class, by peer mean, where it is lowest.
    worst_third: f64,
}

impl Outcome {
    fn measure(study: &Study, real: &RealClass, method: Method, percent: usize) -> Result<Self> {
        let full_splits = match percent {
            // With no grade shown, all splits are the same.
            0 => 1,
            _ if method.samples() => SAMPLER_SPLITS,
            _ => SPLITS,
        };
        let label = format!("{}, {method}, {percent}% known", real.name);
        let splits = repeat(&label, study.runs(full_splits), |split| {
            let shown = real.split(percent, study.seed, split)?;
            let run = Run::new(study.seed).rough();
            let results = grade_class(&shown, &Settings::new(method), &run)?;
            let fit = results.peers().context("the class has no submission")?;
            let peer_mean = Mean.fit(&shown, &run)?;
            Ok(SplitResult {
                predictions: real.predictions(fit.grades()),
                peer_mean_rmse: rmse_of(&real.predictions(peer_mean.grades())),
                offset_rmse: offset_baseline_rmse(real, &shown)?,
            })
        })?;
        let predictions: Vec<Prediction> = splits.iter().flat_map(|split| &split.predictions).copied().collect();
        let model_rmse = rmse_of(&predictions);
        let peer_mean_rmse = rmse(splits.iter().map(|split| split.peer_mean_rmse)).unwrap_or(f64::NAN);
        let offset_rmse = rmse(splits.iter().map(|split| split.offset_rmse)).unwrap_or(f64::NAN);
        Ok(Self {
            rmse: model_rmse,
            against_mean: percent_change(peer_mean_rmse, model_rmse),
            against_offset: percent_change(offset_rmse, model_rmse),
            coverage: coverage_of(&predictions),
            worst_third: worst_third(real, &predictions),
        })
    }
}

fn worst_third(real: &RealClass, predictions: &[Prediction]) -> f64 {
    let thirds = real.thirds();
    let mut by_third: [Vec<Prediction>; 3] = Default::default();
    for prediction in predictions {
        by_third[thirds[prediction.submission.index()]].push(*prediction);
    }
    by_third.iter().map(|predictions| coverage_of(predictions)).fold(f64::NAN, f64::min)
}

/// The rows of the two tables, and the lines of the figure's two panels.
#[derive(Default)]
struct Results {
    class_rows: Vec<[Cell<'static>; 7]>,
    overall_rows: Vec<[Cell<'static>; 11]>,
    error_lines: Vec<Series>,
    coverage_lines: Vec<Series>,
}

impl Results {
    /// Measures one model on each class that it is quick on.
    fn add_model(&mut self, study: &Study, classes: &[RealClass], method: Method, colour: usize) -> Result<()> {
        let percentages = if method.samples() { SAMPLER_PERCENT_KNOWN } else { PERCENT_KNOWN };
        let mut error_points = Vec::new();
        let mut coverage_points = Vec::new();
        for &percent in percentages {
            let mut outcomes = Vec::new();
            for real in classes.iter().filter(|real| method.is_quick_on(&real.class)) {
                let outcome = Outcome::measure(study, real, method, percent)?;
                self.class_rows.push([
                    real.name.clone().into(),
                    method.name().into(),
                    percent.into(),
                    outcome.rmse.into(),
                    outcome.against_mean.into(),
                    outcome.against_offset.into(),
                    outcome.coverage.into(),
                ]);
                outcomes.push((real, outcome));
            }
            let by_class = |figure: fn(&Outcome) -> f64| {
                RealClass::once_each(
                    &outcomes.iter().map(|(real, outcome)| (*real, figure(outcome))).collect::<Vec<_>>(),
                )
            };
            let changes = by_class(|outcome| outcome.against_mean);
            let coverages = by_class(|outcome| outcome.coverage);
            let mean_change = finite_mean(changes.iter().copied());
            let mean_coverage = finite_mean(coverages.iter().copied());
            self.overall_rows.push([
                method.name().into(),
                percent.into(),
                changes.len().into(),
                mean_change.into(),
                median(changes.iter().copied()).into(),
                changes.iter().copied().reduce(f64::min).into(),
                changes.iter().copied().reduce(f64::max).into(),
                mean(by_class(|outcome| outcome.against_offset)).into(),
                mean_coverage.into(),
                coverages.into_iter().reduce(f64::min).into(),
                mean(by_class(|outcome| outcome.worst_third)).into(),
            ]);
            error_points.push(PlotPoint::without_band(percent as f64, mean_change));
            coverage_points.push(PlotPoint::without_band(percent as f64, mean_coverage));
        }
        self.error_lines.push(line(method.name(), colour, &error_points));
        self.coverage_lines.push(line(method.name(), colour, &coverage_points));
        Ok(())
    }
}

pub(super) fn run(study: &Study, classes: &[RealClass]) -> Result<()> {
    let mut results = Results::default();
    for (colour, &method) in Method::ALL.iter().enumerate() {
        results.add_model(study, classes, method, colour)?;
    }
    let columns = ["class", "model", "percent_known", "rmse", "vs_mean", "vs_offset", "coverage"];
    study.folder.write_table("real-by-class", &Table::new(columns, results.class_rows))?;
    let columns = [
        "model",
        "percent_known",
        "classes",
        "vs_mean",
        "median",
        "best",
        "worst",
        "vs_offset",
        "coverage",
        "least_coverage",
        "third",
    ];
    study.folder.show_table("real", &Table::new(columns, results.overall_rows))?;

    let axis = "grades known to the model (%)";
    let panels = [
        Panel::new("Error: lower is better", axis, "RMSE against the peer mean's (%)", results.error_lines),
        Panel::new("Coverage: 90 is honest", axis, "90% intervals that hold (%)", results.coverage_lines),
    ];
    let class_count: f64 = RealClass::weights(classes).iter().sum();
    let subtitle = format!("Mean over {class_count:.0} real classes, on the teacher's grades that were hidden");
    study.folder.write_figure("real", &plot::figure("How close to the teacher", &subtitle, &panels, 2)?)
}
