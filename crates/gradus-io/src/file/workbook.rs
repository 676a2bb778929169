//! The sheets of xlsx, xls and ods files.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, SheetType, Sheets};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

use super::grid::Grid;
use super::table::RawTable;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    let message = format!("it is neither a workbook nor a Moodle backup that can be read ({error})");
    Diagnostic::error(Kind::UnreadableFile, message).with_advice("save the table as CSV")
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

/// The sheets that are not empty, each with its name.
pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Vec<(String, RawTable)>, Diagnostic> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        let grid = read_sheet(&mut workbook, &name)?;
        if !grid.rows.is_empty() {
            sheets.push((name, RawTable::of_grid(path, grid)));
        }
    }
    Ok(sheets)
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str) -> Result<Grid, Diagnostic> {
    let mut grid = Grid::default();
    // calamine counts rows from 0, and people from 1.
    let mut put = |row: u32, column: u32, data: &Data| grid.put(row.saturating_add(1), column, &text_of(data));
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell: one stray cell far out would make a dense range enormous.
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            put(row, column, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            put(top + row as u32, left + column as u32, data)?;
        }
    }
    Ok(grid)
}
