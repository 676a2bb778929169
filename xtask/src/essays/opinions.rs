//! What someone else's marks are worth to the default scorer.

use std::collections::HashMap;

use aea::{Match, Settings};
use anyhow::Result;
use gradus_core::stream;
use gradus_io::Table;
use rand::Rng;

use super::set::{EssaySet, SCORED_ESSAYS, Split};
use crate::folder::Folder;
use crate::repeats::{finite_mean, repeat};

/// The kappas with no opinion, with random marks and with the second rater's, and that of the second rater alone.
fn kappas(set: &EssaySet, seed: u64) -> Result<[f64; 4]> {
    let Split { scored, tested } = set.split_with(SCORED_ESSAYS, seed);
    let kappa_with = |marks: &HashMap<&str, f64>| {
        let [scored, tested] = [&scored, &tested].map(|examples| {
            examples
                .iter()
                .map(|&(essay, grade)| (essay.with_opinion(marks.get(essay.id).copied()), grade))
                .collect::<Vec<_>>()
        });
        anyhow::Ok(set.trial(&Settings::default(), &scored, &tested)?.agreement().kappa)
    };
    let mut rng = stream(seed, 2);
    let random = set.essays.iter().map(|essay| (essay.id.as_str(), rng.random())).collect();
    let second: HashMap<&str, f64> =
        set.essays.iter().filter_map(|essay| Some((essay.id.as_str(), essay.second_grade?))).collect();

    let mut kappas = [kappa_with(&HashMap::new())?, kappa_with(&random)?, f64::NAN, f64::NAN];
    if !second.is_empty() {
        let both = tested.iter().filter_map(|(essay, grade)| Some((*grade, *second.get(essay.id)?)));
        let (first_grades, second_grades): (Vec<f64>, Vec<f64>) = both.unzip();
        kappas[2] = kappa_with(&second)?;
        kappas[3] = Match::of(&first_grades, &second_grades, 1.0).kappa;
    }
    Ok(kappas)
}

pub fn run(sets: &[EssaySet], splits: u64, folder: &Folder) -> Result<()> {
    let mut rows = Vec::new();
    for set in sets {
        let runs = repeat(&set.name, splits as usize, |seed| kappas(set, seed))?;
        let mean = |column: usize| finite_mean(runs.iter().map(|run| run[column])).into();
        rows.push([set.name.as_str().into(), mean(0), mean(1), mean(2), mean(3)]);
    }
    let columns = ["set", "kappa", "with_random_marks", "with_second_rater", "second_rater_alone"];
    folder.show_table("opinions", &Table::new(columns, rows))
}
