//! A table whose header is yet to be found, and a cursor that numbers its rows as a spreadsheet does.

use std::ops::Range;
use std::path::{Path, PathBuf};

use csv::StringRecord;
use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, quoted};

use super::grid::{Grid, GridRow};
use super::limits::MAX_COLUMNS;
use super::text::Text;
use crate::findings::{Findings, in_row};

/// The header may lie under this many rows of titles.
const MAX_TITLE_ROWS: usize = 50;
const FOOTER_WORDS: [&str; 4] = ["total", "sum", "average", "mean"];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// Only this many characters of a header are compared.
const MAX_NAME_CHARS: usize = 1000;

enum Body {
    /// Its cells are split off as they are read, since the separator shows only with the header.
    Delimited(Text),
    Grid(Grid),
}

/// The rows of a text file, of a workbook's sheet or of a JSON array.
pub(crate) struct RawTable {
    pub path: PathBuf,
    body: Body,
}

impl RawTable {
    pub(super) fn of_text(path: &Path, delimited: Text) -> Self {
        Self { path: path.to_owned(), body: Body::Delimited(delimited) }
    }

    pub(super) fn of_grid(path: &Path, grid: Grid) -> Self {
        Self { path: path.to_owned(), body: Body::Grid(grid) }
    }

    /// The file's own text, if it is a text file.
    pub fn delimited(&self) -> Option<&Text> {
        match &self.body {
            Body::Delimited(delimited) => Some(delimited),
            Body::Grid(_) => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::Delimited(delimited) => delimited.text.trim().is_empty(),
            Body::Grid(grid) => grid.rows.is_empty(),
        }
    }

    /// A cursor at the first row that `recognise` takes for a header under any separator, and what it said of that row.
    pub fn find<T>(&self, mut recognise: impl FnMut(&Cursor<'_>) -> Option<T>) -> Option<(Cursor<'_>, T)> {
        let separators = if self.delimited().is_some() { &SEPARATORS[..] } else { &SEPARATORS[..1] };
        for &separator in separators {
            let mut cursor = Cursor::new(self, separator);
            for _ in 0..=MAX_TITLE_ROWS {
                if !cursor.advance() {
                    break;
                }
                if let Some(found) = recognise(&cursor) {
                    return Some((cursor, found));
                }
            }
        }
        None
    }

    /// A cursor at what looks like the header of a table of no known kind.
    ///
    /// The separator is the one that splits the usual row into most cells. A title fills few of them.
    pub fn likely_header(&self) -> Option<Cursor<'_>> {
        let filled = |row: &Cursor<'_>| row.cells().filter(|cell| !cell.is_empty()).count();
        let counts_under = |separator: u8| {
            let mut cursor = Cursor::new(self, separator);
            let mut counts = Vec::new();
            while counts.len() <= MAX_TITLE_ROWS && cursor.advance() {
                counts.extend(Some(filled(&cursor)).filter(|&count| count > 0));
            }
            counts.sort_unstable();
            counts
        };
        // Reversed, because `max_by_key` takes the last of equals.
        let candidates = SEPARATORS.iter().rev().map(|&separator| (separator, counts_under(separator)));
        let (separator, counts) = candidates.max_by_key(|(_, counts)| counts.get(counts.len() / 2).copied())?;
        let widest = *counts.last()?;
        let mut cursor = Cursor::new(self, separator);
        while cursor.advance() {
            if 3 * filled(&cursor) >= 2 * widest {
                return Some(cursor);
            }
        }
        None
    }

    /// The cells of the [`likely_header`](Self::likely_header) that are not empty.
    pub fn likely_headers(&self) -> Vec<String> {
        let Some(header) = self.likely_header() else { return Vec::new() };
        header.cells().filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
    }
}

enum Rest<'a> {
    Text { text: &'a [u8], reader: Box<csv::Reader<&'a [u8]>> },
    Grid(std::slice::Iter<'a, GridRow>),
}

/// One row of a table, which moves on to the next.
pub(crate) struct Cursor<'a> {
    pub table: &'a RawTable,
    pub separator: u8,
    /// As a spreadsheet shows it.
    pub row: u32,
    /// Where the row stands in a text file.
    pub span: Range<usize>,
    record: StringRecord,
    rest: Rest<'a>,
}

impl<'a> Cursor<'a> {
    fn new(table: &'a RawTable, separator: u8) -> Self {
        let rest = match &table.body {
            Body::Delimited(delimited) => {
                let text = delimited.text.as_bytes();
                let reader =
                    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
                Rest::Text { text, reader: Box::new(reader) }
            }
            Body::Grid(grid) => Rest::Grid(grid.rows.iter()),
        };
        Self { table, separator, row: 1, span: 0..0, record: StringRecord::new(), rest }
    }

    /// Moves to the next row, and says whether there was one.
    pub fn advance(&mut self) -> bool {
        match &mut self.rest {
            Rest::Text { text, reader } => {
                let position = reader.position().byte() as usize;
                // Valid text in memory, read flexibly, gives no error.
                if !reader.read_record(&mut self.record).unwrap_or(false) {
                    return false;
                }
                // The reader passes over empty lines, which a spreadsheet counts.
                let breaks = line_breaks_around(text, position);
                self.row += count_lines(&text[breaks.clone()]);
                self.span = breaks.end..reader.position().byte() as usize;
            }
            Rest::Grid(rows) => {
                let Some(row) = rows.next() else { return false };
                self.row = row.number;
                self.record.clear();
                for (column, text) in &row.cells {
                    while self.record.len() < *column as usize {
                        self.record.push_field("");
                    }
                    self.record.push_field(text);
                }
            }
        }
        true
    }

    pub fn place(&self) -> Place {
        in_row(&self.table.path, self.row)
    }

    /// The row's cells, trimmed. A row with more than a sheet can have is refused when it is read.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().take(MAX_COLUMNS).map(trim)
    }

    /// One trimmed cell. It is empty for a column that the row or the table lacks.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.record.get(column)).map_or("", trim)
    }

    /// The cells as [`column_name`] spells them.
    pub fn names(&self) -> Vec<String> {
        self.cells().map(column_name).collect()
    }

    /// Takes this row for the header, and hands `visit` the rows under it that are neither empty nor the header again.
    /// An error of `visit`'s is filed under its row.
    pub fn each_row(
        mut self,
        findings: &mut Findings,
        mut visit: impl FnMut(&Self, &mut Findings) -> Result<(), Diagnostic>,
    ) {
        let names = self.names();
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        while self.advance() {
            let outcome = self.check_shape(width).and_then(|()| {
                let is_data = !self.cells().all(str::is_empty) && !self.repeats_header(&names, width);
                if self.is_footer() {
                    findings.add(Diagnostic::skipped(Kind::NoGrade, "it sums up the other rows").at(self.place()));
                    return Ok(());
                }
                if is_data { visit(&self, findings) } else { Ok(()) }
            });
            if let Err(error) = outcome {
                findings.add(error.at(self.place()));
            }
        }
    }

    /// Whether it is a spreadsheet's row of totals: one such word, a gap, and then only numbers.
    fn is_footer(&self) -> bool {
        let mut cells = self.cells();
        cells.next().is_some_and(|first| FOOTER_WORDS.iter().any(|word| first.eq_ignore_ascii_case(word)))
            && cells.next().is_some_and(str::is_empty)
            && cells.all(|cell| crate::cells::number(cell).is_ok())
    }

    fn repeats_header(&self, names: &[String], width: usize) -> bool {
        let is_name = |(cell, name): (&str, &String)| cell.len() == name.len() && column_name(cell) == *name;
        self.record.len() >= width && self.cells().zip(names).all(is_name)
    }

    fn check_shape(&self, width: usize) -> Result<(), Diagnostic> {
        if self.has_open_quote() {
            let error =
                Diagnostic::error(Kind::BadValue, "a quotation mark is never closed, which hides the rows after it");
            return Err(error.with_advice("close or remove it"));
        }
        if let Some(extra) = self.record.iter().skip(width).map(trim).find(|cell| !cell.is_empty()) {
            let message = format!("line {} has more cells than the header, such as {}", self.row, quoted(extra));
            let advice = "if a grade has a decimal comma, put it in quotes or write 7.5";
            return Err(Diagnostic::error(Kind::BadValue, message).with_advice(advice));
        }
        Ok(())
    }

    /// An opening quote that is never closed takes the rest of the file into one cell.
    fn has_open_quote(&self) -> bool {
        let Rest::Text { text, .. } = &self.rest else { return false };
        let raw = &text[self.span.clone()];
        raw.trim_ascii_end().contains(&b'\n') && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
    }
}

/// The run of line breaks that a position is in or next to.
fn line_breaks_around(text: &[u8], position: usize) -> Range<usize> {
    let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
    let before = text[..position].iter().rev().take_while(is_break).count();
    let after = text[position..].iter().take_while(is_break).count();
    position - before..position + after
}

fn count_lines(breaks: &[u8]) -> u32 {
    let pairs = breaks.windows(2).filter(|pair| pair == b"\r\n").count();
    (breaks.len() - pairs) as u32
}

fn trim(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // The reader sees no quotes that follow a space, as in `a, "b"`.
    let inside_quotes = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside_quotes.filter(|inner| !inner.contains('"')).unwrap_or(cell)
}

/// A header as it is compared: `Teacher Min` is `teacher_min`.
pub(crate) fn column_name(cell: &str) -> String {
    let lower_case = cell.chars().take(MAX_NAME_CHARS).flat_map(char::to_lowercase);
    lower_case.map(|c| if c == ' ' || c == '-' { '_' } else { c }).collect()
}
