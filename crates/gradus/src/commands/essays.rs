//! `gradus essays grade`: a suggested grade for each essay, from its text.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use aea::{Contexts, Scorer, Settings, Strength};
use gradus_course::{Course, GradedEssays};
use gradus_io::EssaySources;

use crate::args::{EssayArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::files::{create_folder, refuse_to_overwrite, save_bytes, save_table, save_with};
use crate::input::save_skipped;
use crate::stderr;
use crate::stdout::{print_columns, print_table};

/// The files that `--out` writes.
const OUTPUTS: [&str; 5] = ["grades.csv", "reviews.csv", "next.csv", "report.html", "scorer.json"];
/// 2 GiB. Chosen by hand, so that an endless file cannot fill the memory.
const MAX_SCORER_BYTES: u64 = 2 << 30;

pub fn run(args: &EssayArgs, global: &GlobalArgs) -> Result<(), Failure> {
    check_outputs(args)?;
    let graded = match args.essays.iter().find(|path| Course::is_in(path)) {
        Some(folder) => grade_course(args, folder, global.seed)?,
        None => grade_files(args, global.seed)?,
    };
    if let Some(folder) = &args.out {
        save_results(folder, args, &graded)?;
    }

    let grades = graded.grades_table();
    if global.format == Format::Table {
        // The reasons are too long for a line of the terminal.
        print_columns(&grades, |column| column != "reasons")?;
    } else {
        print_table(&grades, global.format)?;
    }
    report_scorer(args, &graded);
    Ok(())
}

fn check_outputs(args: &EssayArgs) -> Result<(), Failure> {
    let results = args.out.iter().flat_map(|folder| OUTPUTS.map(|name| folder.join(name)));
    for output in results.chain(args.skipped.clone()) {
        refuse_to_overwrite(args.inputs(), &output)?;
    }
    Ok(())
}

fn scorer_settings(args: &EssayArgs, seed: u64) -> Settings {
    let mut settings = Settings::default();
    settings.method = args.method;
    settings.language = args.language;
    settings.dimension = args.dimension;
    settings.scale = args.scale.map(|scale| (scale.min(), scale.max()));
    settings.step = args.step;
    settings.seed = seed;
    settings.contexts = if args.paragraphs { Contexts::Paragraphs } else { Contexts::Sentences };
    settings
}

fn grade_course(args: &EssayArgs, folder: &Path, seed: u64) -> Result<GradedEssays, Failure> {
    if args.inputs().count() > 1 || args.scorer.is_some() {
        let message = "a course has its own essays, grades and material: add to them in `gradus serve`";
        return Err(Failure::Input(message.to_owned()));
    }
    let course = Course::open(folder)?;
    Ok(course.essays(args.assignment.as_deref(), &scorer_settings(args, seed))?)
}

fn grade_files(args: &EssayArgs, seed: u64) -> Result<GradedEssays, Failure> {
    if args.scored.is_empty() && args.scorer.is_none() {
        let message = "give the essays that you have scored with --scored FILE, or a saved --scorer";
        return Err(Failure::Input(message.to_owned()));
    }
    let mut sources = EssaySources::default();
    sources.essays = args.essays.clone();
    sources.scored = args.scored.clone();
    sources.material = args.material.clone();
    sources.columns = args.column.clone();
    sources.scale = args.scale;
    sources.labels = args.labels.clone();
    let loaded = sources.load()?;

    loaded.notes.iter().for_each(stderr::note);
    let scored = loaded.essays.iter().chain(&loaded.others).filter(|essay| essay.grade.is_some()).count();
    stderr::line(format!(
        "essays: {}, scored by you: {scored}, skipped: {}",
        loaded.essays.len(),
        loaded.skipped.len()
    ));
    stderr::first_few("skipped", loaded.skipped.iter(), "--skipped FILE lists them all");
    loaded.warnings.iter().for_each(stderr::warning);
    if let Some(path) = &args.skipped {
        save_skipped(path, &loaded.skipped)?;
    }
    Ok(match &args.scorer {
        Some(path) => GradedEssays::with_scorer(loaded, read_scorer(path)?, seed),
        None => GradedEssays::new(loaded, &scorer_settings(args, seed))?,
    })
}

fn read_scorer(path: &Path) -> Result<Scorer, Failure> {
    let unusable =
        |reason: String| Failure::Input(format!("{} is no scorer that can be used: {reason}", path.display()));
    let file = File::open(path).map_err(|error| unusable(format!("{error}; check the path")))?;
    let json = BufReader::new(file.take(MAX_SCORER_BYTES));
    serde_json::from_reader(json).map_err(|error| unusable(format!("{error}. Give the scorer.json that --out wrote")))
}

fn save_results(folder: &Path, args: &EssayArgs, graded: &GradedEssays) -> Result<(), Failure> {
    let report = graded.report().map_err(|error| Failure::Other(error.to_string()))?;
    let [grades_path, reviews_path, queue_path, report_path, scorer_path] = OUTPUTS.map(|name| folder.join(name));
    create_folder(folder)?;
    save_table(&grades_path, &graded.class_table())?;
    save_table(&reviews_path, &graded.reviews_table(args.assignment.as_deref().unwrap_or_default()))?;
    save_table(&queue_path, &graded.queue_table(args.next))?;
    save_bytes(&report_path, report.as_bytes())?;
    let new_scorer = graded.scorer().filter(|_| args.scorer.is_none());
    if let Some(scorer) = new_scorer {
        save_with(&scorer_path, |out| Ok(serde_json::to_writer(out, scorer)?))?;
    }
    Ok(())
}

/// Says how the scorer was made, what to score next, and whether its suggestions can be trusted.
fn report_scorer(args: &EssayArgs, graded: &GradedEssays) {
    if let Some(description) = graded.description() {
        stderr::note(description);
    }
    graded.warnings().iter().for_each(stderr::warning);
    let next: Vec<&str> = graded.queue().into_iter().take(args.next).map(|(id, _)| id).collect();
    if !next.is_empty() {
        stderr::labelled("score next", next.join(", "));
    }
    match graded.scorer().map(|scorer| scorer.agreement().strength()) {
        Some(Strength::Rough | Strength::Good) => stderr::line(graded.verdict()),
        _ => stderr::warning(graded.verdict()),
    }
}
