//! The time and memory of `gradus essays grade`: the default beside the paper's methods.

use std::process::Command;

use anyhow::Result;
use gradus_io::Table;

use super::options::Options;
use super::program::{Usage, build, measure};
use crate::essays::{EssaySet, GradedEssay, SCORED_ESSAYS};
use crate::folder::Folder;

/// One essay's first half and another's second, so that a small set gives enough different essays.
fn spliced_text(essays: &[GradedEssay], number: usize) -> String {
    let words = |index: usize| -> Vec<&str> { essays[index % essays.len()].text.split(' ').collect() };
    let first = words(number);
    let second = words(number + number / essays.len());
    [&first[..first.len() / 2], &second[second.len() / 2..]].concat().join(" ")
}

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let gradus = build()?;
    let set = EssaySet::load_all(options.essays.as_slice(), None)?.swap_remove(0);
    let (scored, rest) = set.essays.split_at(SCORED_ESSAYS.min(set.essays.len() / 2));
    folder.write("material.txt", &set.material)?;
    let scored_rows =
        scored.iter().map(|essay| [essay.id.as_str().into(), essay.text.as_str().into(), essay.grade.into()]);
    folder.write_table("scored", &Table::new(["id", "text", "grade"], scored_rows))?;

    let mut rows = Vec::new();
    for count in [600, 10_000] {
        let ungraded_rows = (0..count).map(|number| [format!("n{number}").into(), spliced_text(rest, number).into()]);
        folder.write_table("ungraded", &Table::new(["id", "text"], ungraded_rows))?;
        for (method, threads) in [("auto", 1_usize), ("auto", 2), ("lsa", 2), ("plsa", 2), ("plsa-c", 2)] {
            let files = "ungraded.csv --scored scored.csv --material material.txt";
            let flags = format!("essays grade {files} --format csv --method {method} --threads {threads}");
            let run_once = |_| measure(Command::new(&gradus).current_dir(folder.path("")).args(flags.split(' ')));
            let runs = (0..options.seeds).map(run_once).collect::<Result<Vec<_>>>()?;
            let Usage { seconds, peak_mib } = Usage::median(&runs)?;
            rows.push([method.into(), threads.into(), count.into(), seconds.into(), peak_mib.into()]);
        }
    }
    folder.show_table("essays", &Table::new(["method", "threads", "essays", "seconds", "peak_mib"], rows))
}
