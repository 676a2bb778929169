//! Every model on real classes, with most of the teacher's grades hidden.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gradus_core::measures::{mean, rmse};
use gradus_core::{Class, Fit, Grades, Mean, Model, Run, SubmissionId, stream};
use gradus_course::{Graded, Method, Options};
use gradus_io::{Sources, Table};
use gradus_report::plot::{self, Panel, Series};
use rand::seq::SliceRandom;

use super::Study;
use crate::folder::name_of;
use crate::repeats::{Band, repeat};

pub const SPLITS: usize = 20;
/// The samplers take a thousand times as long as the other models.
const SAMPLERS_SPLITS: usize = 2;
const PERCENT_KNOWN: [usize; 4] = [0, 5, 10, 20];

/// A real class, with all of its teacher's grades.
pub struct Course {
    pub name: String,
    pub class: Class,
}

/// One prediction of a grade that was hidden.
#[derive(Clone, Copy)]
pub struct Miss {
    /// In percent of the teacher's scale.
    pub error: f64,
    pub held: bool,
}

pub fn error_of(misses: &[Miss]) -> f64 {
    rmse(misses.iter().map(|miss| miss.error)).unwrap_or(f64::NAN)
}

pub fn coverage_of(misses: &[Miss]) -> f64 {
    100.0 * mean(misses.iter().map(|miss| f64::from(miss.held))).unwrap_or(f64::NAN)
}

/// In percent.
pub fn change(from: f64, to: f64) -> f64 {
    100.0 * (to / from - 1.0)
}

impl Course {
    pub fn load(folder: &Path) -> Result<Self> {
        let mut sources = Sources::new([folder.join("reviews.csv")]);
        sources.teacher.push(folder.join("teacher.csv"));
        sources.scales = Some(folder.join("scales.csv")).filter(|path| path.exists());
        let class = sources.load()?.class;
        ensure!(class.anchors().count() >= 10, "{} has under 10 teacher's grades to test on", folder.display());
        Ok(Self { name: name_of(folder)?, class })
    }

    /// The class with these of the teacher's grades alone.
    pub fn showing(&self, shown: &[SubmissionId]) -> Result<Class> {
        let mut class = self.class.clone();
        self.class.roster().submissions().try_for_each(|id| class.set_teacher_grade(id, None))?;
        shown.iter().try_for_each(|&id| class.set_teacher_grade(id, self.class.teacher_grade(id)))?;
        Ok(class)
    }

    /// The class with a random share of each assignment's grades, rounded, and at least one unless the share is 0.
    pub fn split(&self, percent: usize, seed: u64, split: u64) -> Result<Class> {
        let (roster, mut anchors) = (self.class.roster(), self.class.anchors().collect::<Vec<_>>());
        let (mut rng, mut shown) = (stream(seed, split), Vec::new());
        for assignment in anchors.chunk_by_mut(|&a, &b| roster.assignment_of(a) == roster.assignment_of(b)) {
            assignment.shuffle(&mut rng);
            shown.extend(&assignment[..((percent * assignment.len() + 50) / 100).max(percent.min(1))]);
        }
        self.showing(&shown)
    }

    pub fn misses(&self, grades: &Grades) -> Vec<Miss> {
        let miss = |id: SubmissionId| {
            let (estimate, truth) = (grades.get(id).filter(|e| !e.is_teachers())?, self.class.teacher_grade(id)?);
            let error = 100.0 * (estimate.grade() - truth) / estimate.scale().range();
            Some(Miss { error, held: estimate.holds(truth) })
        };
        self.class.anchors().filter_map(miss).collect()
    }

    /// The RMSE of the peers' mean plus one offset that is learned from the grades shown.
    fn offset_error(&self, shown: &Class) -> Result<f64> {
        let peers = |id| mean(shown.reviews_of(id).iter().map(|review| review.share));
        let offset = mean(shown.anchors().filter_map(|id| Some(shown.teacher_share(id)? - peers(id)?))).unwrap_or(0.0);
        let hidden = self.class.anchors().filter(|&id| shown.teacher_grade(id).is_none());
        let error = |id| Some(100.0 * ((peers(id)? + offset).clamp(0.0, 1.0) - self.class.teacher_share(id)?));
        rmse(hidden.filter_map(error)).context("no grade is hidden")
    }
}

/// One model on one class, pooled over the splits, beside the two baselines on the same splits.
struct Outcome {
    rmse: f64,
    against_mean: f64,
    against_offset: f64,
    coverage: f64,
}

fn outcome(study: &Study, course: &Course, method: Method, percent: usize) -> Result<Outcome> {
    let splits = study.runs(if percent == 0 {
        1
    } else if method.samples() {
        SAMPLERS_SPLITS
    } else {
        SPLITS
    });
    let runs = repeat(&format!("{}, {method}, {percent}% known", course.name), splits, |split| {
        let (shown, run) = (course.split(percent, study.seed, split)?, Run::new(study.seed).rough());
        let graded = Graded::new(&shown, &Options::new(method), &run)?;
        let peer_mean = error_of(&course.misses(Mean.fit(&shown, &run)?.grades()));
        Ok((course.misses(graded.grades()), [peer_mean, course.offset_error(&shown)?]))
    })?;
    let misses: Vec<Miss> = runs.iter().flat_map(|run| run.0.iter().copied()).collect();
    let against =
        |index: usize| change(rmse(runs.iter().map(|run| run.1[index])).unwrap_or(f64::NAN), error_of(&misses));
    Ok(Outcome {
        rmse: error_of(&misses),
        against_mean: against(0),
        against_offset: against(1),
        coverage: coverage_of(&misses),
    })
}

pub(super) fn run(study: &Study, courses: &[Course]) -> Result<()> {
    let (mut by_class, mut overall, mut series) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    for (look, &method) in Method::ALL.iter().enumerate() {
        let mut points = [Vec::new(), Vec::new()];
        for percent in PERCENT_KNOWN.into_iter().filter(|percent| !method.samples() || percent % 10 == 0) {
            let served: Vec<&Course> = courses.iter().filter(|course| method.is_quick_on(&course.class)).collect();
            let outcomes = served.iter().map(|c| outcome(study, c, method, percent)).collect::<Result<Vec<_>>>()?;
            by_class.extend(served.iter().zip(&outcomes).map(|(course, o)| {
                let [rmse, a, b, coverage] = [o.rmse, o.against_mean, o.against_offset, o.coverage].map(Into::into);
                [course.name.clone().into(), method.name().into(), percent.into(), rmse, a, b, coverage]
            }));
            let over = |of: fn(&Outcome) -> f64| outcomes.iter().map(of);
            let [against_mean, coverage] = [over(|o| o.against_mean), over(|o| o.coverage)].map(|x| Band::of(x).mean);
            overall.push([
                method.name().into(),
                percent.into(),
                served.len().into(),
                against_mean.into(),
                mean(over(|o| o.against_offset)).into(),
                over(|o| o.against_mean).reduce(f64::max).into(),
                coverage.into(),
                over(|o| o.coverage).reduce(f64::min).into(),
            ]);
            for (points, y) in points.iter_mut().zip([against_mean, coverage]) {
                points.push([percent as f64, y, y, y]);
            }
        }
        series
            .iter_mut()
            .zip(points)
            .for_each(|(series, points)| series.push(Series::line(method.name(), look, points)));
    }
    let columns = ["class", "model", "percent_known", "rmse", "vs_mean", "vs_offset", "coverage"];
    study.folder.table("real-by-class", &Table::new(columns, by_class))?;
    let columns =
        ["model", "percent_known", "classes", "vs_mean", "vs_offset", "worst_vs_mean", "coverage", "least_coverage"];
    study.folder.show("real", &Table::new(columns, overall))?;

    let ([errors, coverages], axis) = (series, "grades known to the model (%)");
    let panels = [
        Panel::new("Error: lower is better", axis, "RMSE against the peer mean's (%)", errors),
        Panel::new("Coverage: 90 is honest", axis, "90% intervals that hold (%)", coverages),
    ];
    let subtitle = format!("Mean over {} real classes, on the teacher's grades that were hidden", courses.len());
    study.folder.figure("real", &plot::figure("How close to the teacher", &subtitle, &panels, 2)?)
}
