//! CSV and its relatives: finds the header and the separator, and numbers the rows as a spreadsheet does.

use std::path::PathBuf;

use csv::StringRecord;

use crate::problem::{Findings, Problem, quoted};

/// The header may lie under this many rows of titles.
const MAX_TITLE_ROWS: usize = 50;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// A table as text. A workbook's sheet or a JSON array is turned into this.
pub(crate) struct Text {
    pub path: PathBuf,
    pub text: String,
    /// The number of the text's first row.
    pub first_row: u32,
    /// The byte order mark, which may be empty. Nothing if the file was not such text itself.
    pub mark: Option<Vec<u8>>,
}

impl Text {
    /// The records, at the first row that `recognise` takes for a header under any separator.
    pub fn find<T>(&self, mut recognise: impl FnMut(&Records<'_>) -> Option<T>) -> Option<(Records<'_>, T)> {
        SEPARATORS[..if self.mark.is_some() { SEPARATORS.len() } else { 1 }].iter().find_map(|&separator| {
            let mut records = Records::new(self, separator);
            let found = (0..=MAX_TITLE_ROWS).find_map(|_| recognise(records.advance().then_some(&records)?))?;
            Some((records, found))
        })
    }

    pub fn problem(&self, row: impl Into<Option<u32>>, message: impl Into<String>) -> Problem {
        Problem::new(&self.path, row, message)
    }
}

/// The records of a text, each with its row.
pub(crate) struct Records<'a> {
    pub source: &'a Text,
    pub separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    pub row: u32,
    /// Where the record stands in the text.
    pub span: std::ops::Range<usize>,
}

impl<'a> Records<'a> {
    fn new(source: &'a Text, separator: u8) -> Self {
        let text = source.text.as_bytes();
        let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        Self { source, separator, reader, record: StringRecord::new(), row: source.first_row, span: 0..0 }
    }

    fn advance(&mut self) -> bool {
        let (text, from) = (self.source.text.as_bytes(), self.reader.position().byte() as usize);
        // Valid text in memory, read flexibly, gives no error.
        if !self.reader.read_record(&mut self.record).unwrap_or(false) {
            return false;
        }
        // The reader passes over empty lines, which a spreadsheet counts.
        let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
        let first = from - text[..from].iter().rev().take_while(is_break).count();
        let start = from + text[from..].iter().take_while(is_break).count();
        let breaks = &text[first..start];
        self.row += (breaks.len() - breaks.windows(2).filter(|pair| pair == b"\r\n").count()) as u32;
        self.span = start..self.reader.position().byte() as usize;
        true
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(trim)
    }

    /// Empty for a column that the record lacks.
    pub fn cell(&self, place: Option<usize>) -> &str {
        place.and_then(|place| self.record.get(place)).map_or("", trim)
    }

    /// The cells as [`column_name`] spells them.
    pub fn names(&self) -> Vec<String> {
        self.cells().map(column_name).collect()
    }

    /// An opening quote that is never closed takes the rest of the file into one cell.
    fn swallows_rows(&self) -> bool {
        let raw = &self.source.text.as_bytes()[self.span.clone()];
        raw.trim_ascii_end().contains(&b'\n') && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
    }

    /// Takes the current record for the header, and hands `each` the rows under it that are neither empty nor the
    /// header again. What `each` returns as an error is filed under that row.
    pub fn each_row(
        mut self,
        findings: &mut Findings,
        mut each: impl FnMut(&Self, &mut Findings) -> Result<(), String>,
    ) {
        let names = self.names();
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        while self.advance() {
            let is_header = |(cell, name): (&str, &String)| cell.len() == name.len() && column_name(cell) == *name;
            let outcome = if self.swallows_rows() {
                Err("a quotation mark is never closed, which hides the rows after it: close or remove it".to_owned())
            } else if let Some(extra) = self.cells().skip(width).find(|cell| !cell.is_empty()) {
                Err(format!(
                    "line {} has more cells than the header, such as {}: if a grade has a decimal comma, put it in \
                     quotes or write 7.5",
                    self.row,
                    quoted(extra)
                ))
            } else if self.cells().all(str::is_empty)
                || (self.record.len() >= width && self.cells().zip(&names).all(is_header))
            {
                Ok(())
            } else {
                each(&self, findings)
            };
            if let Err(message) = outcome {
                findings.errors.push(self.source.problem(self.row, message));
            }
        }
    }
}

fn trim(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // The reader sees no quotes that follow a space, as in `a, "b"`.
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"')).unwrap_or(cell)
}

/// `Teacher Min` is `teacher_min`.
pub(crate) fn column_name(cell: &str) -> String {
    cell.chars().take(1000).flat_map(char::to_lowercase).map(|c| if c == ' ' || c == '-' { '_' } else { c }).collect()
}
