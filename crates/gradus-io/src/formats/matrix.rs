//! A matrix in a spreadsheet: people down the side and along the top.

use std::collections::HashSet;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};

use super::shared::{read_as, require_distinct};
use crate::cells;
use crate::file::{Cursor, Line, RawTable, Sheet};
use crate::findings::Findings;
use crate::options::{MatrixRows, ReadOptions};
use crate::rows::{Entry, FileKind, Role, Rows, no_grade};
use crate::schema::{ASSIGNMENT, GRADE, GRADER, SUBMISSION, stem};

/// Headings of rows and columns that are no person's.
const SUMMARIES: [&str; 6] = ["average", "mean", "median", "total", "sum", "avg"];

fn who_is_named(word: &str) -> Option<MatrixRows> {
    let word = word.trim_matches('_').trim_end_matches('s');
    if GRADER.contains(&word) {
        Some(MatrixRows::Graders)
    } else {
        SUBMISSION.contains(&word).then_some(MatrixRows::Authors)
    }
}

/// `Grader \ Author` is rows \ columns, and one word alone names the rows.
fn direction(corner: &str) -> Option<MatrixRows> {
    let Some((side, top)) = corner.split_once('\\') else { return who_is_named(corner) };
    let down_the_side = who_is_named(side)?;
    (who_is_named(top)? != down_the_side).then_some(down_the_side)
}

fn is_summary(heading: &str) -> bool {
    SUMMARIES.iter().any(|word| heading.eq_ignore_ascii_case(word))
}

/// Whether a row has two or more headings after its corner, none of which is a plain table's column.
fn could_be_header(names: &[String]) -> bool {
    let known_columns = [ASSIGNMENT, SUBMISSION, GRADER, GRADE, &["student"]];
    let is_known_column = |name: &String| known_columns.iter().any(|spellings| spellings.contains(&stem(name)));
    let mut headings = names.iter().skip(1).filter(|name| !name.is_empty() && !is_summary(name));
    headings.clone().count() >= 2 && !headings.any(is_known_column)
}

fn first_row<'a>(table: &'a RawTable, is_it: impl Fn(&Cursor<'_>) -> bool) -> Option<Cursor<'a>> {
    table.find(|row| is_it(row).then_some(())).map(|(row, ())| row)
}

/// The header of a matrix: by its corner, by the caller's word, or by the same people on both sides.
pub(super) fn find_header(table: &RawTable, given: Option<MatrixRows>) -> Option<Cursor<'_>> {
    let has_corner = |row: &Cursor<'_>| {
        let names = row.names();
        could_be_header(&names) && direction(&names[0]).is_some()
    };
    if let Some(header) = first_row(table, has_corner) {
        return Some(header);
    }
    let candidate = || first_row(table, |row| could_be_header(&row.names()));
    let sheet = Sheet::read(candidate()?, &mut Findings::default());
    let down_the_side: HashSet<&str> = sheet.filled(0).collect();
    let along_the_top = &sheet.header.cells[1..];
    let on_both_sides = along_the_top.iter().filter(|heading| down_the_side.contains(heading.as_str())).count();
    // Under a header that lacks a column, a row of two students and a grade has people "along the top" too.
    let is_header_above = |row: &Cursor<'_>| {
        row.row < sheet.header.row && row.cells().filter(|cell| !cell.is_empty()).count() >= sheet.names.len()
    };
    let has_same_people = 2 * on_both_sides >= along_the_top.len() && first_row(table, is_header_above).is_none();
    candidate().filter(|_| given.is_some() || has_same_people)
}

pub(super) fn read(
    sheet: &Sheet,
    options: &ReadOptions,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let down_the_side = options.matrix_rows.or(direction(&sheet.names[0])).ok_or_else(|| {
        Diagnostic::error(
            Kind::Column,
            "the corner does not say whether a row holds the grades that someone gave or got",
        )
        .at(sheet.place(&sheet.header))
        .with_advice("write `Grader \\ Author` (rows \\ columns) there")
        .with_remedy(Remedy::ChooseMatrixRows)
    })?;
    let side = || sheet.lines.iter().map(|line| (line, line.get(0)));
    let top = || sheet.header.cells.iter().map(|heading| (&sheet.header, heading.as_str()));
    require_distinct(&sheet.path, side().map(|(line, name)| (line.row, name)))?;
    require_distinct(&sheet.path, top().skip(1).map(|(line, name)| (line.row, name)))?;

    let who = if down_the_side == MatrixRows::Graders { "graders" } else { "authors" };
    findings.add(read_as(&sheet.path, format_args!("a matrix with {who} down the side")));
    for (line, heading) in top().chain(side()).filter(|(_, heading)| is_summary(heading)) {
        findings.add(
            Diagnostic::skipped(Kind::Identity, format!("{} is no person", quoted(heading))).at(sheet.place(line)),
        );
    }
    rows.read_file(&sheet.path, FileKind::Export, findings, |rows, findings| {
        for line in sheet.lines.iter().filter(|line| !is_summary(line.get(0))) {
            read_line(sheet, line, down_the_side, options, rows, findings);
        }
    });
    Ok(())
}

fn read_line(
    sheet: &Sheet,
    line: &Line,
    down_the_side: MatrixRows,
    options: &ReadOptions,
    rows: &mut Rows,
    findings: &mut Findings,
) {
    let cells = line.cells.iter().zip(&sheet.header.cells).skip(1);
    for (cell, heading) in cells.filter(|(cell, heading)| !cell.is_empty() && !is_summary(heading)) {
        let (author, grader) = match down_the_side {
            MatrixRows::Graders => (heading.as_str(), line.get(0)),
            MatrixRows::Authors => (line.get(0), heading.as_str()),
        };
        let grade = cells::grade(cell, options.labels.as_ref()).map_err(|error| error.at(sheet.place(line)));
        let Some(grade) = findings.check(grade) else { continue };
        // A dash on the diagonal only says that nobody grades themselves.
        if grade.is_none() && author == grader {
            continue;
        }
        let role = if cells::names_teacher(grader) { Role::Teacher } else { Role::Peer };
        rows.add(Entry { role, ..Entry::new(line.row, author, grader, grade.ok_or_else(no_grade)) }, findings);
    }
}
