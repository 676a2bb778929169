//! The time and memory of `gradus essays grade`: the default beside the paper's methods, and an encoder beside PyTorch.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use gradus_io::Table;

use super::options::Options;
use super::program::{Usage, build, measure};
use crate::essays::{EssaySet, GradedEssay, SCORED_ESSAYS};
use crate::folder::Folder;

const CLASS_SIZE: usize = 600;
/// The most that a scorer takes.
const MANY_SCORED: usize = 3000;
const PEER_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/encoder.py");

/// One essay's first half and another's second, so that a small set gives enough different essays.
fn spliced_text(essays: &[GradedEssay], number: usize) -> String {
    let words = |index: usize| -> Vec<&str> { essays[index % essays.len()].text.split(' ').collect() };
    let first = words(number);
    let second = words(number + number / essays.len());
    [&first[..first.len() / 2], &second[second.len() / 2..]].concat().join(" ")
}

fn write_class(folder: &Folder, set: &EssaySet, scored_count: usize, ungraded_count: usize) -> Result<()> {
    let essays = &set.essays;
    let scored_row = |number: usize| {
        [format!("s{number}").into(), spliced_text(essays, number).into(), essays[number % essays.len()].grade.into()]
    };
    folder.write_table("scored", &Table::new(["id", "text", "grade"], (0..scored_count).map(scored_row)))?;
    let ungraded_row =
        |number: usize| [format!("n{number}").into(), spliced_text(essays, scored_count + number).into()];
    folder.write_table("ungraded", &Table::new(["id", "text"], (0..ungraded_count).map(ungraded_row)))?;
    folder.write("material.txt", &set.material)
}

fn grading(gradus: &Path, folder: &Folder, method: &str, threads: usize) -> Command {
    let files = "ungraded.csv --scored scored.csv --material material.txt";
    let flags = format!("essays grade {files} --format csv --method {method} --threads {threads}");
    let mut command = Command::new(gradus);
    command.current_dir(folder.path("")).args(flags.split(' '));
    command
}

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let gradus = build()?;
    let set = EssaySet::load_all(options.essays.as_slice(), None)?.swap_remove(0);
    let all_methods = [("auto", 1_usize), ("auto", 2), ("lsa", 2), ("plsa", 2), ("plsa-c", 2)];

    let mut rows = Vec::new();
    for (scored, ungraded, methods) in [
        (SCORED_ESSAYS, CLASS_SIZE, &all_methods[..]),
        (SCORED_ESSAYS, 10_000, &all_methods[..]),
        (MANY_SCORED, CLASS_SIZE, &[("auto", 2), ("lsa", 2)]),
    ] {
        write_class(folder, &set, scored, ungraded)?;
        for &(method, threads) in methods {
            let run_once = |_| measure(&mut grading(&gradus, folder, method, threads));
            let runs = (0..options.seeds).map(run_once).collect::<Result<Vec<_>>>()?;
            let Usage { seconds, peak_mib } = Usage::median(&runs)?;
            rows.push([method.into(), threads.into(), scored.into(), ungraded.into(), seconds.into(), peak_mib.into()]);
        }
    }
    folder.show_table("essays", &Table::new(["method", "threads", "scored", "essays", "seconds", "peak_mib"], rows))?;

    let Some(encoder) = &options.encoder else { return Ok(()) };
    write_class(folder, &set, SCORED_ESSAYS, CLASS_SIZE)?;
    time_encoder(options, folder, &gradus, encoder)
}

/// The first run has no cached vectors, and the second has all of them.
fn time_encoder(options: &Options, folder: &Folder, gradus: &Path, encoder: &str) -> Result<()> {
    let hub = aea_encoder::Hub::from_environment();
    let model = std::path::absolute(hub.download(encoder, &|_, _| {})?)?;
    let cache = tempfile::tempdir()?;

    let mut rows = Vec::new();
    for name in ["gradus", "gradus, again"] {
        let mut command = grading(gradus, folder, "auto", 2);
        let Usage { seconds, peak_mib } =
            measure(command.arg("--encoder").arg(&model).env("XDG_CACHE_HOME", cache.path()))?;
        rows.push([name.into(), seconds.into(), peak_mib.into()]);
    }
    if let Some(python) = &options.python {
        let tables = ["scored.csv", "ungraded.csv"].map(|name| folder.path(name));
        let started = Instant::now();
        let output = Command::new(python).args([PEER_SCRIPT, "time"]).arg(&model).args(tables).output()?;
        ensure!(output.status.success(), "PyTorch failed: {}", String::from_utf8_lossy(&output.stderr));
        let encoding_seconds: f64 = String::from_utf8(output.stdout)?.trim().parse()?;
        rows.push(["PyTorch".into(), started.elapsed().as_secs_f64().into(), f64::NAN.into()]);
        rows.push(["PyTorch, its encoding alone".into(), encoding_seconds.into(), f64::NAN.into()]);
    }
    folder.show_table("encoder", &Table::new(["program", "seconds", "peak_mib"], rows))
}
