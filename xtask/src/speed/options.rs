//! The command line of `cargo xtask speed`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Part {
    Samplers,
    Posteriors,
    Grading,
    Essays,
    Page,
    Platforms,
}

#[derive(Args)]
pub struct Options {
    /// Called as `PROGRAM DIR MODEL SAMPLER --seed N`; prints what `cargo xtask sample` does. SAMPLER is cmdstan,
    /// cmdstan-dense, nutpie or nutpie-lowrank
    #[arg(long, value_name = "PROGRAM")]
    pub(super) peers: Option<PathBuf>,
    /// Also time the samplers on these public models: a folder of folders, each with a data.json and a reference.csv
    #[arg(long, value_name = "DIR")]
    pub(super) posteriors: Option<PathBuf>,
    /// Run one part alone
    #[arg(long)]
    pub(super) only: Option<Part>,
    /// Time essays on the first set here, as `cargo xtask essays` takes it [default: an invented corpus]
    #[arg(long, value_name = "DIR")]
    pub(super) essays: Option<PathBuf>,
    /// Also time the essays with this encoder
    #[arg(long, value_name = "NAME_OR_DIR")]
    pub(super) encoder: Option<String>,
    /// A Python with torch and transformers, which runs the same encoder beside it
    #[arg(long, value_name = "PROGRAM", requires = "encoder")]
    pub(super) python: Option<PathBuf>,
    /// Each figure is the median of this many seeds
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) seeds: u64,
    /// Where the classes, tables and plot go
    #[arg(long, default_value = "target/speed", value_name = "DIR")]
    pub(super) out: PathBuf,
}
