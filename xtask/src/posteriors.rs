//! `cargo xtask posteriors`: NUTS against reference posteriors, in Monte Carlo standard errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bayes_core::diagnostics::Summary;
use bayes_core::{Model, Nuts, Posterior};
use clap::Args;
use gradus_core::measures::rmse;
use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::Deserialize;

use crate::folder::{folders_with, name_of};
use crate::sample::{self, Which};

/// Of 7,000 comparisons with a correct sampler, one passes this in about one run of twenty.
const LIMIT: f64 = 4.5;

#[derive(Args)]
pub struct Options {
    /// Folders with a reference.csv, or one folder of such folders
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draws of each of the four chains
    #[arg(long, default_value_t = 5000)]
    draws: usize,
}

#[derive(Deserialize)]
struct Reference {
    parameter: String,
    mean: f64,
    sd: f64,
    q05: f64,
    q50: f64,
    q95: f64,
    mcse_mean: f64,
}

fn model(folder: &Path) -> Result<Model> {
    let name = name_of(folder)?;
    match name.as_str() {
        "pg1-50" => sample::density(folder, Which::Pg1, 1.0),
        "bivariate-50-eta4" => sample::density(folder, Which::Bivariate, 4.0),
        "bivariate-50-repaired" => sample::density(folder, Which::BivariateRepaired, 1.0),
        _ => gradus_benches::public_model(&name, folder),
    }
}

/// The gaps in the mean, the deviation and the three quantiles, each over the standard error of both runs together.
fn gaps(draws: ArrayView2<'_, f64>, reference: &Reference) -> [f64; 5] {
    let ours = Summary::of(draws);
    // The reference gives the error of its mean alone. For the rest, it is taken to have the lesser of its mean's
    // effective size and ours for that quantity.
    let size = (reference.sd / reference.mcse_mean).powi(2);
    let both = |error: f64, spread: f64| error.hypot(error.max(spread / size.sqrt()));
    // A quantile is compared by the share of our draws under it.
    let quantile = |level: f64, edge: f64| {
        let under = Summary::of(draws.mapv(|x| f64::from(x <= edge)).view());
        (under.mean - level) / both(under.mcse_mean, (level * (1.0 - level)).sqrt())
    };
    [
        (ours.mean - reference.mean) / ours.mcse_mean.hypot(reference.mcse_mean),
        (ours.sd - reference.sd) / both(ours.mcse_sd, reference.sd / 2_f64.sqrt()),
        quantile(0.05, reference.q05),
        quantile(0.5, reference.q50),
        quantile(0.95, reference.q95),
    ]
}

/// Prints one row, and says whether the posterior agrees.
fn check(folder: &Path, posterior: &Posterior) -> Result<bool> {
    let references: Vec<Reference> =
        csv::Reader::from_path(folder.join("reference.csv"))?.deserialize().collect::<Result<_, _>>()?;
    let compare = |reference: &Reference| {
        let name = &reference.parameter;
        Ok(gaps(posterior.get(name).with_context(|| format!("the model reports no `{name}`"))?, reference))
    };
    let gaps: Vec<[f64; 5]> = references.par_iter().map(compare).collect::<Result<_>>()?;
    let agrees = gaps.iter().flatten().all(|gap| gap.abs() < LIMIT);
    let worst = |columns: std::ops::Range<usize>| {
        gaps.iter().flat_map(|row| &row[columns.clone()]).fold(0.0, |w, g| g.abs().max(w))
    };
    let health = posterior.health();
    println!(
        "| {} | {} | {:.1} | {:.1} | {:.1} | {:.2} | {} | {:.3} | {} |",
        name_of(folder)?,
        gaps.len(),
        worst(0..1),
        worst(1..2),
        worst(2..5),
        rmse(gaps.iter().flatten().copied()).unwrap_or(f64::NAN),
        health.divergences,
        health.max_rhat,
        if agrees { "yes" } else { "no" }
    );
    Ok(agrees)
}

pub fn run(options: &Options) -> Result<()> {
    let mut nuts = Nuts::new(4, 1000, options.draws);
    nuts.target_accept = 0.9;
    println!(
        "| posterior | values | worst mean | worst sd | worst quantile | rms gap | divergences | R-hat | agrees |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|---|");
    let mut failures = 0;
    for folder in folders_with("reference.csv", &options.folders)? {
        let model = model(&folder).with_context(|| folder.display().to_string())?;
        failures += usize::from(!check(&folder, &nuts.sample(&model, options.seed)?)?);
    }
    ensure!(failures == 0, "{failures} posteriors are more than {LIMIT} standard errors from their reference");
    Ok(())
}
