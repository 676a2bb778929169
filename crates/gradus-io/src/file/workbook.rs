//! The sheets of xlsx, xls and ods files, as text.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Sheets};

use super::{MAX_BYTES, TOO_LARGE, Text};
use crate::cells::needs_guard;

/// Writes cells that come in reading order as CSV, with the gaps between them.
#[derive(Default)]
pub(super) struct CsvText {
    pub text: String,
    at: (u32, u32),
}

impl CsvText {
    pub fn put(&mut self, (row, column): (u32, u32), cell: &str) -> Result<(), String> {
        if cell.is_empty() {
            return Ok(());
        }
        if (row, column) < self.at || row > 1 << 24 || column > 1 << 14 {
            return Err("its cells are out of order or out of range: save it anew".to_owned());
        }
        self.text.extend((self.at.0..row).map(|_| '\n'));
        self.text.extend((if row == self.at.0 { self.at.1 } else { 0 }..column).map(|_| ','));
        // Reading takes one guard off, and here the apostrophe is the text's own.
        let guard = if cell.starts_with('\'') && needs_guard(cell) { "'" } else { "" };
        self.text.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
        self.at = (row, column);
        if self.text.len() as u64 > MAX_BYTES { Err(TOO_LARGE.to_owned()) } else { Ok(()) }
    }
}

/// A date is written as one, so that `8/10`, once a spreadsheet has made it a date, is never taken for a grade.
fn text_of(data: &Data) -> String {
    match data {
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}

/// The sheets that are not empty.
pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Vec<(String, Text)>, String> {
    fn damaged(error: impl std::fmt::Display) -> String {
        format!("it is neither a workbook nor a Moodle backup that can be read ({error}): save the table as CSV")
    }
    let (mut workbook, mut sheets) =
        (calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?, Vec::new());
    let names = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for name in names.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut csv = CsvText::default();
        if let Sheets::Xlsx(xlsx) = &mut workbook {
            // Cell by cell: one stray cell far out would make a dense range enormous.
            let mut cells = xlsx.worksheet_cells_reader(&name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                csv.put(cell.get_position(), &text_of(&cell.get_value().clone().into()))?;
            }
        } else {
            let range = workbook.worksheet_range(&name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                csv.put((top + row as u32, left + column as u32), &text_of(data))?;
            }
        }
        if !csv.text.is_empty() {
            sheets.push((name, Text { path: path.to_owned(), text: csv.text, first_row: 1, mark: None }));
        }
    }
    Ok(sheets)
}
