//! The time and memory of `gradus grade`, from its files to its printed table, as classes grow.

use std::process::Command;

use anyhow::{Context, Result};
use gradus_core::measures::median;
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel, Series};

use super::Options;
use super::program::{build, class, measure};
use crate::folder::Folder;

/// The largest published class has this many students, at five reviews each.
const PUBLISHED: usize = 12_640;
const LARGE: &[usize] = &[126, 1264, PUBLISHED, 126_400, 200_000];
const SIZES: [(&str, &[usize]); 6] = [
    ("auto", LARGE),
    ("pg1", LARGE),
    ("paas", LARGE),
    ("mean", LARGE),
    ("bivariate", &[20, 200]),
    ("bivariate-pooled", &[20, 200]),
];

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let (gradus, mut rows, mut series) = (build()?, Vec::new(), [Vec::new(), Vec::new()]);
    let published = class(&gradus, folder, PUBLISHED)?;
    let chains = (1..=options.seeds).map(|seed| options.chain(&published, "pg1", "nutpie", seed));
    let nutpie = median(chains.collect::<Result<Vec<_>>>()?.iter().flatten().map(|chain| chain.cpu_seconds));
    for (look, (model, sizes)) in SIZES.into_iter().enumerate() {
        let mut points = Vec::new();
        for &students in sizes {
            eprintln!("{model}, {students} students");
            let class = class(&gradus, folder, students)?;
            let one = |seed: u64| {
                let flags = format!("--teacher teacher.csv --scale 0..10 --format csv --model {model} --seed {seed}");
                measure(Command::new(&gradus).current_dir(&class).args(["grade", "reviews.csv"]).args(flags.split(' ')))
            };
            let runs = (1..=options.seeds).map(one).collect::<Result<Vec<_>>>()?;
            let middle = |index: usize| median(runs.iter().map(|run| run[index])).context("no run");
            let (seconds, mib) = (middle(0)?, middle(1)?);
            let lead = nutpie.filter(|_| students == PUBLISHED).map(|theirs| theirs / seconds);
            rows.push([model.into(), (5 * students).into(), seconds.into(), mib.into(), lead.into()]);
            points.push((5.0 * students as f64, [seconds, mib]));
        }
        for (index, series) in series.iter_mut().enumerate() {
            series.push(Series::line(model, look, points.iter().map(|&(x, y)| [x, y[index], y[index], y[index]])));
        }
    }
    let peer =
        |seconds: f64| ["nutpie, one chain".into(), (5 * PUBLISHED).into(), seconds.into(), Cell::Empty, Cell::Empty];
    rows.extend(nutpie.map(peer));
    folder.show("grading", &Table::new(["model", "reviews", "seconds", "peak_mib", "lead_on_nutpie"], rows))?;

    let [time, memory] = series;
    let panels = [Panel::new("Time", "reviews", "seconds", time), Panel::new("Peak memory", "reviews", "MiB", memory)];
    let subtitle = format!("Five reviews each, a tenth of the grades known; runs of each: {}", options.seeds);
    let panels = panels.map(|panel| panel.logarithmic(true, true));
    folder.figure("scaling", &plot::figure("gradus grade, as classes grow", &subtitle, &panels, 2)?)
}
