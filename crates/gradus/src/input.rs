//! Reading a class from the files that the flags name, with every row accounted for on standard error.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Severity;
use gradus_course::Course;
use gradus_grade::find_marker;
use gradus_io::{Reading, Sources, Table};

use crate::args::{ClassArgs, InputArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_table};
use crate::remedies::{as_flag, worded};
use crate::stderr;

pub fn sources(args: &InputArgs) -> Sources {
    let mut sources = Sources::new(&args.reviews);
    sources.teacher = args.teacher.clone();
    sources.scale = args.scale;
    sources.teacher_scale = args.teacher_scale;
    sources.scales = args.scales.clone();
    sources.roster = args.roster.clone();
    sources.rubric = args.rubric.clone();
    sources.allocation = args.allocation.clone();
    sources.labels = args.labels.clone();
    sources.columns = args.column.clone();
    sources.matrix_rows = args.rows;
    sources.sheet = args.sheet.clone();
    sources.name_by_file = args.name_by_file;
    sources
}

/// The peer-reviewed assignments of a course, with the other sources added. Nothing unless a course is among the reviews.
pub fn read_course(sources: &Sources) -> Result<Option<Reading>, Failure> {
    Ok(Course::among(sources)?.map(|course| course.read_with(sources)).transpose()?)
}

/// Reads the class from its files or its course, and says what was used and what was not.
pub fn read_class(args: &ClassArgs) -> Result<Reading, Failure> {
    read_with(args, read_course)
}

/// The same, with a course's essays too.
pub fn read_term(args: &ClassArgs) -> Result<Reading, Failure> {
    read_with(args, |sources| {
        Course::among(sources)?.map(|course| Ok(sources.read_onto(&course.records()?)?)).transpose()
    })
}

fn read_with(
    args: &ClassArgs,
    from_course: fn(&Sources) -> Result<Option<Reading>, Failure>,
) -> Result<Reading, Failure> {
    if let Some(path) = &args.input.skipped {
        refuse_to_overwrite(args.inputs(), path)?;
    }
    let mut sources = sources(&args.input);
    sources.published = args.published.clone();
    sources.adjustments = args.adjustments.clone();
    sources.hidden_comments = args.hide.clone();
    let mut reading = match from_course(&sources)? {
        Some(reading) => reading,
        None => sources.read()?,
    };
    let records = &mut reading.records;
    if let Some(name) = &args.moderate {
        records.standard = Some(find_marker(records, name)?);
    }
    records.weighting.reviews_each = args.reviews_each.map(usize::from).or(records.weighting.reviews_each);
    report_reading(&reading, &format!("rows used: {}", reading.used), args.input.skipped.as_deref())?;
    Ok(reading)
}

/// Says what was used, in the words of `summary`, and what was not. Writes the file of `--skipped`, if one is given.
pub fn report_reading(reading: &Reading, summary: &str, skipped_file: Option<&Path>) -> Result<(), Failure> {
    let skipped: Vec<&Diagnostic> = stderr::of_severity(&reading.diagnostics, Severity::Skipped).collect();
    stderr::notes(&reading.diagnostics);
    stderr::line(format!("{summary}, skipped: {}", skipped.len()));
    stderr::first_few("skipped", skipped.iter().copied().map(worded), "--skipped FILE lists them all");
    stderr::warnings(&reading.diagnostics);
    skipped_file.map_or(Ok(()), |path| save_skipped(path, &skipped))
}

pub fn save_skipped(path: &Path, skipped: &[&Diagnostic]) -> Result<(), Failure> {
    let rows = skipped.iter().map(|diagnostic| {
        let place = diagnostic.place.as_ref();
        [
            place.map(|place| place.file.display().to_string()).into(),
            place.and_then(|place| place.row).map(|row| row as usize).into(),
            diagnostic.worded_without_place(as_flag).into(),
        ]
    });
    save_table(path, &Table::new(["file", "row", "reason"], rows))
}
