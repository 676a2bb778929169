//! Every model's error on invented classes, as one thing about the class changes.

use anyhow::{Context, Result};
use gradus_core::{Class, Fit, Grades, Model, Run, Stream, stream};
use gradus_course::{Method, Options};
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel, Series};
use sim::{Design, Invented, Pg1Population, Trouble};

use super::Study;
use crate::repeats::{Band, repeat};

pub const STUDENTS: usize = 100;
pub const REVIEWS: usize = 5;
const RUNS: usize = 10;

/// The teacher has graded every tenth student, and at least two.
pub fn with_a_tenth_known(invented: &Invented) -> Result<Class> {
    let ids = invented.class().roster().submissions();
    Ok(invented.revealing(ids.clone().step_by((ids.len() / 2).clamp(1, 10)))?)
}

/// Samplers run one short chain, which is enough for a posterior mean.
pub fn rough_grades(method: Method, class: &Class, seed: u64) -> Result<Grades> {
    Ok(method.model(&Options::default())?.fit(class, &Run::new(seed).rough())?.grades().clone())
}

#[derive(Default)]
struct Sweeps {
    panels: Vec<Panel>,
    rows: Vec<[Cell<'static>; 6]>,
}

impl Sweeps {
    /// One panel. Run i starts from the same random state at each x, and all models get the same class.
    fn add(
        &mut self,
        study: &Study,
        [title, axis]: [&'static str; 2],
        xs: &[usize],
        invent: impl Fn(usize, &mut Stream) -> Result<Invented, sim::Error> + Sync,
    ) -> Result<()> {
        let runs = study.runs(RUNS);
        let errors = repeat(title, xs.len() * runs, |index| {
            let invented = invent(xs[index as usize / runs], &mut stream(study.seed, index % runs as u64))?;
            let class = with_a_tenth_known(&invented)?;
            let error = |&method: &Method| {
                let errors = invented.errors(&rough_grades(method, &class, study.seed)?);
                errors.and_then(|errors| errors.rmse_unknown).context("a submission has no grade")
            };
            Method::ALL.iter().map(error).collect::<Result<Vec<f64>>>()
        })?;
        let mut series = Vec::new();
        for (look, method) in Method::ALL.iter().enumerate() {
            let point = |(&x, runs): (&usize, &[Vec<f64>])| Band::of(runs.iter().map(|run| run[look])).at(x as f64);
            let points: Vec<[f64; 4]> = xs.iter().zip(errors.chunks(runs)).map(point).collect();
            self.rows.extend(points.iter().map(|point| {
                let [x, mean, low, high] = point.map(Cell::from);
                [title.into(), method.name().into(), x, mean, low, high]
            }));
            series.push(Series::line(method.name(), look, points));
        }
        self.panels.push(Panel::new(title, axis, "RMSE of unknown grades (of 0..10)", series));
        Ok(())
    }

    fn save(self, study: &Study, stem: &str, title: &str, class: &str) -> Result<()> {
        let subtitle = format!("{class}, a tenth known; mean of {} runs ± 2 standard errors", study.runs(RUNS));
        study.folder.figure(stem, &plot::figure(title, &subtitle, &self.panels, self.panels.len())?)?;
        study.folder.table(stem, &Table::new(["panel", "model", "x", "rmse", "low", "high"], self.rows))
    }
}

pub(super) fn trouble(study: &Study) -> Result<()> {
    let mut sweeps = Sweeps::default();
    for (trouble, title) in [
        (Trouble::Lazy, "Lazy: the top mark for all"),
        (Trouble::Random, "Random marks"),
        (Trouble::Colluding, "Colluding: the top mark for their own"),
    ] {
        sweeps.add(study, [title, "such graders (%)"], &[0, 10, 20, 30, 40], |percent, rng| {
            Design::new(STUDENTS, REVIEWS)?.troubled(&Pg1Population::default(), trouble, percent * STUDENTS / 100, rng)
        })?;
    }
    let class = format!("{STUDENTS} students drawn from PG1-bias, {REVIEWS} reviews each");
    sweeps.save(study, "trouble", "Error with graders who make trouble", &class)
}

pub(super) fn size(study: &Study) -> Result<()> {
    let (mut sweeps, population) = (Sweeps::default(), Pg1Population::default());
    sweeps.add(study, ["60 students", "reviews per submission"], &[1, 2, 3, 5, 8], |reviews, rng| {
        Design::new(60, reviews)?.pg1(&population, rng)
    })?;
    sweeps.add(study, ["3 reviews each", "students"], &[8, 25, 50, 100, 200], |students, rng| {
        Design::new(students, 3)?.pg1(&population, rng)
    })?;
    sweeps.save(study, "size", "Error against the size of the class", "Drawn from PG1-bias")
}
