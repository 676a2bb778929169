//! `cargo xtask speed`: whole programs, timed from outside and in turn with their peers.

mod essays;
mod grading;
mod page;
mod program;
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
    Essays,
    Page,
}

#[derive(Args)]
pub struct Options {
    /// Called as `PROGRAM DIR MODEL cmdstan|nutpie --seed N`; prints what `cargo xtask sample` does
    #[arg(long, value_name = "PROGRAM")]
    peers: Option<PathBuf>,
    /// Run one part alone
    #[arg(long)]
    only: Option<Part>,
    /// Time essays on the first set here, as `cargo xtask essays` takes it [default: an invented corpus]
    #[arg(long, value_name = "DIR")]
    essays: Option<PathBuf>,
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
    // In this order while this process is still small: a child's peak memory is never below its parent's.
    let parts = [Part::Grading, Part::Essays, Part::Page, Part::Samplers];
    parts.into_iter().filter(|&part| options.only.is_none_or(|only| only == part)).try_for_each(|part| match part {
        Part::Grading => grading::run(options, &folder),
        Part::Essays => essays::run(options, &folder),
        Part::Page => page::run(&folder),
        Part::Samplers => samplers::run(options, &folder),
    })
}
