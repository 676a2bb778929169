//! Error against the number of known grades, over repeated classes: what figures 10 to 13 share.

use std::ops::RangeInclusive;

use anyhow::Result;
use gradus_core::queue::Policy;
use gradus_core::{Convergence, Model, Stream, stream};
use sim::{Chooser, Errors, Invented, Step};

use crate::repeats::{Band, finite_mean, repeat};

/// A way to choose the next grade to reveal, with its name in figures and tables.
#[derive(Clone, Copy)]
pub struct NamedPolicy {
    pub name: &'static str,
    chooser: Chooser,
}

pub const RANDOM: NamedPolicy = NamedPolicy { name: "random", chooser: Chooser::Policy(Policy::Random) };
pub const ENTROPY: NamedPolicy = NamedPolicy { name: "entropy", chooser: Chooser::Policy(Policy::Entropy) };
pub const DEVIATION: NamedPolicy =
    NamedPolicy { name: "largest deviation", chooser: Chooser::Policy(Policy::Deviation) };
pub const ORACLE: NamedPolicy = NamedPolicy { name: "oracle", chooser: Chooser::Oracle };

/// A measure of a fit's error, with its name in tables.
#[derive(Clone, Copy)]
pub struct Measure {
    pub name: &'static str,
    pub read: fn(Errors) -> Option<f64>,
}

impl Measure {
    fn at(self, step: &Step) -> Option<f64> {
        step.errors.and_then(self.read)
    }
}

/// Reveals the teacher's grades step by step, in repeated classes. Run i has the same class for every model and policy.
pub struct Experiment<'a> {
    pub seed: u64,
    pub runs: usize,
    /// The number of known grades at each step, up to the whole class.
    pub schedule: &'a [usize],
    pub invent: &'a (dyn Fn(&mut Stream) -> Result<Invented, sim::Error> + Sync),
}

/// The errors of one model under one policy, at each step of each run.
pub struct Curve {
    pub model: &'static str,
    pub policy: &'static str,
    /// The percentage of the grades that is known at each step.
    percent_known: Vec<f64>,
    runs: Vec<Vec<Step>>,
}

/// A curve at one step, over all runs.
#[derive(Clone, Copy)]
pub struct CurvePoint {
    pub percent_known: f64,
    pub error: Band,
}

impl Experiment<'_> {
    pub fn curve(&self, model_name: &'static str, model: &impl Model, policy: NamedPolicy) -> Result<Curve> {
        let runs = repeat(&format!("{model_name}, {}", policy.name), self.runs, |index| {
            let invented = (self.invent)(&mut stream(self.seed, index))?;
            // The run's number goes into the high bits, so that its fits share no stream with the classes.
            let fit_seed = self.seed ^ ((index + 1) << 32);
            Ok(invented.reveal(model, policy.chooser, self.schedule, fit_seed)?)
        })?;
        let class_size = self.schedule.last().copied().unwrap_or(1) as f64;
        let percent_known = self.schedule.iter().map(|&known| 100.0 * known as f64 / class_size).collect();
        Ok(Curve { model: model_name, policy: policy.name, percent_known, runs })
    }

    /// One model's curve under each of the policies.
    pub fn curves(&self, model_name: &'static str, model: &impl Model, policies: &[NamedPolicy]) -> Result<Vec<Curve>> {
        policies.iter().map(|&policy| self.curve(model_name, model, policy)).collect()
    }
}

impl Curve {
    pub fn uses_oracle(&self) -> bool {
        self.policy == ORACLE.name
    }

    /// The steps at which any run has an error to measure.
    pub fn points(&self, measure: Measure) -> Vec<CurvePoint> {
        let mut points = Vec::new();
        for (step, &percent_known) in self.percent_known.iter().enumerate() {
            let error = Band::of(self.runs.iter().filter_map(|run| measure.at(&run[step])));
            if error.runs > 0 {
                points.push(CurvePoint { percent_known, error });
            }
        }
        points
    }

    /// Each run's mean error over the steps within a range of known percentages.
    pub fn run_means(&self, measure: Measure, percent_known: RangeInclusive<f64>) -> Vec<f64> {
        let mean_of_run = |run: &Vec<Step>| {
            let steps = run.iter().zip(&self.percent_known).filter(|(_, known)| percent_known.contains(known));
            finite_mean(steps.filter_map(|(step, _)| measure.at(step)))
        };
        self.runs.iter().map(mean_of_run).collect()
    }

    /// The diagnostics of every fit that ran a sampler.
    pub fn convergence(&self) -> impl Iterator<Item = Convergence> {
        self.runs.iter().flatten().filter_map(|step| step.convergence)
    }
}
