//! The cells of a workbook's sheet or of a JSON array, with the empty ones left out.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

use super::limits::{MAX_BYTES, too_large};
use crate::cells::needs_guard;

/// Sixteen times the rows of an Excel sheet, which leaves room for a JSON array.
const MAX_ROW: u32 = 1 << 24;
/// The columns of an Excel sheet.
const MAX_COLUMN: u32 = 1 << 14;

/// One row that has a cell.
pub(super) struct GridRow {
    /// As the user sees it.
    pub number: u32,
    /// Each with its column, from left to right.
    pub cells: Vec<(u32, Box<str>)>,
}

#[derive(Default)]
pub(super) struct Grid {
    pub rows: Vec<GridRow>,
    /// The cells' text, and a byte for each empty cell that reading a row passes over.
    bytes: u64,
}

impl Grid {
    /// Adds a cell. Cells must come in reading order.
    pub fn put(&mut self, row: u32, column: u32, text: &str) -> Result<(), Diagnostic> {
        if text.is_empty() {
            return Ok(());
        }
        let last = self.rows.last().and_then(|last| Some((last.number, last.cells.last()?.0)));
        if last.is_some_and(|last| (row, column) <= last) || row > MAX_ROW || column > MAX_COLUMN {
            let error = Diagnostic::error(Kind::UnreadableFile, "its cells are out of order or out of range");
            return Err(error.with_advice("save it anew"));
        }
        let previous_column = last.filter(|&(number, _)| number == row).map(|(_, column)| column);
        self.bytes += text.len() as u64 + u64::from(column - previous_column.unwrap_or(0));
        if self.bytes > MAX_BYTES {
            return Err(too_large());
        }

        // Reading takes one guard off, and here the apostrophe is the text's own.
        let is_like_guard = text.starts_with('\'') && needs_guard(text);
        let cell = if is_like_guard { format!("'{text}").into() } else { text.into() };
        match self.rows.last_mut().filter(|_| previous_column.is_some()) {
            Some(last) => last.cells.push((column, cell)),
            None => self.rows.push(GridRow { number: row, cells: vec![(column, cell)] }),
        }
        Ok(())
    }
}
