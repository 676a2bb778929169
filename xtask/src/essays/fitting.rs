//! `cargo xtask fit-essays`: the weights of the default scorer, and how they do on a set that they have not seen.

use std::path::PathBuf;

use aea::{Language, Sample, Settings, Weights};
use aea_encoder::Hub;
use anyhow::{Result, ensure};
use clap::Args;
use gradus_core::stream;
use gradus_io::Table;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::set::{EssaySet, Example, SCORED_ESSAYS};
use crate::folder::Folder;
use crate::repeats::{finite_mean, repeat};

#[derive(Args)]
pub struct FitOptions {
    /// Folders with essays.csv (id,text,grade) and perhaps material.txt, or their parents; two sets or more
    #[arg(value_name = "DIR", required = true)]
    sets: Vec<PathBuf>,
    /// Fit the weights for use with an encoder. It is downloaded if need be
    #[arg(long, value_name = "NAME_OR_DIR")]
    encoder: Option<String>,
    /// Use this many essays of each set, drawn by lot
    #[arg(long, default_value_t = 700, value_name = "N", value_parser = clap::value_parser!(u64).range(140..))]
    essays: u64,
    /// Random splits of those into 70 scored ones and the others
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    splits: u64,
    /// [default: that of the essays]
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Where the table goes, and the weights as Rust source for crates/aea/src/auto/fitted
    #[arg(long, default_value = "target/essays", value_name = "DIR")]
    out: PathBuf,
}

/// The decimals of a weight that are written.
const DIGITS: usize = 4;

pub fn fit(options: &FitOptions) -> Result<()> {
    let sets = EssaySet::load_all(&options.sets, options.language)?;
    ensure!(sets.len() >= 2, "leaving a set out needs two sets or more");
    let mut settings = Settings::default();
    settings.language = options.language;
    if let Some(name) = &options.encoder {
        Hub::from_environment().download(name, &|_, _| {})?;
        settings.encoder = Some(aea_encoder::load_once(name)?);
    }

    let drawn: Vec<Vec<Example<'_>>> =
        sets.iter().map(|set| set.shuffled(0).into_iter().take(options.essays as usize).collect()).collect();
    let mut samples = Vec::new();
    for (set, essays) in sets.iter().zip(&drawn) {
        ensure!(essays.len() >= 2 * SCORED_ESSAYS, "{} has fewer than {} essays", set.name, 2 * SCORED_ESSAYS);
        let of_set = essays.par_chunks_exact(SCORED_ESSAYS).map(|scored| Sample::new(&settings, &set.material, scored));
        samples.push(of_set.collect::<Result<Vec<_>, _>>()?);
    }
    let all: Vec<&[Sample]> = samples.iter().map(Vec::as_slice).collect();
    let weights = Weights::fit(&all)?;

    let folder = Folder::create(&options.out)?;
    match options.encoder {
        Some(_) => folder.write("with_encoder.rs", source("WITH_ENCODER", &weights))?,
        None => folder.write("on_words.rs", source("ON_WORDS", &weights))?,
    }
    let mut rows = Vec::new();
    for (index, (set, essays)) in sets.iter().zip(&drawn).enumerate() {
        let without_set = Weights::fit(&[&all[..index], &all[index + 1..]].concat())?;
        let [fitted, left_out] = [weights, without_set].map(|weights| {
            let mut settings = settings.clone();
            settings.weights = Some(weights);
            mean_kappa(set, essays, &settings, options.splits)
        });
        rows.push([set.name.as_str().into(), fitted?.into(), left_out?.into()]);
    }
    folder.show_table("left-out", &Table::new(["set", "kappa", "kappa_when_left_out"], rows))
}

fn mean_kappa(set: &EssaySet, essays: &[Example<'_>], settings: &Settings, splits: u64) -> Result<f64> {
    let kappa = |seed: u64| {
        let mut essays = essays.to_vec();
        essays.shuffle(&mut stream(seed, 1));
        let (scored, tested) = essays.split_at(SCORED_ESSAYS);
        Ok(set.trial(settings, scored, tested)?.agreement().kappa)
    };
    Ok(finite_mean(repeat(&set.name, splits as usize, kappa)?))
}

/// A module of `aea` that has the weights as a constant.
fn source(name: &str, weights: &Weights) -> String {
    format!(
        "//! Written by `cargo xtask fit-essays`.\n\n\
         use super::{{Features, KernelTerms, Teacher, Weights}};\n\n\
         pub(in crate::auto) const {name}: Weights = {weights:#.DIGITS$?};\n"
    )
}
