//! Every model's error on invented classes, as one thing about the class changes.

use anyhow::{Context, Result};
use gradus_core::{Class, Fit, Grades, Model, Run, Stream, stream};
use gradus_grade::{Method, Settings};
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel};
use sim::{Design, Invented, Pg1Population, Trouble};

use super::context::Study;
use crate::repeats::{Band, PlotPoint, line, repeat};

/// The size of a class, unless that is what changes.
pub const STUDENTS: usize = 100;
/// Reviews of each submission, as in the paper's experiments.
pub const REVIEWS: usize = 5;
/// Classes for each point of a line. Few, because every model is fitted to each.
const RUNS: usize = 10;

/// The class in which the teacher has graded every tenth student, and at least two.
pub fn with_a_tenth_known(invented: &Invented) -> Result<Class> {
    let ids = invented.class().roster().submissions();
    let stride = (ids.len() / 2).clamp(1, 10);
    Ok(invented.revealing(ids.step_by(stride))?)
}

/// A model's grades. One that samples runs one short chain, which is enough for a posterior mean.
pub fn rough_grades(method: Method, class: &Class, seed: u64) -> Result<Grades> {
    let model = Settings::new(method).model()?;
    let fit = model.fit(class, &Run::new(seed).rough())?;
    Ok(fit.grades().clone())
}

/// Each model's RMSE on the unknown grades of one class.
fn rmse_by_model(invented: &Invented, seed: u64) -> Result<Vec<f64>> {
    let class = with_a_tenth_known(invented)?;
    let rmse = |&method: &Method| {
        let errors = invented.errors(&rough_grades(method, &class, seed)?);
        errors.and_then(|errors| errors.rmse_unknown).context("a submission has no grade")
    };
    Method::ALL.iter().map(rmse).collect()
}

/// The values that one property of the class goes through, in one panel.
struct Sweep {
    title: &'static str,
    x_label: &'static str,
    x_values: &'static [usize],
}

/// A figure with a panel for each sweep, and the table of the same numbers.
#[derive(Default)]
struct SweepFigure {
    panels: Vec<Panel>,
    rows: Vec<[Cell<'static>; 6]>,
}

impl SweepFigure {
    /// Adds a panel. Run i starts from the same random state at each x, and all models get the same class.
    fn add(
        &mut self,
        study: &Study,
        Sweep { title, x_label, x_values }: Sweep,
        invent: impl Fn(usize, &mut Stream) -> Result<Invented, sim::Error> + Sync,
    ) -> Result<()> {
        let runs_per_x = study.runs(RUNS);
        let runs = repeat(title, x_values.len() * runs_per_x, |index| {
            let x = x_values[index as usize / runs_per_x];
            let mut rng = stream(study.seed, index % runs_per_x as u64);
            rmse_by_model(&invent(x, &mut rng)?, study.seed)
        })?;
        let mut lines = Vec::new();
        for (index, method) in Method::ALL.iter().enumerate() {
            let mut points = Vec::new();
            for (&x, runs_at_x) in x_values.iter().zip(runs.chunks(runs_per_x)) {
                points.push(Band::of(runs_at_x.iter().map(|rmses| rmses[index])).at(x as f64));
            }
            for &PlotPoint { x, y, low, high } in &points {
                self.rows.push([title.into(), method.name().into(), x.into(), y.into(), low.into(), high.into()]);
            }
            lines.push(line(method.name(), index, &points));
        }
        self.panels.push(Panel::new(title, x_label, "RMSE of unknown grades (of 0..10)", lines));
        Ok(())
    }

    fn save(self, study: &Study, stem: &str, title: &str, class: &str) -> Result<()> {
        let subtitle = format!("{class}, a tenth known; mean of {} runs ± 2 standard errors", study.runs(RUNS));
        study.folder.write_figure(stem, &plot::figure(title, &subtitle, &self.panels, self.panels.len())?)?;
        study.folder.write_table(stem, &Table::new(["panel", "model", "x", "rmse", "low", "high"], self.rows))
    }
}

/// Draws the error against the share of lazy, random and colluding graders.
pub(super) fn trouble(study: &Study) -> Result<()> {
    let mut figure = SweepFigure::default();
    for (trouble, title) in [
        (Trouble::Lazy, "Lazy: the top mark for all"),
        (Trouble::Random, "Random marks"),
        (Trouble::Colluding, "Colluding: the top mark for their own"),
    ] {
        let sweep = Sweep { title, x_label: "such graders (%)", x_values: &[0, 10, 20, 30, 40] };
        figure.add(study, sweep, |percent, rng| {
            let graders = percent * STUDENTS / 100;
            Design::new(STUDENTS, REVIEWS)?.troubled(&Pg1Population::default(), trouble, graders, rng)
        })?;
    }
    let class = format!("{STUDENTS} students drawn from PG1-bias, {REVIEWS} reviews each");
    figure.save(study, "trouble", "Error with graders who make trouble", &class)
}

/// Draws the error against the number of reviews, and of students.
pub(super) fn size(study: &Study) -> Result<()> {
    let mut figure = SweepFigure::default();
    let population = Pg1Population::default();
    let by_reviews = Sweep { title: "60 students", x_label: "reviews per submission", x_values: &[1, 2, 3, 5, 8] };
    figure.add(study, by_reviews, |reviews, rng| Design::new(60, reviews)?.pg1(&population, rng))?;
    let by_students = Sweep { title: "3 reviews each", x_label: "students", x_values: &[8, 25, 50, 100, 200] };
    figure.add(study, by_students, |students, rng| Design::new(students, 3)?.pg1(&population, rng))?;
    figure.save(study, "size", "Error against the size of the class", "Drawn from PG1-bias")
}
