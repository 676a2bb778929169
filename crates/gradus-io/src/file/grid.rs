//! The cells of a workbook's sheet or of a JSON array, with the empty ones left out.

use gradus_core::diagnostic::Kind;
use serde::{Deserialize, Serialize};

use super::limits::MAX_COLUMNS;
use crate::cells::needs_guard;
use crate::isolation::Refusal;

/// Sixteen times the rows of an Excel sheet, which leaves room for a JSON array.
const MAX_ROW: u32 = 1 << 24;
/// Of all cells. A few bytes of a workbook can stand for any number of them.
const MAX_BYTES: u64 = 512 << 20;
/// What keeping a cell takes beside its text.
const BYTES_PER_CELL: u64 = 48;

/// One row that has a cell.
#[derive(Serialize, Deserialize)]
pub(super) struct GridRow {
    /// As the user sees it.
    pub number: u32,
    /// Each with its column, from left to right.
    pub cells: Vec<(u32, Box<str>)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub(super) rows: Vec<GridRow>,
    /// What the cells take, and a byte for each empty cell that reading a row passes over.
    bytes: u64,
}

impl Grid {
    /// Adds a cell. Cells must come in reading order.
    pub fn put(&mut self, row: u32, column: u32, text: &str) -> Result<(), Refusal> {
        if text.is_empty() {
            return Ok(());
        }
        let last = self.rows.last().and_then(|last| Some((last.number, last.cells.last()?.0)));
        if last.is_some_and(|last| (row, column) <= last) || row > MAX_ROW || column as usize > MAX_COLUMNS {
            return Err(Refusal::new(
                Kind::UnreadableFile,
                "its cells are out of order or out of range",
                "save it anew",
            ));
        }
        let previous_column = last.filter(|&(number, _)| number == row).map(|(_, column)| column);
        self.bytes += BYTES_PER_CELL + text.len() as u64 + u64::from(column - previous_column.unwrap_or(0));
        if self.bytes > MAX_BYTES {
            return Err(Refusal::new(
                Kind::TooLarge,
                "its cells take more than the limit of 512 MiB",
                "save it as CSV",
            ));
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
