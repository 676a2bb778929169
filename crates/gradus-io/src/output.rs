//! Results as tables, and files that are whole or untouched.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use crate::cells::guarded;

/// Writes a zip of text files, each given by its name and its text. The same files give the same bytes.
pub fn zipped(files: impl IntoIterator<Item = (String, String)>) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in files {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// One cell of a result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// No value, which is not zero.
    Empty,
    /// Text, which stays text in a spreadsheet.
    Text(Cow<'a, str>),
    /// A measure, written in full.
    Number(f64),
    /// A whole number.
    Count(usize),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number + 0.0) } else { Self::Empty }
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell<'_> {
    /// Its text, or nothing if it is no text.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its measure, or nothing if it is none.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// Named columns, and rows of as many cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<'a> {
    columns: Vec<&'a str>,
    cells: Vec<Cell<'a>>,
}

impl<'a> Table<'a> {
    /// The types see to it that every row is as long as the header.
    pub fn new<const N: usize>(columns: [&'a str; N], rows: impl IntoIterator<Item = [Cell<'a>; N]>) -> Self {
        Self { columns: columns.to_vec(), cells: rows.into_iter().flatten().collect() }
    }

    /// The same table with one more column. Rows for which there is no cell get an empty one.
    #[must_use]
    pub fn with_column(self, name: &'a str, cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        let mut added = cells.into_iter();
        let width = self.columns.len();
        let mut wider = Self { columns: [&self.columns[..], &[name]].concat(), cells: Vec::new() };
        for (index, cell) in self.cells.into_iter().enumerate() {
            wider.cells.push(cell);
            if (index + 1) % width == 0 {
                wider.cells.push(added.next().unwrap_or(Cell::Empty));
            }
        }
        wider
    }

    /// The header.
    pub fn columns(&self) -> &[&'a str] {
        &self.columns
    }

    /// The rows.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell<'a>]> + Clone {
        self.cells.chunks(self.columns.len().max(1))
    }

    /// Writes CSV. Text that a spreadsheet would run as a formula gets a leading `'`, which reading takes off again.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        // The csv crate's own conversion would hide that a pipe was closed.
        let plain = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(self.columns.iter().map(|name| guarded(name))).map_err(plain)?;
        for row in self.rows() {
            let fields = row.iter().map(|cell| match cell {
                Cell::Empty => String::new(),
                Cell::Text(text) => guarded(text),
                Cell::Number(number) => number.to_string(),
                Cell::Count(count) => count.to_string(),
            });
            writer.write_record(fields).map_err(plain)?;
        }
        writer.flush()
    }

    /// Writes an Excel workbook of one sheet. Text is stored as text, so none of it is a formula.
    pub fn write_xlsx(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(&self.workbook().map_err(io::Error::other)?)
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        // A fixed date, so that the same table gives the same bytes.
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
        let sheet = workbook.add_worksheet().set_freeze_panes(1, 0)?;
        sheet.write_row_with_format(0, 0, self.columns.iter().copied(), &Format::new().set_bold())?;
        for (cells, row) in self.rows().zip(1..) {
            for (cell, column) in cells.iter().zip(0..) {
                match cell {
                    Cell::Empty => continue,
                    Cell::Text(text) => sheet.write_string(row, column, text.as_ref()),
                    Cell::Number(number) => sheet.write_number(row, column, *number),
                    Cell::Count(count) => sheet.write_number(row, column, *count as f64),
                }?;
            }
        }
        sheet.autofit();
        workbook.save_to_buffer()
    }

    /// Writes a JSON array with one object a row, each on its own line. An empty cell is `null`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(b"[")?;
        for (index, row) in self.rows().enumerate() {
            let fields = self.columns.iter().zip(row).map(|(&column, cell)| {
                let value = match cell {
                    Cell::Empty => serde_json::Value::Null,
                    Cell::Text(text) => text.as_ref().into(),
                    Cell::Number(number) => (*number).into(),
                    Cell::Count(count) => (*count).into(),
                };
                (column.to_owned(), value)
            });
            write!(out, "{}\n{}", if index == 0 { "" } else { "," }, serde_json::Value::Object(fields.collect()))?;
        }
        out.write_all(b"\n]\n")?;
        out.flush()
    }
}

/// Writes a file beside `path` and then moves it there, so that `path` is never half written.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut out = BufWriter::new(builder.tempfile_in(folder)?);
    write(&mut out)?;
    let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
