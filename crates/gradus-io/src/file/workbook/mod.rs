//! The sheets of xlsx, xls and ods files, with each cell as the text that a person would type for it.

mod ods;
mod shown;

use std::io::Cursor;

use calamine::{Data, Reader as _, SheetType, Sheets, XlsError, XlsxError};
use gradus_core::diagnostic::Kind;
use gradus_core::rounding::tidy;

use self::shown::{Shown, Styles};
use super::grid::Grid;
use crate::isolation::{Reader, Refusal};

/// A spreadsheet keeps fifteen digits of a number, so from here on it has changed a long id.
const MIN_ROUNDED_NUMBER: f64 = 1e15;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

pub(crate) struct WorkbookReader;

impl Reader for WorkbookReader {
    const NAME: &str = "workbook";
    const ADVICE: &str = "save the table as CSV";
    /// The sheets that are not empty, each with its name.
    type Output = Vec<(String, Grid)>;

    fn read(bytes: Vec<u8>) -> Result<Self::Output, Refusal> {
        let mut archive = Archive::new(Cursor::new(&bytes[..])).ok();
        let mut sheets = match &mut archive {
            Some(archive) if ods::is_ods(archive) => ods::read(archive)?,
            _ => read_excel(&bytes, archive)?,
        };
        sheets.retain(|(_, grid)| !grid.rows.is_empty());
        if sheets.is_empty() {
            return Err(Refusal::new(Kind::Missing, "the workbook is empty", "give one with the table in it"));
        }
        Ok(sheets)
    }

    fn damaged(cause: impl std::fmt::Display) -> Refusal {
        let message = format!("it is neither a workbook nor a Moodle backup that can be read ({cause})");
        Refusal::new(Kind::UnreadableFile, message, Self::ADVICE)
    }
}

impl From<quick_xml::Error> for Refusal {
    fn from(error: quick_xml::Error) -> Self {
        WorkbookReader::damaged(error)
    }
}

fn has_password() -> Refusal {
    Refusal::new(Kind::UnreadableFile, "the workbook is protected by a password", "save a copy without it")
}

fn number_text(number: f64) -> String {
    if number.abs() < MIN_ROUNDED_NUMBER { number.to_string() } else { format!("{number:E}").replace('E', "E+") }
}

fn percent_text(share: f64) -> String {
    format!("{}%", tidy(100.0 * share))
}

/// A date is written as one, so that `8/10`, once a spreadsheet has made it a date, is never taken for a grade.
fn text_of(data: &Data, shown: Option<Shown>) -> String {
    match (data, shown) {
        (_, Some(Shown::Uncalculated)) => crate::cells::UNCALCULATED.to_owned(),
        (&Data::Float(share), Some(Shown::Percent)) => percent_text(share),
        (&Data::Float(number), _) => number_text(number),
        (Data::DateTime(time), _) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        (other, _) => other.to_string(),
    }
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, Refusal> {
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|error| {
        // That error no longer says why each kind of workbook failed.
        let is_locked = matches!(calamine::Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password))
            || matches!(calamine::Xls::new(Cursor::new(bytes)), Err(XlsError::Password));
        if is_locked { has_password() } else { WorkbookReader::damaged(error) }
    })
}

fn read_excel<'a>(bytes: &'a [u8], archive: Option<Archive<'a>>) -> Result<Vec<(String, Grid)>, Refusal> {
    let mut workbook = open(bytes)?;
    let mut styles = archive.map(Styles::read).transpose()?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        let grid = read_sheet(&mut workbook, &name, styles.as_mut())?;
        sheets.push((name, grid));
    }
    Ok(sheets)
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str, styles: Option<&mut Styles<'_>>) -> Result<Grid, Refusal> {
    let shown = styles.map(|styles| styles.cells_of(name)).transpose()?.unwrap_or_default();
    let mut grid = Grid::default();
    // calamine counts rows from 0, and people from 1.
    let mut put = |row: u32, column: u32, data: &Data| {
        grid.put(row.saturating_add(1), column, &text_of(data, shown.get(&(row, column)).copied()))
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell: one stray cell far out would make a dense range enormous.
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(WorkbookReader::damaged)?;
        while let Some(cell) = cells.next_cell().map_err(WorkbookReader::damaged)? {
            let (row, column) = cell.get_position();
            put(row, column, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(WorkbookReader::damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            put(top + row as u32, left + column as u32, data)?;
        }
    }
    Ok(grid)
}
