//! Error against the number of known grades, over repeated classes: what figures 10 to 13 share.

use std::ops::RangeInclusive;

use anyhow::Result;
use gradus_core::queue::Policy;
use gradus_core::{Convergence, Model, Stream, stream};
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel, Series};
use sim::{Chooser, Errors, Invented, Step};

use super::Lab;
use super::findings::Findings;
use crate::repeats::{Band, repeat};

pub const RANDOM: (Chooser, &str) = (Chooser::Policy(Policy::Random), "random");
pub const ENTROPY: (Chooser, &str) = (Chooser::Policy(Policy::Entropy), "entropy");
pub const DEVIATION: (Chooser, &str) = (Chooser::Policy(Policy::Deviation), "largest deviation");
pub const ORACLE: (Chooser, &str) = (Chooser::Oracle, "oracle");
pub const KNOWN_AXIS: &str = "grades known to the model (%)";

pub type Measure = fn(Errors) -> Option<f64>;

/// The classes that an experiment is repeated on. Run i has the same class for every model and policy.
pub struct Classes<'a> {
    pub lab: &'a Lab,
    pub runs: usize,
    pub schedule: &'a [usize],
    pub invent: &'a (dyn Fn(&mut Stream) -> Result<Invented, sim::Error> + Sync),
}

pub struct Curve {
    pub model: &'static str,
    pub policy: &'static str,
    /// The percentage known at each step.
    pub known: Vec<f64>,
    runs: Vec<Vec<Step>>,
}

impl Classes<'_> {
    pub fn curve(
        &self,
        name: &'static str,
        model: &impl Model,
        (chooser, policy): (Chooser, &'static str),
    ) -> Result<Curve> {
        let seed = self.lab.seed;
        let runs = repeat(&format!("{name}, {policy}"), self.runs, |index| {
            Ok((self.invent)(&mut stream(seed, index))?.reveal(
                model,
                chooser,
                self.schedule,
                seed ^ (index + 1) << 32,
            )?)
        })?;
        let all = self.schedule.last().copied().unwrap_or(1) as f64;
        Ok(Curve {
            model: name,
            policy,
            known: self.schedule.iter().map(|&known| 100.0 * known as f64 / all).collect(),
            runs,
        })
    }
}

impl Curve {
    pub fn bands(&self, measure: Measure) -> impl Iterator<Item = (f64, Band)> {
        let band = move |step: usize| Band::of(self.runs.iter().filter_map(|run| measure(run[step].errors?)));
        self.known.iter().enumerate().map(move |(step, &known)| (known, band(step))).filter(|(_, band)| band.runs > 0)
    }

    /// Each run's mean over the steps within a range of known percentages.
    pub fn within(&self, measure: Measure, range: RangeInclusive<f64>) -> Vec<f64> {
        let of_run = |run: &Vec<Step>| {
            let steps = run.iter().zip(&self.known).filter(|(_, known)| range.contains(known));
            Band::of(steps.filter_map(|(step, _)| measure(step.errors?))).mean
        };
        self.runs.iter().map(of_run).collect()
    }

    pub fn convergence(&self) -> impl Iterator<Item = Convergence> {
        self.runs.iter().flatten().filter_map(|step| step.convergence)
    }
}

/// A figure's panels, and the table of the same numbers.
#[derive(Default)]
pub struct Sheet {
    panels: Vec<Panel>,
    series: Vec<Series>,
    rows: Vec<[Cell<'static>; 9]>,
    /// The rows from here on belong to the panel being drawn.
    first_row: usize,
}

impl Sheet {
    pub fn add(
        &mut self,
        curve: &Curve,
        (name, measure): (&'static str, Measure),
        style: impl FnOnce(Vec<[f64; 4]>) -> Series,
    ) {
        for (known, band) in curve.bands(measure) {
            let ([x, mean, low, high], [model, policy]) =
                (band.at(known).map(Cell::from), [curve.model, curve.policy].map(Cell::from));
            self.rows.push([Cell::Empty, model, policy, name.into(), x, mean, low, high, band.runs.into()]);
        }
        self.series.push(style(curve.bands(measure).map(|(known, band)| band.at(known)).collect()));
    }

    /// Puts what was added since the last panel into a new one.
    pub fn panel(&mut self, title: &str, y_label: &str) {
        self.rows[self.first_row..].iter_mut().for_each(|row| row[0] = title.to_owned().into());
        self.first_row = self.rows.len();
        self.panels.push(Panel::new(title, KNOWN_AXIS, y_label, std::mem::take(&mut self.series)));
    }

    pub fn save(self, lab: &Lab, findings: &Findings, title: &str, subtitle: &str) -> Result<()> {
        let title = format!("Figure {}. {title}", findings.figure);
        lab.folder
            .figure(&findings.stem(), &plot::figure(&title, subtitle, &self.panels, self.panels.len().min(2))?)?;
        let columns = ["panel", "model", "policy", "measure", "percent_known", "mean", "low", "high", "runs"];
        lab.folder.table(&findings.stem(), &Table::new(columns, self.rows))
    }
}
