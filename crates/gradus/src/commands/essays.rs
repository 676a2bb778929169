//! `gradus essays grade`: a suggested grade for each essay, from its text.

use std::path::Path;
use std::sync::Arc;

use aea::Contexts;
use gradus_core::diagnostic::quoted;
use gradus_core::{Diagnostic, Run};
use gradus_course::{Course, EssayRun};
use gradus_grade::{AssignmentResult, Results, Settings};
use gradus_io::{EssaySources, FileOptions, Reading};
use gradus_report::{Selection, essay_tables, html_report, scorer_description, verdict};

use crate::args::{EssayArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::files::{create_folder, refuse_to_overwrite, save_bytes, save_table, save_with};
use crate::input::report_reading;
use crate::stdout::{print_columns, print_table};
use crate::{encoder, stderr};

/// The files that `--out` writes.
const OUTPUTS: [&str; 5] = ["grades.csv", "reviews.csv", "next.csv", "report.html", "scorer.json"];
pub fn run(args: &EssayArgs, global: &GlobalArgs) -> Result<(), Failure> {
    check_outputs(args)?;
    let reading = match args.essays.iter().find(|path| Course::is_in(path)) {
        Some(folder) => read_course(args, folder)?,
        None => read_files(args)?,
    };
    let run = EssayRun::new(&reading.records, &settings(args)?, args.opinion.is_some(), &Run::new(global.seed))?;
    let essays = run.essays();
    let next = to_score_next(args, essays)?;
    if let Some(folder) = &args.out {
        save_results(folder, args, run.results(), essays, &reading.diagnostics)?;
    }

    let grades = essay_tables::grades(essays);
    if global.format == Format::Table {
        // The reasons are too long for a line of the terminal.
        print_columns(&grades, |column| !["reasons", "participants"].contains(&column))?;
    } else {
        print_table(&grades, global.format)?;
    }
    report_scorer(&run, &next);
    Ok(())
}

fn check_outputs(args: &EssayArgs) -> Result<(), Failure> {
    let results = args.out.iter().flat_map(|folder| OUTPUTS.map(|name| folder.join(name)));
    for output in results.chain(args.skipped.clone()) {
        refuse_to_overwrite(args.inputs(), &output)?;
    }
    Ok(())
}

fn settings(args: &EssayArgs) -> Result<Settings, Failure> {
    let mut settings = Settings::default();
    settings.essays.method = args.method;
    settings.essays.language = args.language;
    settings.essays.dimension = args.dimension;
    settings.essays.scale = args.scale.map(|scale| (scale.min(), scale.max()));
    settings.essays.step = args.step;
    settings.essays.contexts = if args.paragraphs { Contexts::Paragraphs } else { Contexts::Sentences };
    settings.load_encoder = Some(aea_encoder::load_once);
    EssayRun::check_method(args.method, args.encoder.is_some() || args.opinion.is_some())?;
    let encoder = args.encoder.as_deref().map(encoder::fetch).transpose()?;
    match &args.scorer {
        Some(path) => settings.scorer = Some(Arc::new(EssayRun::load_scorer(path, encoder)?)),
        None => settings.essays.encoder = encoder,
    }
    Ok(settings)
}

/// The essays to score next: the most telling ones, or those that are most like the one that is named.
fn to_score_next<'a>(args: &EssayArgs, essays: &'a AssignmentResult) -> Result<Vec<&'a str>, Failure> {
    let in_turn = match &args.like {
        Some(id) => {
            let unknown =
                || Failure::Input(format!("no essay has the id {}: give --like one from the table", quoted(id)));
            essays.get(id).ok_or_else(unknown)?.ungraded_by_likeness()
        }
        None => essays.queue().map(|queued| queued.work).collect(),
    };
    Ok(in_turn.into_iter().take(args.next).map(|work| work.submission.name_or_id()).collect())
}

fn read_course(args: &EssayArgs, folder: &Path) -> Result<Reading, Failure> {
    if args.inputs().count() > 1 || args.scorer.is_some() {
        let message = "a course has its own essays, grades and material: add to them in `gradus serve`";
        return Err(Failure::Input(message.to_owned()));
    }
    let mut reading = Reading::default();
    reading.records = Course::open(folder)?.essay_records(args.assignment.as_deref())?;
    Ok(reading)
}

fn read_files(args: &EssayArgs) -> Result<Reading, Failure> {
    if args.scored.is_empty() && args.scorer.is_none() {
        let message = "give the essays that you have scored with --scored FILE, or a saved --scorer";
        return Err(Failure::Input(message.to_owned()));
    }
    let mut sources = EssaySources::default();
    sources.essays = args.essays.clone();
    sources.scored = args.scored.clone();
    sources.material = args.material.clone();
    sources.model_answer = args.model_answer.clone();
    sources.opinion = args.opinion.clone();
    sources.columns = args.column.clone();
    sources.scale = args.scale;
    sources.labels = args.labels.clone();
    let mut options = FileOptions::default();
    options.sheet = args.sheet.clone();
    sources.file_options = args.essays.iter().map(|path| (path.clone(), options.clone())).collect();
    let reading = sources.read()?;

    let mut essay_count = 0;
    let mut scored_count = 0;
    for assignment in reading.records.assignments.values() {
        essay_count += assignment.submissions.len();
        scored_count += assignment.submissions.values().filter(|essay| essay.staff_grade.is_some()).count();
        scored_count += assignment.examples.len();
    }
    report_reading(
        &reading,
        &format!("essays: {essay_count}, scored by you: {scored_count}"),
        args.skipped.as_deref(),
    )?;
    Ok(reading)
}

fn save_results(
    folder: &Path,
    args: &EssayArgs,
    results: &Results,
    essays: &AssignmentResult,
    about_input: &[Diagnostic],
) -> Result<(), Failure> {
    let report = html_report(results, Selection::All, about_input)?;
    let [grades_path, reviews_path, queue_path, report_path, scorer_path] = OUTPUTS.map(|name| folder.join(name));
    create_folder(folder)?;
    save_table(&grades_path, &essay_tables::grades_with_examples(essays))?;
    save_table(&reviews_path, &essay_tables::reviews(essays, args.assignment.as_deref().unwrap_or_default()))?;
    save_table(&queue_path, &essay_tables::queue(essays, args.next))?;
    save_bytes(&report_path, report.as_bytes())?;
    let new_scorer = essays.scorer().filter(|_| args.scorer.is_none());
    if let Some(scorer) = new_scorer {
        save_with(&scorer_path, |out| Ok(serde_json::to_writer(out, scorer)?))?;
    }
    Ok(())
}

/// Says how the scorer was made, what to score next, and whether its suggestions can be trusted.
fn report_scorer(run: &EssayRun, next: &[&str]) {
    let essays = run.essays();
    if let Some(scorer) = essays.scorer() {
        stderr::note(scorer_description(scorer));
    }
    stderr::warnings(&run.diagnostics());
    if !next.is_empty() {
        stderr::labelled("score next", next.join(", "));
    }
    if essays.verdict.is_trusted() {
        stderr::line(verdict(&essays.verdict));
    } else {
        stderr::warning(verdict(&essays.verdict));
    }
}
