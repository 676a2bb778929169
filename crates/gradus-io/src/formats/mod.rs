//! One module a format, and the recognising of which is which.

mod canvas_api;
mod canvas_ubc;
mod forms;
mod matrix;
mod moodle_backup;
mod moodle_report;
mod openedx;
mod openedx_blocks;
mod plain;
mod questions;

use std::collections::HashSet;
use std::path::Path;

pub(crate) use self::moodle_report::is_too_deep;
pub(crate) use self::plain::read_teacher;
use crate::Sources;
use crate::file::{self, Document, Records, Sheet, Text};
use crate::problem::{Findings, Problem, quoted};
use crate::rows::Rows;

#[derive(Clone, Copy)]
enum Table {
    OraData,
    OraSummary,
    UbcAssessments,
    UbcScores,
    UbcOverview,
    PastedReport,
    Form,
    Matrix,
}

/// Files that are understood only beside others.
#[derive(Default)]
struct Waiting {
    canvas: canvas_api::Files,
    ubc: canvas_ubc::Files,
    ora: openedx::Files,
}

/// The header, and the kind of table unless it is the plain one.
fn recognise<'a>(text: &'a Text, sources: &Sources) -> Option<(Records<'a>, Option<Table>)> {
    let known = text.find(|records| {
        let names = records.names();
        let has = |wanted: &[&str]| wanted.iter().all(|wanted| names.iter().any(|name| name == wanted));
        let begins = |start: &str| names.iter().any(|name| name.starts_with(start));
        let is_plain = plain::REVIEWS.accepts(&names, &sources.columns);
        let table = match () {
            () if has(&["assessment_details", "assessment_scores"]) => Table::OraData,
            () if has(&["block_name", "student_id", "status"]) => Table::OraSummary,
            () if has(&["state", "assessor", "assessee"]) && begins("total_score") => Table::UbcAssessments,
            () if has(&["score", "gradingworkflowstate"]) => Table::UbcScores,
            () if begins("review:_") && !is_plain => Table::UbcOverview,
            () if has(&["grades_received"]) => Table::PastedReport,
            () if questions::is_form(&names) && (!is_plain || questions::has_several_blocks(&names)) => Table::Form,
            () if is_plain => return Some(None),
            () => return None,
        };
        Some(Some(table))
    });
    known.or_else(|| matrix::find(text, sources.matrix_rows).map(|records| (records, Some(Table::Matrix))))
}

pub(crate) fn holds_reviews(text: &Text, sources: &Sources) -> bool {
    recognise(text, sources).is_some()
}

fn read_table(
    text: &Text,
    sources: &Sources,
    waiting: &mut Waiting,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let Some((records, Some(table))) = recognise(text, sources) else {
        // The plain reader also says what a table that is not recognised lacks.
        plain::read_reviews(text, sources, rows, findings);
        return Ok(());
    };
    let sheet = Sheet::read(records, findings);
    match table {
        Table::OraData => waiting.ora.reports.push(sheet),
        Table::OraSummary => waiting.ora.summaries.push(sheet),
        Table::UbcAssessments => waiting.ubc.assessments.push(sheet),
        Table::UbcScores => waiting.ubc.scores.push(sheet),
        Table::UbcOverview => waiting.ubc.overviews.push(sheet),
        Table::PastedReport => moodle_report::read_pasted(&sheet, rows, findings)?,
        Table::Form => forms::read(&sheet, sources, rows, findings)?,
        Table::Matrix => matrix::read(&sheet, sources, rows, findings)?,
    }
    Ok(())
}

fn read_one(
    path: &Path,
    sources: &Sources,
    waiting: &mut Waiting,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let text = match file::open(path, &sources.held)? {
        Document::Backup(members) => return moodle_backup::read(path, &members, rows, findings),
        Document::Markup(text) if text.contains("<activity ") && text.contains("<workshop ") => {
            return moodle_backup::read_alone(path, text, rows, findings);
        }
        Document::Markup(text) => return moodle_report::read_page(path, &text, rows, findings),
        Document::Json(value) if value.get("report").or(value.get("exception")).is_some() => {
            return moodle_report::read_service(path, &value, rows, findings);
        }
        Document::Json(value) => match waiting.canvas.take(path, value) {
            Some(other) => file::table_of(path, &other)?,
            None => return Ok(()),
        },
        Document::Tables(sheets) => {
            file::choose_sheet(path, sheets, sources.sheet.as_deref(), |text| holds_reviews(text, sources), findings)?
        }
    };
    read_table(&text, sources, waiting, rows, findings)
}

pub(crate) fn read_reviews(sources: &Sources, rows: &mut Rows, findings: &mut Findings) {
    let mut waiting = Waiting::default();
    for path in &sources.reviews {
        let outcome = read_one(path, sources, &mut waiting, rows, findings);
        findings.check(outcome);
    }
    let outcomes =
        [waiting.canvas.read(rows, findings), waiting.ubc.read(rows, findings), waiting.ora.read(rows, findings)];
    outcomes.into_iter().filter_map(Result::err).for_each(|problem| findings.errors.push(problem));
}

/// The message for a name that is seen twice, where names are the only ids.
fn shared_name(name: &str) -> String {
    format!(
        "{} seems to be two people, and names are the only ids here: tell them apart, or export with ids",
        quoted(name)
    )
}

/// Fails at the first name that comes twice. Each is given with its row, or 0.
fn require_distinct<'a>(path: &Path, names: impl IntoIterator<Item = (u32, &'a str)>) -> Result<(), Problem> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|&(_, name)| !name.is_empty() && !seen.insert(name)) {
        Some((row, name)) => Err(Problem::at_entry(path, row, shared_name(name))),
        None => Ok(()),
    }
}

/// The number in the last bracket, and what stands before it: `Content (10.0)` or `Grade (of 80.0)`.
fn bracketed(text: &str) -> Option<(&str, f64)> {
    let (before, inside) = text.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((before.trim(), inside.split_whitespace().find_map(crate::cells::value)?))
}
