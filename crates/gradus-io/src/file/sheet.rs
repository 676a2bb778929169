//! A whole table in memory, for formats whose columns are understood only from all their cells.

use std::ops::Range;
use std::path::PathBuf;

use gradus_core::diagnostic::Place;

use super::table::Cursor;
use crate::findings::{Findings, in_row};

pub(crate) struct Sheet {
    pub path: PathBuf,
    pub header: Line,
    /// The header as `column_name` spells it.
    pub names: Vec<String>,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    /// As a spreadsheet shows it.
    pub row: u32,
    pub cells: Vec<String>,
    /// Where it stands in a text file.
    pub span: Range<usize>,
}

impl Line {
    fn at(cursor: &Cursor<'_>) -> Self {
        Self { row: cursor.row, cells: cursor.cells().map(str::to_owned).collect(), span: cursor.span.clone() }
    }

    /// One cell. It is empty for a column that the line or the table lacks.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}

impl Sheet {
    fn under(header: &Cursor<'_>) -> Self {
        Self { path: header.table.path.clone(), header: Line::at(header), names: header.names(), lines: Vec::new() }
    }

    /// The first few rows that are not empty, whatever their shape.
    pub fn first_rows(mut cursor: Cursor<'_>, count: usize) -> Self {
        let mut sheet = Self::under(&cursor);
        while sheet.lines.len() < count && cursor.advance() {
            if cursor.cells().any(|cell| !cell.is_empty()) {
                sheet.lines.push(Line::at(&cursor));
            }
        }
        sheet
    }

    /// From a cursor that stands at the header.
    pub fn read(cursor: Cursor<'_>, findings: &mut Findings) -> Self {
        let mut sheet = Self::under(&cursor);
        cursor.each_row(findings, |cursor, _| {
            sheet.lines.push(Line::at(cursor));
            Ok(())
        });
        sheet
    }

    /// The first column with this name, as `column_name` spells it.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// The column of the first of these names that the table has.
    pub fn first_column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.column(name))
    }

    /// The cells of a column that are not empty.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.lines.iter().map(move |line| line.get(column)).filter(|cell| !cell.is_empty())
    }

    pub fn place(&self, line: &Line) -> Place {
        in_row(&self.path, line.row)
    }
}
