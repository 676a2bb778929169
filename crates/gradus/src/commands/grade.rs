//! `gradus grade`: a grade and an interval for every submission.

use std::path::Path;

use gradus_core::diagnostic::{Kind, Severity};
use gradus_core::queue::Policy;
use gradus_core::{Diagnostic, Records};
use gradus_grade::Results;
use gradus_io::{Reading, Sources, Table};
use gradus_report::{
    Selection, comments_table, criteria_findings, criteria_table, gradebook_feedback, graders_table, grades_table,
    handouts_of, html_report, queue_table, reviewing_table, staff_table, would_move,
};

use crate::args::{ClassArgs, GlobalArgs, GradeArgs};
use crate::failure::Failure;
use crate::files::{create_folder, refuse_to_overwrite, save_bytes, save_table, save_with};
use crate::fit::{fit, report_fit, report_verdicts};
use crate::input::read_class;
use crate::stderr;
use crate::stdout::print_table;

/// How many submissions `next.csv` lists: as many as `gradus next` does by default.
const QUEUE_LENGTH: usize = 10;
/// The files that `--out` writes.
const OUTPUTS: [&str; 7] =
    ["grades.csv", "graders.csv", "next.csv", "report.html", "reviewing.csv", "criteria.csv", "staff.csv"];
/// It writes this too, unless that is the table of `--hide`.
const COMMENTS: &str = "comments.csv";

pub fn run(args: &GradeArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let reading = read_class(&args.class)?;
    prepare_outputs(args)?;
    refuse_to_unhide(args, &reading.records)?;
    let results = fit(&args.class, &reading.records, global.seed)?;

    let mut grades = grades_table(&results, Selection::All);
    if args.feedback {
        let feedback = Selection::All.submissions(&results).map(|work| gradebook_feedback(&results, work).into());
        grades = grades.with_column("feedback", feedback);
    }
    if let Some(folder) = &args.out {
        save_results(folder, &results, &grades, &about_input(&args.class, &reading))?;
        save_comments(&folder.join(COMMENTS), &args.class, &results)?;
    }
    if let Some(path) = &args.xlsx {
        save_with(path, |out| grades.write_xlsx(out))?;
    }
    if let Some(folder) = &args.explanations {
        save_handouts(folder, &args.class, &results)?;
    }

    print_table(&grades, global.format)?;
    report_fit(&results);
    stderr::first_few("kept", would_move(&results, Selection::All).iter(), "the column `would_be` has them all");
    report_term(&results);
    report_verdicts(&results);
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

/// The teacher may have marked comments in an earlier run's table, and forgotten to give it.
fn refuse_to_unhide(args: &GradeArgs, records: &Records) -> Result<(), Failure> {
    let Some(path) = args.out.as_ref().map(|folder| folder.join(COMMENTS)).filter(|path| path.exists()) else {
        return Ok(());
    };
    let mut sources = Sources::default();
    sources.hidden_comments = Some(path.clone());
    let hidden_count = |records: &Records| -> usize {
        let submissions = records.assignments.values().flat_map(|assignment| assignment.submissions.values());
        submissions.map(|submission| submission.hidden_comments.len()).sum()
    };
    if sources.read_onto(records).is_ok_and(|marked| hidden_count(&marked.records) > hidden_count(records)) {
        let message =
            format!("{} marks comments to hide: give it as --hide, or delete it to show them", path.display());
        return Err(Failure::Input(message));
    }
    Ok(())
}

fn save_results(
    folder: &Path,
    results: &Results,
    grades: &Table<'_>,
    about_input: &[Diagnostic],
) -> Result<(), Failure> {
    let queue = results.queue(Policy::default(), QUEUE_LENGTH);
    let report = html_report(results, Selection::All, about_input)?;

    let [grades_path, graders_path, queue_path, report_path, reviewing_path, criteria_path, staff_path] =
        OUTPUTS.map(|name| folder.join(name));
    save_table(&grades_path, grades)?;
    save_table(&graders_path, &graders_table(results))?;
    save_table(&queue_path, &queue_table(results, &queue, &[]))?;
    save_table(&reviewing_path, &reviewing_table(results))?;
    save_unless_empty(&criteria_path, &criteria_table(results, Selection::All))?;
    save_unless_empty(&staff_path, &staff_table(results))?;
    save_bytes(&report_path, report.as_bytes())
}

/// An empty table is written only over an earlier run's, which would no longer be true.
fn save_unless_empty(path: &Path, table: &Table<'_>) -> Result<(), Failure> {
    if table.rows().len() > 0 || path.exists() { save_table(path, table) } else { Ok(()) }
}

fn save_comments(path: &Path, args: &ClassArgs, results: &Results) -> Result<(), Failure> {
    if refuse_to_overwrite(args.inputs(), path).is_err() {
        stderr::note(format!("{} is an input, so it stays as it is, without any later comments", path.display()));
        return Ok(());
    }
    save_unless_empty(path, &comments_table(results, Selection::All))
}

/// Says how the staff differ, and what the criteria show.
fn report_term(results: &Results) {
    for marker in results.markers() {
        let (low, high) = marker.interval;
        let [offset, low, high] = [marker.offset, low, high].map(|share| 100.0 * share);
        stderr::line(format!(
            "{} marks {offset:+.0}% of the scale from the staff's mean ({low:+.0} to {high:+.0}).",
            marker.name
        ));
    }
    for assignment in results.assignments() {
        if let Some(findings) = criteria_findings(&assignment.criteria()) {
            let name = if assignment.name.is_empty() { String::new() } else { format!("{}: ", assignment.name) };
            stderr::line(format!("{name}{findings}"));
        }
    }
}

/// What the report says about the files. Its notes are in text order, so that the order of the files changes no byte.
fn about_input(args: &ClassArgs, reading: &Reading) -> Vec<Diagnostic> {
    let mut files: Vec<String> = args.inputs().map(|path| path.display().to_string()).collect();
    files.sort();
    let summary = format!(
        "gradus {} read {} rows of {}. Self-reviews {}.",
        env!("CARGO_PKG_VERSION"),
        reading.used,
        files.join(", "),
        if args.count_self_reviews { "count" } else { "do not count" }
    );

    let mut diagnostics = reading.diagnostics.clone();
    diagnostics
        .sort_by_cached_key(|diagnostic| (diagnostic.severity == Severity::Note).then(|| diagnostic.to_string()));
    diagnostics.insert(0, Diagnostic::note(Kind::Interpretation, summary));
    diagnostics
}

fn save_handouts(folder: &Path, args: &ClassArgs, results: &Results) -> Result<(), Failure> {
    create_folder(folder)?;
    for (name, text) in handouts_of(results, Selection::All.submissions(results)) {
        let path = folder.join(name);
        refuse_to_overwrite(args.inputs(), &path)?;
        save_bytes(&path, text.as_bytes())?;
    }
    Ok(())
}
