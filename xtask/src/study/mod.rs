//! `cargo xtask study`: what the paper left open, for every model.

mod choosing;
mod coalition;
mod context;
mod holdout;
mod invented;
mod priors;
mod real;
mod recovery;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use self::context::Study;
use self::holdout::RealClass;
use crate::folder::{Folder, folders_with};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Error against the share of lazy, random and colluding graders
    Trouble,
    /// Error against reviews per submission and class size
    Size,
    /// What colluders gain, and who is flagged
    Coalition,
    /// How well each model finds the graders' true biases, spreads and correlations
    Recovery,
    /// Error and coverage on real classes
    Real,
    /// The default model with its settings chosen on the other classes
    Priors,
    /// The policies for what to grade next, on real classes
    Choosing,
}

#[derive(Args)]
pub struct Options {
    /// Real classes: folders with reviews.csv, teacher.csv and scales.csv, or one folder of such folders
    classes: Vec<PathBuf>,
    /// Run only this part; may be repeated
    #[arg(long)]
    only: Vec<Part>,
    /// Fewer repeats
    #[arg(long)]
    quick: bool,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where the figures and tables go
    #[arg(long, default_value = "target/study", value_name = "DIR")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let study = Study { folder: Folder::create(&options.out)?, quick: options.quick, seed: options.seed };
    let folders = if options.classes.is_empty() { Vec::new() } else { folders_with("teacher.csv", &options.classes)? };
    let classes = folders.iter().map(|folder| RealClass::load(folder)).collect::<Result<Vec<_>>>()?;
    let parts = if options.only.is_empty() { Part::value_variants() } else { &options.only };
    for part in parts {
        match part {
            Part::Trouble => invented::trouble(&study)?,
            Part::Size => invented::size(&study)?,
            Part::Coalition => coalition::run(&study)?,
            Part::Recovery => recovery::run(&study)?,
            _ if classes.is_empty() => {
                ensure!(options.only.is_empty(), "this part needs a folder of real classes");
                eprintln!("no folder of real classes was given, so the parts on them are left out");
                break;
            }
            Part::Real => real::run(&study, &classes)?,
            Part::Priors => priors::run(&study, &classes)?,
            Part::Choosing => choosing::run(&study, &classes)?,
        }
    }
    Ok(())
}
