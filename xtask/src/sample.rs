//! `cargo xtask sample`: one chain, measured the way CmdStan and nutpie are.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bayes_core::{Model, Nuts, Posterior};
use clap::{Args, ValueEnum};
use cpu_time::ProcessTime;
use gradus_core::{Scale, measures};
use gradus_io::{Sources, write_whole};
use pg_bivariate::{BivariateSettings, Form};
use pg1_bias::Pg1;

use crate::reference::Reference;

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum ClassModel {
    Pg1,
    Bivariate,
    BivariateRepaired,
}

#[derive(Args)]
pub struct Options {
    /// Holds reviews.csv and teacher.csv, in the units of 0..10; or a public model's data.json and reference.csv
    folder: PathBuf,
    /// pg1, bivariate or bivariate_repaired for a class; or the name of a public model, such as wells
    model: String,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    warmup: usize,
    #[arg(long, default_value_t = 1000)]
    draws: usize,
    /// The LKJ shape of the bivariate models
    #[arg(long, default_value_t = 1.0)]
    eta: f64,
    /// Write the draws as CSV, one column a parameter
    #[arg(long, value_name = "FILE")]
    draws_out: Option<PathBuf>,
    /// Write the draws in Stan's CSV layout, which ArviZ reads
    #[arg(long, value_name = "FILE")]
    stan_csv: Option<PathBuf>,
}

/// The model of the class in a folder, whose grades may pass the ends of 0..10.
pub fn density(folder: &Path, model: ClassModel, eta: f64) -> Result<Model> {
    let mut sources = Sources::new([folder.join("reviews.csv")]);
    let teacher = folder.join("teacher.csv");
    if teacher.exists() {
        sources.teacher.push(teacher);
    }
    sources.scale = Some(Scale::TEN.open());
    let class = sources.read()?.records.class(false)?;
    let form = match model {
        ClassModel::Pg1 => return Ok(Pg1::default().density(&class)?),
        ClassModel::Bivariate => Form::Paper,
        ClassModel::BivariateRepaired => Form::Repaired,
    };
    let mut settings = BivariateSettings::default();
    settings.eta = eta;
    settings.form = form;
    Ok(settings.check()?.density(&class)?)
}

/// The most memory that this process has held, where the system tells.
pub fn peak_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let high_water_mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kib: u64 = high_water_mark.split_whitespace().next()?.parse().ok()?;
    Some((kib + 512) / 1024)
}

pub fn run(options: &Options) -> Result<()> {
    let class_model = ClassModel::from_str(&options.model, false).ok();
    let density = match class_model {
        Some(model) => density(&options.folder, model, options.eta)?,
        None => gradus_benches::public_model(&options.model, &options.folder)?,
    };
    let started = ProcessTime::now();
    let posterior = Nuts::new(1, options.warmup, options.draws).sample(&density, options.seed)?;
    let cpu_seconds = started.elapsed().as_secs_f64();
    let peak_mib = peak_mib();

    let columns = match class_model {
        Some(_) => posterior.names().iter().cloned().enumerate().map(|(index, name)| Column { name, index }).collect(),
        None => reference_columns(&options.folder, &posterior)?,
    };
    let summaries = posterior.summaries();
    let ess: Vec<f64> = columns.iter().map(|column| summaries[column.index].ess_bulk).collect();
    let min_ess = ess.iter().copied().fold(f64::NAN, f64::min);
    let gradients = posterior.states()[0].gradients;
    let round = |value: f64, digits: i32| (value * 10_f64.powi(digits)).round() / 10_f64.powi(digits);
    let result = serde_json::json!({
        "model": options.model,
        "sampler": "bayes-core",
        "parameters": ess.len(),
        "warmup": options.warmup,
        "draws": options.draws,
        "cpu_seconds": round(cpu_seconds, 4),
        "gradients": gradients,
        "us_per_gradient": round(1e6 * cpu_seconds / gradients as f64, 2),
        "min_ess": round(min_ess, 1),
        "median_ess": measures::median(ess).map(|median| round(median, 1)),
        "min_ess_per_cpu_second": round(min_ess / cpu_seconds, 2),
        "divergences": posterior.divergences(),
        "peak_mib": peak_mib,
    });
    println!("{result}");
    if let Some(path) = &options.draws_out {
        write_whole(path, |out| write_draws(&posterior, &columns, out))?;
    }
    if let Some(path) = &options.stan_csv {
        write_whole(path, |out| posterior.write_stan_csv(0, out))?;
    }
    Ok(())
}

/// A value that is measured and written.
struct Column {
    name: String,
    /// Its place among the posterior's values.
    index: usize,
}

/// The values that a public model's reference lists, under its names.
fn reference_columns(folder: &Path, posterior: &Posterior) -> Result<Vec<Column>> {
    let column = |reference: Reference| Ok(Column { index: reference.index_in(posterior)?, name: reference.parameter });
    Reference::read_all(folder)?.into_iter().map(column).collect()
}

fn write_draws(posterior: &Posterior, columns: &[Column], out: impl std::io::Write) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    for draw in posterior.draws().rows() {
        writer.write_record(columns.iter().map(|column| draw[column.index].to_string()))?;
    }
    writer.flush()
}
