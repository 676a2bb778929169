//! One chain of our sampler or of a peer, run as a program of its own.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gradus_core::measures::median;
use serde::Deserialize;

use super::options::Options;

/// The name of our own sampler, among those of its peers.
pub const OUR_SAMPLER: &str = "bayes-core";

/// What `cargo xtask sample` and its peers print.
#[derive(Deserialize)]
pub struct ChainTiming {
    pub cpu_seconds: f64,
    pub us_per_gradient: f64,
    pub min_ess: f64,
    pub min_ess_per_cpu_second: f64,
}

/// Runs one chain on the data in a folder. Gives nothing for a peer if no program for peers was given.
pub fn time_chain(
    options: &Options,
    class: &Path,
    model: &str,
    sampler: &str,
    seed: u64,
) -> Result<Option<ChainTiming>> {
    let mut command;
    if sampler == OUR_SAMPLER {
        command = Command::new(std::env::current_exe()?);
        command.arg("sample").arg(class).arg(model);
    } else if let Some(peers) = &options.peers {
        command = Command::new(peers);
        command.arg(class).arg(model).arg(sampler);
    } else {
        return Ok(None);
    }
    command.args(["--seed", &seed.to_string()]);
    let output = command.output().with_context(|| format!("{command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Some(serde_json::from_slice(&output.stdout)?))
}

/// The chains of each sampler, one for each seed. The samplers take turns, so that a change in the machine's load
/// meets them all.
pub fn time_in_turn(options: &Options, folder: &Path, model: &str, samplers: &[&str]) -> Result<Vec<Vec<ChainTiming>>> {
    let mut chains_by_sampler: Vec<Vec<ChainTiming>> = samplers.iter().map(|_| Vec::new()).collect();
    for seed in 1..=options.seeds {
        eprintln!("{model} on {}, seed {seed}", folder.display());
        for (sampler, chains) in samplers.iter().zip(&mut chains_by_sampler) {
            chains.extend(time_chain(options, folder, model, sampler, seed)?);
        }
    }
    Ok(chains_by_sampler)
}

/// The median of the chains' least effective sample sizes for each CPU second.
pub fn median_rate(chains: &[ChainTiming]) -> Option<f64> {
    median(chains.iter().map(|chain| chain.min_ess_per_cpu_second))
}
