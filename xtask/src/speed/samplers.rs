//! Effective draws for each CPU second, of `bayes-core`, CmdStan and nutpie.

use std::path::PathBuf;

use anyhow::Result;
use gradus_core::measures::median;
use gradus_core::{Scale, stream};
use gradus_io::Table;
use sim::{Design, Pg1Population};

use super::chain::{OUR_SAMPLER, median_rate, time_in_turn};
use super::options::Options;
use super::program::REVIEWS;
use crate::folder::Folder;

/// A model and a class on which samplers are compared.
struct Comparison {
    model: &'static str,
    students: usize,
    /// The samplers' names, ours first.
    samplers: &'static [&'static str],
}

const ALL_SAMPLERS: &[&str] = &[OUR_SAMPLER, "cmdstan", "nutpie"];
const COMPARISONS: [Comparison; 4] = [
    Comparison { model: "pg1", students: 50, samplers: ALL_SAMPLERS },
    Comparison { model: "pg1", students: 500, samplers: ALL_SAMPLERS },
    Comparison { model: "pg1", students: 5000, samplers: ALL_SAMPLERS },
    Comparison { model: "bivariate_repaired", students: 50, samplers: &[OUR_SAMPLER, "cmdstan"] },
];

/// Writes an invented class with a tenth of the grades known, and nothing cut at the ends of the scale.
fn write_class(folder: &Folder, students: usize) -> Result<PathBuf> {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, REVIEWS)?.pg1(&population, &mut stream(1, 0))?;
    let roster = invented.class().roster();
    let reviews = invented.class().reviews().iter().map(|review| {
        let submission = roster.label(review.submission);
        let grader = roster.grader_name(review.grader);
        ["hw1".into(), submission.into(), grader.into(), review.grade.into()]
    });
    let known = roster.submissions().take(students / 10);
    let known = known.map(|id| ["hw1".into(), roster.label(id).into(), invented.truth(id).into()]);
    let path = folder.path(&format!("unclipped-{students}"));
    let class_folder = Folder::create(&path)?;
    class_folder.write_table("reviews", &Table::new(["assignment", "submission", "grader", "grade"], reviews))?;
    class_folder.write_table("teacher", &Table::new(["assignment", "submission", "grade"], known))?;
    Ok(path)
}

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let mut rows = Vec::new();
    for Comparison { model, students, samplers } in COMPARISONS {
        let class = write_class(folder, students)?;
        let chains_by_sampler = time_in_turn(options, &class, model, samplers)?;
        let our_rate = median_rate(&chains_by_sampler[0]);
        for (&sampler, chains) in samplers.iter().zip(&chains_by_sampler) {
            let Some(rate) = median_rate(chains) else { continue };
            let our_lead = our_rate.filter(|_| sampler != OUR_SAMPLER).map(|our_rate| our_rate / rate);
            rows.push([
                model.into(),
                students.into(),
                sampler.into(),
                median(chains.iter().map(|chain| chain.cpu_seconds)).into(),
                median(chains.iter().map(|chain| chain.us_per_gradient)).into(),
                median(chains.iter().map(|chain| chain.min_ess)).into(),
                rate.into(),
                our_lead.into(),
            ]);
        }
    }
    let columns =
        ["model", "students", "sampler", "cpu_seconds", "us_per_gradient", "min_ess", "ess_per_second", "our_lead"];
    folder.show_table("samplers", &Table::new(columns, rows))
}
