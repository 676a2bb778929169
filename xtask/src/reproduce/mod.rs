//! `cargo xtask reproduce`: the figures of "Probabilistic Models for Competence Assessment in Education", and the
//! table of the essay paper.

mod comparison;
mod curves;
mod diagrams;
mod essays;
mod findings;
mod paas_curves;
mod predictive;
mod report;
mod rmse;
mod sketch;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use bayes_core::Nuts;
use clap::Args;
use pg_bivariate::{Bivariate, BivariateSettings, Form};
use pg1_bias::{Pg1, Pg1Settings};

use self::essays::Essays;
pub use self::findings::Claim;
use self::findings::Findings;
use crate::folder::Folder;

const STUDENTS: usize = 50;
const REVIEWS: usize = 5;
const PG1: &str = "PG1-bias";
const FORMS: [(Form, &str); 2] =
    [(Form::Paper, "PG-bivariate as published"), (Form::Repaired, "PG-bivariate repaired")];

#[derive(Args)]
pub struct Options {
    /// Where the figures, tables and report go
    #[arg(long, default_value = "target/reproduce", value_name = "DIR")]
    out: PathBuf,
    /// Fewer repeats and shorter chains
    #[arg(long)]
    quick: bool,
    /// Redo only this figure, and keep the others in the report; may be repeated
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=13))]
    figure: Vec<u8>,
    /// Run the essay paper on these folders, as `cargo xtask essays` takes them [default: an invented corpus]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    essays: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// How much is run, and where it goes.
struct Lab {
    folder: Folder,
    quick: bool,
    seed: u64,
}

impl Lab {
    fn pick<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    fn pg1(&self) -> Result<Pg1> {
        let mut settings = Pg1Settings::default();
        settings.nuts = self.pick(Nuts::new(2, 500, 1000), Nuts::new(2, 250, 400));
        Ok(settings.check()?)
    }

    fn bivariate(&self, form: Form) -> Result<Bivariate> {
        let mut settings = BivariateSettings::default();
        (settings.form, settings.nuts) = (form, self.pick(Nuts::new(2, 300, 200), Nuts::new(1, 200, 100)));
        // Where a form is close to improper, every trajectory runs to the limit, and a longer one mends nothing.
        settings.nuts.max_depth = self.pick(7, 6);
        Ok(settings.check()?)
    }

    /// The numbers of known grades at which the Bayesian models are refitted.
    fn schedule(&self) -> &'static [usize] {
        self.pick(&[0, 2, 5, 10, 15, 20, 25, 32, 40, 50], &[0, 2, 5, 10, 25, 40, 50])
    }
}

fn stem(figure: u8) -> String {
    format!("fig{figure:02}")
}

pub fn run(options: &Options) -> Result<()> {
    let (lab, started) =
        (Lab { folder: Folder::create(&options.out)?, quick: options.quick, seed: options.seed }, Instant::now());
    if options.figure.is_empty() || !options.essays.is_empty() {
        Essays::run(&lab, &options.essays)?;
    }
    for figure in (1..=13).filter(|figure| options.figure.is_empty() || options.figure.contains(figure)) {
        eprintln!("figure {figure} of 13");
        let findings = match figure {
            8 => predictive::pg1(&lab)?,
            9 => predictive::bivariate(&lab)?,
            10 => rmse::pg1(&lab)?,
            11 => rmse::bivariate(&lab)?,
            12 => paas_curves::figure(&lab)?,
            13 => comparison::figure(&lab)?,
            _ => diagrams::figure(&lab, figure)?,
        };
        findings.save(&lab.folder)?;
    }
    report::write(&lab.folder, &Findings::load_all(&lab.folder), Essays::load(&lab.folder).as_ref())?;
    eprintln!("done in {:.0} s", started.elapsed().as_secs_f64());
    println!("{}", lab.folder.path("report.html").display());
    Ok(())
}
