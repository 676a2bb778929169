//! The time and memory of `gradus essays grade`: the default beside the paper's methods.

use std::process::Command;

use anyhow::{Context, Result};
use gradus_core::measures::median;
use gradus_io::Table;

use super::Options;
use super::program::{build, measure};
use crate::essays::{SCORED, Set};
use crate::folder::Folder;

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let (gradus, mut rows) = (build()?, Vec::new());
    let set = Set::all(options.essays.as_slice(), None)?.swap_remove(0);
    let (scored, rest) = set.essays.split_at(SCORED.min(set.essays.len() / 2));
    folder.write("material.txt", &set.material)?;
    let row = |(id, text, grade): &(String, String, f64)| [id.clone().into(), text.clone().into(), (*grade).into()];
    folder.table("scored", &Table::new(["id", "text", "grade"], scored.iter().map(row)))?;
    for count in [600, 10_000] {
        // One essay's first half and another's second, so that there are enough different ones.
        let words = |place: usize| rest[place % rest.len()].1.split(' ').collect::<Vec<_>>();
        let spliced = |n: usize| {
            let (first, second) = (words(n), words(n + n / rest.len()));
            [format!("n{n}").into(), [&first[..first.len() / 2], &second[second.len() / 2..]].concat().join(" ").into()]
        };
        folder.table("ungraded", &Table::new(["id", "text"], (0..count).map(spliced)))?;
        for (method, threads) in [("auto", 1), ("auto", 2), ("lsa", 2), ("plsa", 2), ("plsa-c", 2)] {
            let flags = format!(
                "essays grade ungraded.csv --scored scored.csv --material material.txt --format csv --method {method} --threads {threads}"
            );
            let one = |_| measure(Command::new(&gradus).current_dir(folder.path("")).args(flags.split(' ')));
            let runs = (0..options.seeds).map(one).collect::<Result<Vec<_>>>()?;
            let middle = |index: usize| median(runs.iter().map(|run| run[index])).context("no run");
            rows.push([method.into(), (threads as usize).into(), count.into(), middle(0)?.into(), middle(1)?.into()]);
        }
    }
    folder.show("essays", &Table::new(["method", "threads", "essays", "seconds", "peak_mib"], rows))
}
