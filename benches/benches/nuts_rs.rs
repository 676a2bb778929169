//! `bayes-core`'s sampler beside `nuts-rs`, both with default settings and on the same gradient.
//!
//! `cargo bench --bench nuts_rs -- DIR`, where the absolute path DIR holds a folder for each public model.

#![allow(clippy::print_stdout, reason = "a benchmark prints its result")]

use std::collections::HashMap;

use anyhow::{Context, Result};
use bayes_core::diagnostics::Summary;
use bayes_core::{LogDensity, Model, Nuts, Workspace};
use cpu_time::ProcessTime;
use gradus_core::measures::{mean, median};
use ndarray::{Array3, ArrayView3, Axis};
use nuts_rs::rand::rngs::StdRng;
use nuts_rs::rand::{RngExt, SeedableRng};
use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings};

/// Each figure is the median over this many seeds.
const SEEDS: u64 = 9;
const WARMUP: usize = 1000;
const DRAWS: usize = 1000;

/// A `bayes-core` model as a density for `nuts-rs`.
struct Adapter<'a> {
    model: &'a Model,
    workspace: Workspace,
}

#[derive(Debug, thiserror::Error)]
#[error("the density is not finite")]
struct NotFinite;

impl LogpError for NotFinite {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl HasDims for Adapter<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.model.dim() as u64)])
    }
}

impl CpuLogpFunc for Adapter<'_> {
    type LogpError = NotFinite;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.model.dim()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NotFinite> {
        let log_density = self.model.gradient(&mut self.workspace, position, gradient);
        if log_density.is_finite() { Ok(log_density) } else { Err(NotFinite) }
    }

    fn expand_vector<R: nuts_rs::rand::Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}

/// How one chain did.
struct Measurement {
    /// The least bulk ESS of the reported values.
    min_ess: f64,
    cpu_seconds: f64,
}

/// The medians of several chains' measurements.
struct Medians {
    min_ess: f64,
    ess_per_second: f64,
}

impl Medians {
    fn of(chains: &[Measurement]) -> Self {
        Self {
            min_ess: median(chains.iter().map(|chain| chain.min_ess)).unwrap_or(f64::NAN),
            ess_per_second: median(chains.iter().map(|chain| chain.min_ess / chain.cpu_seconds)).unwrap_or(f64::NAN),
        }
    }
}

fn min_ess(draws: ArrayView3<'_, f64>) -> f64 {
    draws.axis_iter(Axis(2)).map(|values| Summary::of(values).ess_bulk).fold(f64::NAN, f64::min)
}

fn run_bayes_core(model: &Model, seed: u64) -> Result<Measurement> {
    let started = ProcessTime::now();
    let posterior = Nuts::new(1, WARMUP, DRAWS).sample(model, seed)?;
    let cpu_seconds = started.elapsed().as_secs_f64();
    Ok(Measurement { min_ess: min_ess(posterior.draws()), cpu_seconds })
}

/// One chain of `nuts-rs`. Turning its positions into reported values is not timed.
fn run_nuts_rs(model: &Model, seed: u64) -> Result<Measurement> {
    let started = ProcessTime::now();
    let mut rng = StdRng::seed_from_u64(seed);
    let settings = DiagNutsSettings { num_tune: WARMUP as u64, num_draws: DRAWS as u64, ..Default::default() };
    let density = Adapter { model, workspace: model.workspace() };
    let mut chain = settings.new_chain(0, CpuMath::new(density), &mut rng)?;
    let start: Vec<f64> = (0..model.dim()).map(|_| rng.random_range(-2.0..2.0)).collect();
    chain.set_position(&start)?;
    let mut positions = Vec::new();
    for _ in 0..WARMUP + DRAWS {
        let (position, _) = chain.draw()?;
        positions.push(position);
    }
    let cpu_seconds = started.elapsed().as_secs_f64();

    let mut draws = Array3::zeros((1, DRAWS, model.names().len()));
    let mut workspace = model.workspace();
    for (mut row, position) in draws.rows_mut().into_iter().zip(&positions[WARMUP..]) {
        let values = row.as_slice_mut().context("a row is not contiguous")?;
        model.report(&mut workspace, position, &mut gradus_core::stream(seed, 0), values);
    }
    Ok(Measurement { min_ess: min_ess(draws.view()), cpu_seconds })
}

fn main() -> Result<()> {
    let Some(parent) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        println!("nuts_rs: skipped; it takes the folder of the public models");
        return Ok(());
    };
    let entries = std::fs::read_dir(&parent).with_context(|| format!("cannot read {parent}: give an absolute path"))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.retain(|folder| folder.join("data.json").exists());
    folders.sort();
    println!("| model | bayes-core: ESS | ESS/s | nuts-rs: ESS | ESS/s | ratio |\n|---|--:|--:|--:|--:|--:|");
    let mut ln_ratios = Vec::new();
    for folder in &folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let model = gradus_benches::public_model(&name, folder)?;
        // The samplers take turns, so that a change in the machine's load meets both.
        let mut our_chains = Vec::new();
        let mut their_chains = Vec::new();
        for seed in 1..=SEEDS {
            our_chains.push(run_bayes_core(&model, seed)?);
            their_chains.push(run_nuts_rs(&model, seed)?);
        }
        let Medians { min_ess: our_ess, ess_per_second: our_rate } = Medians::of(&our_chains);
        let Medians { min_ess: their_ess, ess_per_second: their_rate } = Medians::of(&their_chains);
        let ratio = our_rate / their_rate;
        println!("| {name} | {our_ess:.0} | {our_rate:.0} | {their_ess:.0} | {their_rate:.0} | {ratio:.2} |");
        ln_ratios.push(ratio.ln());
    }
    println!("| geometric mean | | | | | {:.2} |", mean(ln_ratios).context("no folder holds a data.json")?.exp());
    Ok(())
}
