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

const SEEDS: u64 = 9;
const WARMUP: usize = 1000;
const DRAWS: usize = 1000;

struct Lent<'a>(&'a Model, Workspace);

#[derive(Debug, thiserror::Error)]
#[error("the density is not finite")]
struct NotFinite;

impl LogpError for NotFinite {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl HasDims for Lent<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.0.dim() as u64)])
    }
}

impl CpuLogpFunc for Lent<'_> {
    type LogpError = NotFinite;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.0.dim()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NotFinite> {
        Some(self.0.gradient(&mut self.1, position, gradient)).filter(|value| value.is_finite()).ok_or(NotFinite)
    }

    fn expand_vector<R: nuts_rs::rand::Rng + ?Sized>(
        &mut self,
        _: &mut R,
        x: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(x.to_vec())
    }
}

fn least_ess(draws: ArrayView3<'_, f64>) -> f64 {
    draws.axis_iter(Axis(2)).map(|values| Summary::of(values).ess_bulk).fold(f64::NAN, f64::min)
}

/// The least bulk ESS of the reported values, and the CPU seconds.
fn ours(model: &Model, seed: u64) -> Result<(f64, f64)> {
    let started = ProcessTime::now();
    let posterior = Nuts::new(1, WARMUP, DRAWS).sample(model, seed)?;
    let seconds = started.elapsed().as_secs_f64();
    Ok((least_ess(posterior.draws()), seconds))
}

/// The same for `nuts-rs`. Turning its positions into reported values is not timed.
fn theirs(model: &Model, seed: u64) -> Result<(f64, f64)> {
    let (started, mut rng) = (ProcessTime::now(), StdRng::seed_from_u64(seed));
    let settings = DiagNutsSettings { num_tune: WARMUP as u64, num_draws: DRAWS as u64, ..Default::default() };
    let mut chain = settings.new_chain(0, CpuMath::new(Lent(model, model.workspace())), &mut rng)?;
    chain.set_position(&(0..model.dim()).map(|_| rng.random_range(-2.0..2.0)).collect::<Vec<f64>>())?;
    let positions = (0..WARMUP + DRAWS).map(|_| Ok(chain.draw()?.0)).collect::<Result<Vec<_>>>()?;
    let seconds = started.elapsed().as_secs_f64();

    let (mut draws, mut workspace) = (Array3::zeros((1, DRAWS, model.names().len())), model.workspace());
    for (mut row, position) in draws.rows_mut().into_iter().zip(&positions[WARMUP..]) {
        let values = row.as_slice_mut().context("a row is not contiguous")?;
        model.report(&mut workspace, position, &mut gradus_core::stream(seed, 0), values);
    }
    Ok((least_ess(draws.view()), seconds))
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
    let mut ratios = Vec::new();
    for folder in &folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let model = gradus_benches::public_model(&name, folder)?;
        let runs =
            (1..=SEEDS).map(|seed| Ok([ours(&model, seed)?, theirs(&model, seed)?])).collect::<Result<Vec<_>>>()?;
        let [(our_ess, our_rate), (their_ess, their_rate)] = [0, 1].map(|side| {
            let middle = |of: fn((f64, f64)) -> f64| median(runs.iter().map(|run| of(run[side]))).unwrap_or(f64::NAN);
            (middle(|(ess, _)| ess), middle(|(ess, seconds)| ess / seconds))
        });
        let ratio = our_rate / their_rate;
        println!("| {name} | {our_ess:.0} | {our_rate:.0} | {their_ess:.0} | {their_rate:.0} | {ratio:.2} |");
        ratios.push(ratio.ln());
    }
    println!("| geometric mean | | | | | {:.2} |", mean(ratios).context("no folder holds a data.json")?.exp());
    Ok(())
}
