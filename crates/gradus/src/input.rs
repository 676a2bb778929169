//! Reading a class from the files that the flags name, with every row accounted for on standard error.

use std::path::Path;

use gradus_course::Course;
use gradus_io::{Loaded, Problem, Sources, Table};

use crate::args::{ClassArgs, InputArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_table};
use crate::stderr;

/// Opens the course, if its folder is given in place of files.
pub fn open_course(args: &InputArgs) -> Result<Option<Course>, Failure> {
    let Some(folder) = args.reviews.iter().find(|path| Course::is_in(path)) else { return Ok(None) };
    if args.reviews.len() > 1 {
        return Err(Failure::Input("give a course alone: add other reviews to it in `gradus serve`".to_owned()));
    }
    Ok(Some(Course::open(folder)?))
}

pub fn sources(args: &InputArgs) -> Sources {
    let mut sources = Sources::new(&args.reviews);
    sources.teacher = args.teacher.clone();
    sources.scale = args.scale;
    sources.scales = args.scales.clone();
    sources.roster = args.roster.clone();
    sources.labels = args.labels.clone();
    sources.columns = args.column.clone();
    sources.matrix_rows = args.rows;
    sources.sheet = args.sheet.clone();
    sources.name_by_file = args.name_by_file;
    sources
}

/// Reads the class from its files or its course, and says what was used and what was not.
pub fn read_class(args: &ClassArgs) -> Result<Loaded, Failure> {
    if let Some(path) = &args.input.skipped {
        refuse_to_overwrite(args.inputs(), path)?;
    }
    let mut sources = sources(&args.input);
    sources.published = args.published.clone();
    sources.count_self_reviews = args.count_self_reviews;
    let loaded = match open_course(&args.input)? {
        Some(course) => course.load(sources)?,
        None => sources.load()?,
    };
    report_rows(&args.input, loaded.used, &loaded.skipped, &loaded.notes, &loaded.warnings)?;
    Ok(loaded)
}

/// Says how many rows were used and which were not, and writes the file of `--skipped`.
pub fn report_rows(
    args: &InputArgs,
    used: usize,
    skipped: &[Problem],
    notes: &[String],
    warnings: &[String],
) -> Result<(), Failure> {
    notes.iter().for_each(stderr::note);
    stderr::line(format!("rows used: {used}, skipped: {}", skipped.len()));
    stderr::first_few("skipped", skipped.iter(), "--skipped FILE lists them all");
    warnings.iter().for_each(stderr::warning);
    let Some(path) = &args.skipped else { return Ok(()) };
    refuse_to_overwrite(args.inputs(), path)?;
    save_skipped(path, skipped)
}

pub fn save_skipped(path: &Path, skipped: &[Problem]) -> Result<(), Failure> {
    let rows = skipped.iter().map(|problem| {
        let row_number = problem.row.map(|row| row as usize);
        [problem.file.display().to_string().into(), row_number.into(), problem.message.clone().into()]
    });
    save_table(path, &Table::new(["file", "row", "reason"], rows))
}
