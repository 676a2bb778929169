//! `cargo xtask reproduce`: the figures of "Probabilistic Models for Competence Assessment in Education", and the
//! table of the essay paper.

mod comparison;
mod curve_figure;
mod curves;
mod diagrams;
mod essays;
mod findings;
mod half_accurate;
mod paas_curves;
mod predictive;
mod report;
mod rmse;
mod setup;
mod sketch;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;

use self::essays::EssayFindings;
use self::findings::Findings;
use self::setup::{FIGURES, Setup};
use crate::folder::Folder;

#[derive(Args)]
pub struct Options {
    /// Where the figures, tables and report go
    #[arg(long, default_value = "target/reproduce", value_name = "DIR")]
    out: PathBuf,
    /// Fewer repeats and shorter chains
    #[arg(long)]
    quick: bool,
    /// Redo only this figure, and keep the others in the report; may be repeated
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(FIGURES)))]
    figure: Vec<u8>,
    /// Run the essay paper on these folders, as `cargo xtask essays` takes them [default: an invented corpus]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    essays: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let setup = Setup { folder: Folder::create(&options.out)?, quick: options.quick, seed: options.seed };
    let started = Instant::now();
    if options.figure.is_empty() || !options.essays.is_empty() {
        EssayFindings::measure_and_save(&setup, &options.essays)?;
    }
    for figure in (1..=FIGURES).filter(|figure| options.figure.is_empty() || options.figure.contains(figure)) {
        eprintln!("figure {figure} of {FIGURES}");
        let findings = match figure {
            8 => predictive::pg1(&setup)?,
            9 => predictive::bivariate(&setup)?,
            10 => rmse::pg1(&setup)?,
            11 => rmse::bivariate(&setup)?,
            12 => paas_curves::figure(&setup)?,
            13 => comparison::figure(&setup)?,
            _ => diagrams::figure(&setup, figure)?,
        };
        findings.save(&setup.folder)?;
    }
    let figures = Findings::load_all(&setup.folder);
    let essays = EssayFindings::load(&setup.folder);
    report::write(&setup.folder, &figures, essays.as_ref())?;
    eprintln!("done in {:.0} s", started.elapsed().as_secs_f64());
    println!("{}", setup.folder.path("report.html").display());
    Ok(())
}
