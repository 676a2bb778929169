//! `cargo xtask essays`: "Automatic Essay Grading with Probabilistic Latent Semantic Analysis", and what goes beyond it.

mod beyond;
mod gaming;
pub mod paper;

use std::path::{Path, PathBuf};

use aea::{Essay, Language, Match, Scorer, Settings, Suggestion};
use anyhow::{Result, ensure};
use clap::Args;
use gradus_core::stream;
use gradus_io::{EssaySources, Table};
use rand::seq::SliceRandom;

use crate::folder::{Folder, folders_with, name_of};
use crate::repeats::{Band, repeat};

const MOST_TESTED: usize = 600;
/// The paper has 70 to 86 scored essays in a set.
pub const SCORED: usize = 70;

#[derive(Args)]
pub struct Options {
    /// Folders with essays.csv (id,text,grade) and material.txt, or their parent [default: an invented corpus]
    #[arg(value_name = "DIR")]
    sets: Vec<PathBuf>,
    /// Random splits of each set into scored essays and 600 others
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    splits: u64,
    /// Also measure `auto`, the paper's future work and, with two sets or more, cheating
    #[arg(long)]
    beyond: bool,
    /// [default: that of the essays]
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Where the tables go
    #[arg(long, default_value = "target/essays", value_name = "DIR")]
    out: PathBuf,
}

type Scored<'a> = (Essay<'a>, f64);

pub struct Set {
    pub name: String,
    pub material: String,
    pub essays: Vec<(String, String, f64)>,
    language: Option<Language>,
}

/// The teacher's grades of some essays, and the scorer's suggestions.
struct Trial {
    scorer: Scorer,
    truth: Vec<f64>,
    suggestions: Vec<Suggestion>,
}

impl Trial {
    /// No grade counts as the lowest.
    fn agreement(&self) -> Match {
        let given: Vec<f64> = self.suggestions.iter().map(|one| one.grade.unwrap_or(self.scorer.scale().0)).collect();
        Match::of(&self.truth, &given, self.scorer.step())
    }
}

impl Set {
    /// Those in the folders, or else the invented one.
    pub fn all(folders: &[PathBuf], language: Option<Language>) -> Result<Vec<Self>> {
        if folders.is_empty() {
            let sim::Essays { long_material: material, essays, .. } = sim::Essays::new(400, 1);
            return Ok(vec![Self {
                name: "invented corpus".to_owned(),
                material,
                essays,
                language: Some(Language::default()),
            }]);
        }
        folders_with("essays.csv", folders)?.iter().map(|folder| Self::read(folder, language)).collect()
    }

    fn read(folder: &Path, language: Option<Language>) -> Result<Self> {
        let mut sources = EssaySources::default();
        (sources.scored, sources.material) = (vec![folder.join("essays.csv")], vec![folder.join("material.txt")]);
        let loaded = sources.load()?;
        let essays: Vec<_> =
            loaded.others.into_iter().filter_map(|essay| Some((essay.id, essay.text, essay.grade?))).collect();
        ensure!(essays.len() >= 20, "{} has fewer than 20 graded essays", folder.display());
        Ok(Self { name: name_of(folder)?, material: loaded.material, essays, language })
    }

    /// The essays to test on, and those that the scored ones are taken from.
    fn split(&self, seed: u64) -> (Vec<Scored<'_>>, Vec<Scored<'_>>) {
        let mut tested: Vec<Scored<'_>> =
            self.essays.iter().map(|(id, text, grade)| (Essay::new(id, text), *grade)).collect();
        tested.shuffle(&mut stream(seed, 0));
        let pool = tested.split_off(MOST_TESTED.min(tested.len() / 2));
        (tested, pool)
    }

    /// The essays to test on, and the first `scored` of the others.
    fn split_with(&self, scored: usize, seed: u64) -> (Vec<Scored<'_>>, Vec<Scored<'_>>) {
        let (tested, mut pool) = self.split(seed);
        pool.truncate(scored);
        (tested, pool)
    }

    fn trial(&self, settings: &Settings, scored: &[Scored<'_>], tested: &[Scored<'_>]) -> Result<Trial> {
        let mut settings = settings.clone();
        settings.language = self.language;
        let (scorer, (essays, truth)): (_, (Vec<_>, _)) =
            (Scorer::fit(&settings, &self.material, scored)?, tested.iter().copied().unzip());
        Ok(Trial { suggestions: scorer.grade_all(&essays), scorer, truth })
    }

    fn trial_on_split(&self, settings: &Settings, scored: usize, seed: u64) -> Result<Trial> {
        let (tested, pool) = self.split_with(scored, seed);
        self.trial(settings, &pool, &tested)
    }
}

/// Runs `one` on the place of each set, with the seed of each split.
fn on_every_split<T: Send>(
    label: &str,
    sets: &[Set],
    splits: u64,
    one: impl Fn(usize, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    repeat(label, sets.len() * splits as usize, |run| one((run / splits) as usize, run % splits))
}

/// Of each column.
fn means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| Band::of(rows.iter().map(|row| row[column])).mean)
}

pub fn run(options: &Options) -> Result<()> {
    let (sets, folder) = (Set::all(&options.sets, options.language)?, Folder::create(&options.out)?);
    let results = paper::Results::measure(&sets, options.splits)?;
    folder.show("table2", &results.table())?;
    let row = |claim: crate::reproduce::Claim| {
        [claim.claim, claim.paper, claim.measured, if claim.holds { "yes" } else { "no" }.to_owned()].map(Into::into)
    };
    folder
        .show("claims", &Table::new(["claim", "paper", "measured", "holds"], results.claims().into_iter().map(row)))?;
    if options.beyond {
        beyond::run(&sets, options.splits, &folder)?;
        gaming::run(&sets, options.splits, &folder)?;
    }
    Ok(())
}
