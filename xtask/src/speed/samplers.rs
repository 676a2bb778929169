//! Effective draws for each CPU second, of `bayes-core`, CmdStan and nutpie.

use std::path::PathBuf;

use anyhow::Result;
use gradus_core::measures::median;
use gradus_core::{Scale, stream};
use gradus_io::Table;
use sim::{Design, Pg1Population};

use super::{Chain, Options};
use crate::folder::Folder;

pub const OURS: &str = "bayes-core";
const ALL: &[&str] = &[OURS, "cmdstan", "nutpie"];
const RACES: [(&str, usize, &[&str]); 4] =
    [("pg1", 50, ALL), ("pg1", 500, ALL), ("pg1", 5000, ALL), ("bivariate_repaired", 50, &[OURS, "cmdstan"])];

/// Five reviews each, a tenth of the grades known, and nothing cut at the ends of the scale.
fn write_class(folder: &Folder, students: usize) -> Result<PathBuf> {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, 5)?.pg1(&population, &mut stream(1, 0))?;
    let (roster, path) = (invented.class().roster(), folder.path(&format!("unclipped-{students}")));
    let reviews = invented.class().reviews().iter().map(|review| {
        let (submission, grader) = (roster.label(review.submission), roster.grader_name(review.grader));
        ["hw1".into(), submission.into(), grader.into(), review.grade.into()]
    });
    let known = roster.submissions().take(students / 10);
    let known = known.map(|id| ["hw1".into(), roster.label(id).into(), invented.truth(id).into()]);
    let own = Folder::create(&path)?;
    own.table("reviews", &Table::new(["assignment", "submission", "grader", "grade"], reviews))?;
    own.table("teacher", &Table::new(["assignment", "submission", "grade"], known))?;
    Ok(path)
}

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let mut rows = Vec::new();
    for (model, students, samplers) in RACES {
        let class = write_class(folder, students)?;
        let mut runs: Vec<Vec<Chain>> = samplers.iter().map(|_| Vec::new()).collect();
        for seed in 1..=options.seeds {
            eprintln!("{model}, {students} students, seed {seed}");
            for (sampler, runs) in samplers.iter().zip(&mut runs) {
                runs.extend(options.chain(&class, model, sampler, seed)?);
            }
        }
        let rate = |runs: &[Chain]| median(runs.iter().map(|chain| chain.min_ess_per_cpu_second));
        for (&sampler, own) in samplers.iter().zip(&runs).filter(|(_, own)| !own.is_empty()) {
            let middle = |of: fn(&Chain) -> f64| median(own.iter().map(of)).into();
            let lead = rate(&runs[0]).zip(rate(own)).map(|(ours, theirs)| ours / theirs).filter(|_| sampler != OURS);
            rows.push([
                model.into(),
                students.into(),
                sampler.into(),
                middle(|chain| chain.cpu_seconds),
                middle(|chain| chain.us_per_gradient),
                middle(|chain| chain.min_ess),
                rate(own).into(),
                lead.into(),
            ]);
        }
    }
    let columns =
        ["model", "students", "sampler", "cpu_seconds", "us_per_gradient", "min_ess", "ess_per_second", "our_lead"];
    folder.show("samplers", &Table::new(columns, rows))
}
