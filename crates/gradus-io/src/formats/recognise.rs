//! Tells which format a table of reviews is in, and what its columns are taken for.

use std::path::Path;

use super::{forms, matrix, plain, teammates};
use crate::file::{self, Cursor, RawTable, Sheet};
use crate::findings::Findings;
use crate::mapping::{self, ColumnRole, MappedColumn, Mapping, chosen_roles};
use crate::options::ReadOptions;
use crate::sources::Sources;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TableFormat {
    Plain,
    OraData,
    OraSummary,
    UbcAssessments,
    UbcScores,
    UbcOverview,
    PastedReport,
    Teammates,
    Form,
    Matrix,
}

/// Whether the caller's choices ask for more than one grade a row.
fn is_chosen_as_form(chosen: &[Option<ColumnRole>]) -> bool {
    let count = |role: ColumnRole| chosen.iter().filter(|&&other| other == Some(role)).count();
    let is_repeated = |role: ColumnRole| count(role) > 1;
    count(ColumnRole::Points) + count(ColumnRole::PointsForPerson) > 0
        || [ColumnRole::Reviewed, ColumnRole::Grade, ColumnRole::Comment, ColumnRole::Time].into_iter().any(is_repeated)
}

/// Whether the plain reader would take one criterion of a form, such as `Rating`, for the grade, and leave out others.
fn would_lose_questions(names: &[String], options: &ReadOptions) -> bool {
    let taken = plain::REVIEWS.names_taken(names, &options.columns);
    let has_plain_columns =
        taken.iter().flatten().any(|name| ["role", "author", "criterion", "criteria"].contains(name));
    let chosen = chosen_roles(&options.columns, names);
    let is_left_out = |column: usize| taken[column].is_none() && chosen[column].is_none() && !names[column].is_empty();
    let has_own_grade = names.iter().any(|name| name == "grade");
    forms::has_several_blocks(names) || (!has_plain_columns && !has_own_grade && (1..names.len()).any(is_left_out))
}

/// The format whose header these names are. A matrix has no header of its own.
fn format_of(names: &[String], options: &ReadOptions) -> Option<TableFormat> {
    let has = |wanted: &[&str]| wanted.iter().all(|wanted| names.iter().any(|name| name == wanted));
    let has_prefix = |prefix: &str| names.iter().any(|name| name.starts_with(prefix));
    let is_plain = plain::REVIEWS.accepts(names, &options.columns);
    if has(&["assessment_details", "assessment_scores"]) {
        Some(TableFormat::OraData)
    } else if has(&["block_name", "student_id", "status"]) {
        Some(TableFormat::OraSummary)
    } else if has(&["state", "assessor", "assessee"]) && has_prefix("total_score") {
        Some(TableFormat::UbcAssessments)
    } else if has(&["score", "gradingworkflowstate"]) {
        Some(TableFormat::UbcScores)
    } else if has_prefix("review:_") && !is_plain {
        Some(TableFormat::UbcOverview)
    } else if has(&["grades_received"]) {
        Some(TableFormat::PastedReport)
    } else if teammates::is_first_row(names) {
        Some(TableFormat::Teammates)
    } else if forms::is_form(names) && (!is_plain || would_lose_questions(names, options)) {
        Some(TableFormat::Form)
    } else if is_plain {
        Some(if is_chosen_as_form(&chosen_roles(&options.columns, names)) {
            TableFormat::Form
        } else {
            TableFormat::Plain
        })
    } else {
        None
    }
}

/// The header of a form with no header that is known: the caller says what its columns are, or it begins with a time.
fn unknown_form<'a>(table: &'a RawTable, options: &ReadOptions) -> Option<Cursor<'a>> {
    let chosen = chosen_roles(&options.columns, &table.likely_header()?.names());
    let is_form = chosen.contains(&Some(ColumnRole::Reviewed))
        || is_chosen_as_form(&chosen)
        || (chosen.len() > 2 && forms::begins_with_time(table.likely_header()?));
    table.likely_header().filter(|_| is_form)
}

fn by_header<'a>(table: &'a RawTable, options: &ReadOptions) -> Option<(Cursor<'a>, TableFormat)> {
    table.find(|row| format_of(&row.names(), options))
}

/// A cursor at a table's header, and its format.
pub(super) fn recognise<'a>(table: &'a RawTable, options: &ReadOptions) -> Option<(Cursor<'a>, TableFormat)> {
    by_header(table, options)
        .or_else(|| Some((unknown_form(table, options)?, TableFormat::Form)))
        .or_else(|| Some((matrix::find_header(table, options.matrix_rows)?, TableFormat::Matrix)))
}

pub(crate) fn holds_reviews(table: &RawTable, options: &ReadOptions) -> bool {
    recognise(table, options).is_some()
}

/// Whether it has the headers of some format of reviews, and does not merely begin with a time.
pub(crate) fn surely_holds_reviews(table: &RawTable) -> bool {
    by_header(table, &ReadOptions::default()).is_some() || matrix::find_header(table, None).is_some()
}

impl Sources {
    /// How one of the files of reviews is read, column by column. That includes a table that cannot be read until more
    /// is chosen. Nothing for a matrix or a platform's export, whose columns are fixed.
    pub fn mapping(&self, path: &Path) -> Option<Mapping> {
        let options = &self.options_for_reviews(path);
        let unreported = &mut Findings::default();
        let fits = |table: &RawTable| holds_reviews(table, options);
        let file::Document::Tables(sheets) = file::open(path, &self.held).ok()? else { return None };
        let table = file::choose_sheet(path, sheets, options.sheet.as_deref(), fits, unreported).ok()?;
        let (header, format) =
            recognise(&table, options).or_else(|| Some((table.likely_header()?, TableFormat::Plain)))?;
        let sheet = match format {
            TableFormat::Plain => Sheet::first_rows(header, Mapping::EXAMPLE_ROWS),
            TableFormat::Form => Sheet::read(header, unreported),
            _ => return None,
        };

        let chosen = chosen_roles(&options.columns, &sheet.names);
        let guess = (format == TableFormat::Form).then(|| forms::Roles::of(&sheet, options));
        let taken = plain::REVIEWS.names_taken(&sheet.names, &options.columns);
        let plain_role = |column: usize| {
            let by_name = taken[column].map(|name| ColumnRole::named(name).unwrap_or(ColumnRole::Detail));
            chosen[column].or(by_name).unwrap_or(ColumnRole::Ignored)
        };
        let mapped = |(column, key): (usize, String)| MappedColumn {
            header: sheet.header.get(column).to_owned(),
            key,
            role: guess.as_ref().map_or_else(|| plain_role(column), |guess| guess.roles[column]),
            is_chosen: chosen[column].is_some(),
            is_unsure: guess.as_ref().is_some_and(|guess| guess.is_unsure[column]),
            is_answered: sheet.filled(column).next().is_some(),
            examples: sheet.lines.iter().take(Mapping::EXAMPLE_ROWS).map(|line| line.get(column).to_owned()).collect(),
        };
        Some(Mapping { columns: mapping::keys(&sheet.header.cells).into_iter().enumerate().map(mapped).collect() })
    }
}
