//! `cargo xtask essays`: "Automatic Essay Grading with Probabilistic Latent Semantic Analysis", and what goes beyond
//! it.

mod beyond;
mod fitting;
mod gaming;
mod opinions;
mod paper;
mod set;

use std::path::PathBuf;

use aea::Language;
use anyhow::Result;
use clap::Args;
use gradus_io::Table;

pub use self::fitting::{FitOptions, fit};
pub use self::paper::Table2;
pub use self::set::{EssaySet, GradedEssay, SCORED_ESSAYS};
use crate::folder::Folder;

#[derive(Args)]
pub struct Options {
    /// Folders with essays.csv (id,text,grade) and perhaps material.txt, or their parent [default: an invented corpus]
    #[arg(value_name = "DIR")]
    sets: Vec<PathBuf>,
    /// Random splits of each set into scored essays and 600 others
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    splits: u64,
    /// Also measure `auto`, the paper's future work and, with two sets or more, cheating
    #[arg(long)]
    beyond: bool,
    /// Measure only `auto`: with other marks, and against cheating. It needs no material
    #[arg(long, conflicts_with = "beyond")]
    auto: bool,
    /// [default: that of the essays]
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Where the tables go
    #[arg(long, default_value = "target/essays", value_name = "DIR")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let sets = EssaySet::load_all(&options.sets, options.language)?;
    let folder = Folder::create(&options.out)?;
    if options.auto {
        opinions::run(&sets, options.splits, &folder)?;
        return gaming::run(&sets, options.splits, &folder);
    }
    let results = Table2::measure(&sets, options.splits)?;
    folder.show_table("table2", &results.table())?;
    let claims = results.claims();
    let claim_rows =
        claims.iter().map(|claim| [&claim.statement, &claim.paper, &claim.measured, claim.verdict()].map(Into::into));
    folder.show_table("claims", &Table::new(["claim", "paper", "measured", "holds"], claim_rows))?;
    if options.beyond {
        beyond::run(&sets, options.splits, &folder)?;
        gaming::run(&sets, options.splits, &folder)?;
    }
    Ok(())
}
