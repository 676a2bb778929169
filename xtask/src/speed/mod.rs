//! `cargo xtask speed`: whole programs, timed from outside and in turn with their peers.

mod grading;
mod samplers;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde::Deserialize;

use crate::folder::Folder;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Samplers,
    Grading,
}

#[derive(Args)]
pub struct Options {
    /// Called as `PROGRAM DIR MODEL cmdstan|nutpie --seed N`; prints what `cargo xtask sample` does
    #[arg(long, value_name = "PROGRAM")]
    peers: Option<PathBuf>,
    /// Run one half alone
    #[arg(long)]
    only: Option<Part>,
    /// Each figure is the median of this many seeds
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Where the classes, tables and plot go
    #[arg(long, default_value = "target/speed", value_name = "DIR")]
    out: PathBuf,
}

/// What `cargo xtask sample` and its peers print.
#[derive(Deserialize)]
struct Chain {
    cpu_seconds: f64,
    us_per_gradient: f64,
    min_ess: f64,
    min_ess_per_cpu_second: f64,
}

impl Options {
    /// One chain of a sampler. Nothing for a peer if none was given.
    fn chain(&self, class: &Path, model: &str, sampler: &str, seed: u64) -> Result<Option<Chain>> {
        let mut command = match (sampler, &self.peers) {
            (samplers::OURS, _) => Command::new(std::env::current_exe()?),
            (_, Some(peers)) => Command::new(peers),
            (_, None) => return Ok(None),
        };
        let is_ours = sampler == samplers::OURS;
        command.args(is_ours.then_some("sample")).arg(class).arg(model).args((!is_ours).then_some(sampler));
        let output = command.args(["--seed", &seed.to_string()]).output().with_context(|| format!("{command:?}"))?;
        ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(Some(serde_json::from_slice(&output.stdout)?))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let folder = Folder::create(&options.out)?;
    // Grading comes first, while this process is small: a child's peak memory is never below its parent's.
    if options.only != Some(Part::Samplers) {
        grading::run(options, &folder)?;
    }
    if options.only != Some(Part::Grading) {
        samplers::run(options, &folder)?;
    }
    Ok(())
}
