//! A matrix in a spreadsheet: people down the side and along the top.

use std::collections::HashSet;

use super::require_distinct;
use crate::file::{Records, Sheet, Text};
use crate::problem::{Findings, Problem};
use crate::rows::{Entry, Kind, Role, Rows, no_grade};
use crate::schema::{ASSIGNMENT, GRADE, GRADER, SUBMISSION, stem};
use crate::{MatrixRows, Sources, cells};

const SUMMARIES: [&str; 6] = ["average", "mean", "median", "total", "sum", "avg"];

fn side(word: &str) -> Option<MatrixRows> {
    let word = word.trim_matches('_').trim_end_matches('s');
    let graders = GRADER.contains(&word).then_some(MatrixRows::Graders);
    graders.or(SUBMISSION.contains(&word).then_some(MatrixRows::Authors))
}

/// `Grader \ Author` is rows \ columns, and one word alone names the rows.
fn direction(corner: &str) -> Option<MatrixRows> {
    match corner.split_once('\\') {
        Some((rows, columns)) => side(rows).filter(|&rows| side(columns).is_some_and(|columns| columns != rows)),
        None => side(corner),
    }
}

fn is_summary(name: &str) -> bool {
    SUMMARIES.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// The header of a matrix: by its corner, by the caller's word, or by the same people on both sides.
pub(super) fn find(text: &Text, given: Option<MatrixRows>) -> Option<Records<'_>> {
    let could_be = |records: &Records<'_>| {
        let names = records.names();
        let heads = || names.iter().skip(1).filter(|name| !name.is_empty() && !is_summary(name));
        let is_column = |name: &String| {
            [ASSIGNMENT, SUBMISSION, GRADER, GRADE, &["student"]].iter().any(|n| n.contains(&stem(name)))
        };
        (heads().count() >= 2 && !heads().any(is_column)).then_some(direction(&names[0]).is_some())
    };
    if let Some((records, ())) = text.find(|records| could_be(records)?.then_some(())) {
        return Some(records);
    }
    let sheet = Sheet::read(text.find(could_be)?.0, &mut Findings::default());
    let side: HashSet<&str> = sheet.filled(0).collect();
    let on_both_sides = sheet.header.cells[1..].iter().filter(|head| side.contains(head.as_str())).count();
    // Under a header that lacks a column, a row of two students and a grade has people "along the top" too.
    let is_header_above = |records: &Records<'_>| {
        let is_as_wide = records.cells().filter(|cell| !cell.is_empty()).count() >= sheet.names.len();
        (records.row < sheet.header.row && is_as_wide).then_some(())
    };
    let is_matrix =
        given.is_some() || (2 * on_both_sides >= sheet.names.len() - 1 && text.find(is_header_above).is_none());
    text.find(could_be).filter(|_| is_matrix).map(|(records, _)| records)
}

pub(super) fn read(sheet: &Sheet, sources: &Sources, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let unclear = "the corner does not say whether a row holds the grades that someone gave or got: write \
                   `Grader \\ Author` (rows \\ columns) there, or give --rows graders or --rows authors";
    let down =
        sources.matrix_rows.or(direction(&sheet.names[0])).ok_or_else(|| sheet.problem(&sheet.header, unclear))?;
    require_distinct(&sheet.path, sheet.lines.iter().map(|line| (line.row, line.get(0))))?;
    require_distinct(&sheet.path, sheet.header.cells[1..].iter().map(|head| (sheet.header.row, head.as_str())))?;
    findings.note(
        &sheet.path,
        format_args!(
            "read as a matrix with {} down the side",
            if down == MatrixRows::Graders { "graders" } else { "authors" }
        ),
    );
    let summaries = sheet
        .header
        .cells
        .iter()
        .map(|head| (&sheet.header, head.as_str()))
        .chain(sheet.lines.iter().map(|line| (line, line.get(0))));
    findings.skipped.extend(
        summaries
            .filter(|(_, name)| is_summary(name))
            .map(|(line, name)| sheet.problem(line, format!("`{name}` is no person"))),
    );
    rows.read_file(&sheet.path, Kind::Export, findings, |rows, findings| {
        for line in sheet.lines.iter().filter(|line| !is_summary(line.get(0))) {
            for (cell, head) in line
                .cells
                .iter()
                .zip(&sheet.header.cells)
                .skip(1)
                .filter(|(cell, head)| !cell.is_empty() && !is_summary(head))
            {
                let (author, grader) = if down == MatrixRows::Graders {
                    (head.as_str(), line.get(0))
                } else {
                    (line.get(0), head.as_str())
                };
                let grade = cells::grade(cell, sources.labels.as_ref()).map_err(|why| sheet.problem(line, why));
                let Some(grade) = findings.check(grade).filter(|grade| grade.is_some() || author != grader) else {
                    continue;
                };
                let role = if cells::names_teacher(grader) { Role::Teacher } else { Role::Peer };
                rows.add(Entry { role, ..Entry::new(line.row, author, grader, grade.ok_or_else(no_grade)) }, findings);
            }
        }
    });
    Ok(())
}
