//! `cargo xtask posteriors`: NUTS against reference posteriors, in Monte Carlo standard errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bayes_core::diagnostics::Summary;
use bayes_core::{Model, Nuts, Posterior};
use clap::Args;
use gradus_core::measures::rmse;
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::folder::{folders_with, name_of};
use crate::reference::Reference;
use crate::sample::{self, ClassModel};

/// The gap, in standard errors, at which a posterior fails. Of 7,000 comparisons with a correct sampler, one passes
/// this in about one run of twenty.
const LIMIT: f64 = 4.5;
/// Above the sampler's default, against divergences. Most references were drawn at this or higher.
const TARGET_ACCEPT: f64 = 0.95;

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
    /// Print each model's leave-one-out cross-validation instead
    #[arg(long)]
    loo: bool,
}

/// The model that a folder's name stands for.
fn model(folder: &Path) -> Result<Model> {
    let name = name_of(folder)?;
    match name.as_str() {
        "pg1-50" => sample::density(folder, ClassModel::Pg1, 1.0),
        "bivariate-50-eta4" => sample::density(folder, ClassModel::Bivariate, 4.0),
        "bivariate-50-repaired" => sample::density(folder, ClassModel::BivariateRepaired, 1.0),
        _ => gradus_benches::public_model(&name, folder),
    }
}

/// How far one parameter's draws are from the reference, in standard errors of both runs together.
struct Gaps {
    mean: f64,
    sd: f64,
    /// The gaps at 5%, 50% and 95%.
    quantiles: [f64; 3],
}

impl Gaps {
    fn new(draws: ArrayView2<'_, f64>, reference: &Reference) -> Self {
        let ours = Summary::of(draws);
        // The reference gives the error of its mean alone. For the rest, it is taken to have the lesser of its mean's
        // effective size and ours for that quantity.
        let reference_ess = (reference.sd / reference.mcse_mean).powi(2);
        let joint_error = |our_error: f64, sd_of_one_draw: f64| {
            let reference_error = our_error.max(sd_of_one_draw / reference_ess.sqrt());
            our_error.hypot(reference_error)
        };
        // A quantile is compared by the share of our draws under it.
        let quantile_gap = |level: f64, quantile: f64| {
            let under = Summary::of(draws.mapv(|x| f64::from(x <= quantile)).view());
            (under.mean - level) / joint_error(under.mcse_mean, (level * (1.0 - level)).sqrt())
        };
        // One draw estimates a variance with the error sd²·√(kurtosis − 1), which heavy tails make far larger.
        let kurtosis = draws.mapv(|x| ((x - ours.mean) / ours.sd).powi(4)).mean().unwrap_or(f64::NAN);
        let error_of_sd = 0.5 * reference.sd * (kurtosis - 1.0).sqrt();
        Self {
            mean: (ours.mean - reference.mean) / ours.mcse_mean.hypot(reference.mcse_mean),
            sd: (ours.sd - reference.sd) / joint_error(ours.mcse_sd, error_of_sd),
            quantiles: [
                quantile_gap(0.05, reference.q05),
                quantile_gap(0.5, reference.q50),
                quantile_gap(0.95, reference.q95),
            ],
        }
    }

    fn all(&self) -> impl Iterator<Item = f64> {
        [self.mean, self.sd].into_iter().chain(self.quantiles)
    }
}

fn largest_magnitude(gaps: impl Iterator<Item = f64>) -> f64 {
    gaps.map(f64::abs).fold(0.0, f64::max)
}

/// Prints one row, and says whether the posterior agrees with its reference.
fn check(folder: &Path, posterior: &Posterior) -> Result<bool> {
    let references = Reference::read_all(folder)?;
    let compare = |reference: &Reference| {
        let draws = posterior.draws().index_axis_move(Axis(2), reference.index_in(posterior)?);
        Ok(Gaps::new(draws, reference))
    };
    let gaps: Vec<Gaps> = references.par_iter().map(compare).collect::<Result<_>>()?;
    let agrees = gaps.iter().flat_map(Gaps::all).all(|gap| gap.abs() < LIMIT);
    let health = posterior.health();
    println!(
        "| {} | {} | {:.1} | {:.1} | {:.1} | {:.2} | {} | {:.3} | {} |",
        name_of(folder)?,
        gaps.len(),
        largest_magnitude(gaps.iter().map(|gaps| gaps.mean)),
        largest_magnitude(gaps.iter().map(|gaps| gaps.sd)),
        largest_magnitude(gaps.iter().flat_map(|gaps| gaps.quantiles)),
        rmse(gaps.iter().flat_map(Gaps::all)).unwrap_or(f64::NAN),
        health.divergences,
        health.max_rhat,
        if agrees { "yes" } else { "no" }
    );
    Ok(agrees)
}

fn print_loo(options: &Options, nuts: &Nuts) -> Result<()> {
    println!("| posterior | observations | elpd | its standard error | p_loo | largest Pareto k | too large |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for folder in folders_with("data.json", &options.folders)? {
        let model = model(&folder).with_context(|| folder.display().to_string())?;
        let loo = model.loo(&nuts.sample(&model, options.seed)?)?;
        println!(
            "| {} | {} | {:.1} | {:.1} | {:.1} | {:.2} | {} |",
            name_of(&folder)?,
            loo.pointwise.len(),
            loo.elpd,
            loo.standard_error,
            loo.effective_parameters,
            loo.pareto_k.iter().copied().fold(f64::MIN, f64::max),
            loo.unreliable().len(),
        );
    }
    Ok(())
}

pub fn run(options: &Options) -> Result<()> {
    let mut nuts = Nuts::new(4, 1000, options.draws);
    nuts.target_accept = TARGET_ACCEPT;
    if options.loo {
        return print_loo(options, &nuts);
    }
    println!(
        "| posterior | values | worst mean | worst sd | worst quantile | rms gap | divergences | R-hat | agrees |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|---|");
    let mut failures = 0;
    for folder in folders_with("reference.csv", &options.folders)? {
        let model = model(&folder).with_context(|| folder.display().to_string())?;
        let posterior = nuts.sample(&model, options.seed)?;
        if !check(&folder, &posterior)? {
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} posteriors are more than {LIMIT} standard errors from their reference");
    Ok(())
}
