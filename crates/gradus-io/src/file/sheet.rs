//! A whole table in memory, for formats whose columns are understood only from all their cells.

use std::ops::Range;
use std::path::PathBuf;

use super::Records;
use crate::problem::{Findings, Problem};

pub(crate) struct Sheet {
    pub path: PathBuf,
    pub header: Line,
    /// The header as `column_name` spells it.
    pub names: Vec<String>,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub row: u32,
    pub cells: Vec<String>,
    /// Where it stands in the text.
    pub span: Range<usize>,
}

impl Line {
    fn of(records: &Records<'_>) -> Self {
        Self { row: records.row, cells: records.cells().map(str::to_owned).collect(), span: records.span.clone() }
    }

    /// Empty for a column that the line or the table lacks.
    pub fn get(&self, place: impl Into<Option<usize>>) -> &str {
        place.into().and_then(|place| self.cells.get(place)).map_or("", String::as_str)
    }
}

impl Sheet {
    /// From records that stand at the header.
    pub fn read(records: Records<'_>, findings: &mut Findings) -> Self {
        let (path, header, names) = (records.source.path.clone(), Line::of(&records), records.names());
        let mut lines = Vec::new();
        records.each_row(findings, |records, _| {
            lines.push(Line::of(records));
            Ok(())
        });
        Self { path, header, names, lines }
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// The cells of a column that are not empty.
    pub fn filled(&self, place: usize) -> impl Iterator<Item = &str> + Clone {
        self.lines.iter().map(move |line| line.get(place)).filter(|cell| !cell.is_empty())
    }

    pub fn problem(&self, line: &Line, message: impl Into<String>) -> Problem {
        Problem::new(&self.path, line.row, message)
    }
}
