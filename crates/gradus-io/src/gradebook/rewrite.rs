//! Replaces cells in the text of a table.

use std::collections::BTreeMap;
use std::ops::Range;

use gradus_core::rounding::two_decimals;

use crate::cells;
use crate::file::{Sheet, Text};

/// The new text of some cells, by the index of their line and then by their column.
pub(super) type Edits = BTreeMap<usize, BTreeMap<usize, String>>;

/// A file's way of writing cells.
pub(super) struct Dialect {
    separator: char,
    has_decimal_comma: bool,
}

impl Dialect {
    pub fn of(sheet: &Sheet, separator: u8) -> Self {
        // Three digits after a comma may be thousands.
        let shows_decimal_comma = |cell: &String| {
            cell.split_once(',').is_some_and(|(_, rest)| rest.len() != 3) && cells::value(cell).is_some()
        };
        let has_decimal_comma = sheet.lines.iter().flat_map(|line| &line.cells).any(shows_decimal_comma);
        Self { separator: char::from(separator), has_decimal_comma }
    }

    pub fn number(&self, value: f64) -> String {
        if self.has_decimal_comma { two_decimals(value).replace('.', ",") } else { two_decimals(value) }
    }

    fn escaped(&self, cell: &str) -> String {
        if cell.contains([self.separator, '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell.to_owned()
        }
    }

    /// Where each cell of a record stands in it.
    fn spans(&self, record: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        let mut start = 0;
        let mut is_quoted = false;
        for (position, c) in record.char_indices() {
            if c == '"' && record[start..].starts_with('"') {
                is_quoted = !is_quoted;
            } else if c == self.separator && !is_quoted {
                spans.push(start..position);
                start = position + 1;
            }
        }
        spans.push(start..record.len());
        spans
    }

    /// A record, without its line end, with these cells replaced. One that ends before a column is lengthened.
    fn edited(&self, record: &str, edits: &BTreeMap<usize, String>) -> String {
        let mut cells: Vec<String> = self.spans(record).into_iter().map(|span| record[span].to_owned()).collect();
        for (&column, cell) in edits {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = self.escaped(cell);
        }
        cells.join(&self.separator.to_string())
    }

    /// The file with some cells replaced, in the encoding that it came in.
    pub fn rewrite(&self, source: &Text, sheet: &Sheet, edits: &Edits) -> Vec<u8> {
        let mut text = String::new();
        let mut copied_up_to = 0;
        for (&line, line_edits) in edits {
            let span = sheet.lines[line].span.clone();
            let record = source.text[span.clone()].trim_end_matches(['\r', '\n']);
            text.push_str(&source.text[copied_up_to..span.start]);
            text.push_str(&self.edited(record, line_edits));
            copied_up_to = span.start + record.len();
        }
        text.push_str(&source.text[copied_up_to..]);
        source.encode(&text)
    }
}
