//! `gradus grade`: a grade and an interval for every submission.

use std::path::Path;

use gradus_core::queue::Policy;
use gradus_course::Graded;
use gradus_io::{Loaded, Table};

use crate::args::{ClassArgs, GlobalArgs, GradeArgs};
use crate::failure::Failure;
use crate::files::{create_folder, refuse_to_overwrite, save_bytes, save_table, save_with};
use crate::fit::{fit, report_fit};
use crate::input::read_class;
use crate::stderr;
use crate::stdout::print_table;

/// How many submissions `next.csv` lists: as many as `gradus next` does by default.
const QUEUE_LENGTH: usize = 10;
/// The files that `--out` writes.
const OUTPUTS: [&str; 4] = ["grades.csv", "graders.csv", "next.csv", "report.html"];

pub fn run(args: &GradeArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let loaded = read_class(&args.class)?;
    prepare_outputs(args)?;
    let graded = fit(&args.class, &loaded, global.seed)?;

    let grades = graded.grades_table();
    if let Some(folder) = &args.out {
        save_results(folder, &args.class, &loaded, &graded, &grades)?;
    }
    if let Some(path) = &args.xlsx {
        save_with(path, |out| grades.write_xlsx(out))?;
    }
    if let Some(folder) = &args.explanations {
        save_handouts(folder, &args.class, &graded)?;
    }

    print_table(&grades, global.format)?;
    report_fit(&graded);
    stderr::first_few("kept", graded.would_move().iter(), "the column `would_be` has them all");
    stderr::line(graded.verdict());
    Ok(())
}

/// Finds a wrong path before the fit, which can take minutes.
fn prepare_outputs(args: &GradeArgs) -> Result<(), Failure> {
    if let Some(path) = &args.xlsx {
        refuse_to_overwrite(args.class.inputs(), path)?;
    }
    let Some(folder) = &args.out else { return Ok(()) };
    for name in OUTPUTS {
        refuse_to_overwrite(args.class.inputs(), &folder.join(name))?;
    }
    create_folder(folder)
}

fn save_results(
    folder: &Path,
    args: &ClassArgs,
    loaded: &Loaded,
    graded: &Graded,
    grades: &Table<'_>,
) -> Result<(), Failure> {
    let queue = graded.queue(Policy::default(), QUEUE_LENGTH);
    let report = graded.report(&queue, &loaded.skipped, &loaded.warnings, &input_notes(args, loaded));
    let report = report.map_err(|error| Failure::Other(error.to_string()))?;

    let [grades_path, graders_path, queue_path, report_path] = OUTPUTS.map(|name| folder.join(name));
    save_table(&grades_path, grades)?;
    save_table(&graders_path, &graded.graders_table())?;
    save_table(&queue_path, &graded.queue_table(&queue, &[]))?;
    save_bytes(&report_path, report.as_bytes())
}

/// What the report says about the files. It is in text order, so that the order of the files changes no byte.
fn input_notes(args: &ClassArgs, loaded: &Loaded) -> Vec<String> {
    let mut files: Vec<String> = args.inputs().map(|path| path.display().to_string()).collect();
    files.sort();
    let summary = format!(
        "gradus {} read {} rows of {}. Self-reviews {}.",
        env!("CARGO_PKG_VERSION"),
        loaded.used,
        files.join(", "),
        if args.count_self_reviews { "count" } else { "do not count" }
    );
    let mut notes = loaded.notes.clone();
    notes.sort();
    notes.insert(0, summary);
    notes
}

fn save_handouts(folder: &Path, args: &ClassArgs, graded: &Graded) -> Result<(), Failure> {
    create_folder(folder)?;
    for (name, text) in graded.handouts(graded.grades().roster().submissions()) {
        let path = folder.join(name);
        refuse_to_overwrite(args.inputs(), &path)?;
        save_bytes(&path, text.as_bytes())?;
    }
    Ok(())
}
