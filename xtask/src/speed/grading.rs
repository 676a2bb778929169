//! The time and memory of `gradus grade`, from its files to its printed table, as classes grow.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use gradus_core::measures::median;
use gradus_io::{Cell, Table};
use gradus_report::plot::{self, Panel};

use super::chain::time_chain;
use super::options::Options;
use super::program::{REVIEWS, Usage, build, measure, simulate_class};
use crate::folder::Folder;
use crate::repeats::{PlotPoint, line};

/// The largest published class has this many students, at five reviews each.
const LARGEST_PUBLISHED: usize = 12_640;
/// Numbers of students, up to a million reviews.
const LARGE_CLASSES: &[usize] = &[126, 1264, LARGEST_PUBLISHED, 126_400, 200_000];
/// Numbers of students for the models that sample, and so are slow.
const SMALL_CLASSES: &[usize] = &[20, 200];
const CLASSES_BY_MODEL: [(&str, &[usize]); 6] = [
    ("auto", LARGE_CLASSES),
    ("pg1", LARGE_CLASSES),
    ("paas", LARGE_CLASSES),
    ("mean", LARGE_CLASSES),
    ("bivariate", SMALL_CLASSES),
    ("bivariate-pooled", SMALL_CLASSES),
];

/// The median usage of grading the class in a folder, over the seeds.
fn time_grading(options: &Options, gradus: &Path, class: &Path, model: &str) -> Result<Usage> {
    let run_once = |seed: u64| {
        let flags = format!("--teacher teacher.csv --scale 0..10 --format csv --model {model} --seed {seed}");
        measure(Command::new(gradus).current_dir(class).args(["grade", "reviews.csv"]).args(flags.split(' ')))
    };
    let runs = (1..=options.seeds).map(run_once).collect::<Result<Vec<_>>>()?;
    Usage::median(&runs)
}

/// The median CPU seconds of one nutpie chain on the class in a folder, if a program for peers was given.
fn time_nutpie(options: &Options, class: &Path) -> Result<Option<f64>> {
    let mut chains = Vec::new();
    for seed in 1..=options.seeds {
        chains.extend(time_chain(options, class, "pg1", "nutpie", seed)?);
    }
    Ok(median(chains.iter().map(|chain| chain.cpu_seconds)))
}

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let gradus = build()?;
    let published_class = simulate_class(&gradus, folder, LARGEST_PUBLISHED)?;
    let nutpie_seconds = time_nutpie(options, &published_class)?;

    let mut rows = Vec::new();
    let mut time_lines = Vec::new();
    let mut memory_lines = Vec::new();
    for (colour, (model, class_sizes)) in CLASSES_BY_MODEL.into_iter().enumerate() {
        let mut time_points = Vec::new();
        let mut memory_points = Vec::new();
        for &students in class_sizes {
            eprintln!("{model}, {students} students");
            let class = simulate_class(&gradus, folder, students)?;
            let Usage { seconds, peak_mib } = time_grading(options, &gradus, &class, model)?;
            let lead = nutpie_seconds.filter(|_| students == LARGEST_PUBLISHED).map(|theirs| theirs / seconds);
            let reviews = REVIEWS * students;
            rows.push([model.into(), reviews.into(), seconds.into(), peak_mib.into(), lead.into()]);
            time_points.push(PlotPoint::without_band(reviews as f64, seconds));
            memory_points.push(PlotPoint::without_band(reviews as f64, peak_mib));
        }
        time_lines.push(line(model, colour, &time_points));
        memory_lines.push(line(model, colour, &memory_points));
    }
    if let Some(seconds) = nutpie_seconds {
        let reviews = REVIEWS * LARGEST_PUBLISHED;
        rows.push(["nutpie, one chain".into(), reviews.into(), seconds.into(), Cell::Empty, Cell::Empty]);
    }
    folder.show_table("grading", &Table::new(["model", "reviews", "seconds", "peak_mib", "lead_on_nutpie"], rows))?;

    let panels = [
        Panel::new("Time", "reviews", "seconds", time_lines).logarithmic(true, true),
        Panel::new("Peak memory", "reviews", "MiB", memory_lines).logarithmic(true, true),
    ];
    let subtitle = format!("Five reviews each, a tenth of the grades known; runs of each: {}", options.seeds);
    folder.write_figure("scaling", &plot::figure("gradus grade, as classes grow", &subtitle, &panels, 2)?)
}
