//! CSV and its relatives: finds the header and the separator, and numbers the rows as a spreadsheet does.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;

use crate::problem::{Findings, Problem, quoted};

const MAX_BYTES: u64 = 1 << 30;
/// The header may lie under this many rows of titles.
const MAX_TITLE_ROWS: usize = 50;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// The columns of one kind of table.
pub(crate) struct Schema<const N: usize> {
    pub columns: [&'static str; N],
    pub required: &'static [&'static str],
    /// Columns that may be there and are not read.
    pub tolerated: &'static [&'static str],
}

fn read_text(path: &Path) -> Result<String, Problem> {
    let too_large = || Problem::new(path, None, "the file is over the limit of 1 GiB: give one course at a time");
    let unreadable = |error| Problem::new(path, None, format!("cannot read it ({error}): check the path"));
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    if file.metadata().map_err(unreadable)?.len() > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES
    {
        return Err(too_large());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(place) = text.find(|c| c == '\0' || (malformed && c == '\u{fffd}')) {
        let row = text[..place].matches('\n').count() as u32 + 1;
        return Err(Problem::new(path, row, "this is not UTF-8 text: save the table as \"CSV UTF-8\""));
    }
    Ok(text.into_owned())
}

/// The records of a text, each with its row.
struct Records<'a> {
    text: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    row: u32,
    /// The record as it stands in the file.
    raw: &'a [u8],
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let text = text.as_bytes();
        let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        Self { text, reader, record: StringRecord::new(), row: 1, raw: &[] }
    }

    fn advance(&mut self) -> bool {
        let from = self.reader.position().byte() as usize;
        // Valid text in memory, read flexibly, gives no error.
        if !self.reader.read_record(&mut self.record).unwrap_or(false) {
            return false;
        }
        // The reader passes over empty lines, which a spreadsheet counts.
        let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
        let first = from - self.text[..from].iter().rev().take_while(is_break).count();
        let start = from + self.text[from..].iter().take_while(is_break).count();
        let breaks = &self.text[first..start];
        self.row += (breaks.len() - breaks.windows(2).filter(|pair| pair == b"\r\n").count()) as u32;
        self.raw = &self.text[start..self.reader.position().byte() as usize];
        true
    }

    fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(trim)
    }

    /// An opening quote that is never closed takes the rest of the file into one cell.
    fn swallows_rows(&self) -> bool {
        self.raw.trim_ascii_end().contains(&b'\n') && self.raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
    }
}

fn trim(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // The reader sees no quotes that follow a space, as in `a, "b"`.
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"')).unwrap_or(cell)
}

/// `Teacher Min` is `teacher_min`.
fn column_name(cell: &str) -> String {
    cell.chars().take(64).flat_map(char::to_lowercase).map(|c| if c == ' ' || c == '-' { '_' } else { c }).collect()
}

impl<const N: usize> Schema<N> {
    /// Leaves the records at the first row that has all the required columns.
    fn find_header<'a>(&self, path: &Path, text: &'a str) -> Result<(Records<'a>, Vec<String>), Problem> {
        let mut nearest = (0, None, self.required.to_vec());
        for separator in SEPARATORS {
            let mut records = Records::new(text, separator);
            for _ in 0..=MAX_TITLE_ROWS {
                if !records.advance() {
                    break;
                }
                let names: Vec<String> = records.cells().map(column_name).collect();
                let missing: Vec<&str> =
                    self.required.iter().copied().filter(|want| !names.iter().any(|n| n == want)).collect();
                if missing.is_empty() {
                    return Ok((records, names));
                }
                if self.required.len() - missing.len() > nearest.0 {
                    nearest = (self.required.len() - missing.len(), Some(records.row), missing);
                }
            }
        }
        let wanted = self.required.join(",");
        let message = match nearest {
            _ if text.trim().is_empty() => {
                format!("the file is empty: it needs the header `{wanted}` and rows under it")
            }
            (_, None, _) => format!("no header was found: put `{wanted}` above the columns"),
            (_, _, ref missing) => {
                format!("no column is called `{}`: the header needs `{wanted}`", missing.join("` or `"))
            }
        };
        Err(Problem::new(path, nearest.1, message))
    }

    /// Hands `each` the trimmed cells of every row that is not empty, in the order of the columns. A column that the
    /// file lacks is empty. What `each` returns as an error is filed under that row.
    pub fn read(
        &self,
        path: &Path,
        findings: &mut Findings,
        mut each: impl FnMut(u32, [&str; N], &mut Findings) -> Result<(), String>,
    ) {
        let outcome = read_text(path).and_then(|text| {
            let (mut records, names) = self.find_header(path, &text)?;
            let places = self.places(path, &records, &names, findings)?;
            let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
            while records.advance() {
                let cells = places.map(|place| place.and_then(|place| records.record.get(place)).map_or("", trim));
                let is_header = |(cell, name): (&str, &String)| cell.len() == name.len() && column_name(cell) == *name;
                let outcome = if records.swallows_rows() {
                    Err("a quotation mark is never closed, which hides the rows after it: close or remove it"
                        .to_owned())
                } else if let Some(extra) = records.cells().skip(width).find(|cell| !cell.is_empty()) {
                    Err(format!(
                        "line {} has more cells than the header, such as {}: if a grade has a decimal comma, put it in \
                         quotes or write 7.5",
                        records.row,
                        quoted(extra)
                    ))
                } else if records.cells().all(str::is_empty)
                    || (records.record.len() >= width && records.cells().zip(&names).all(is_header))
                {
                    Ok(())
                } else {
                    each(records.row, cells, findings)
                };
                if let Err(message) = outcome {
                    findings.errors.push(Problem::new(path, records.row, message));
                }
            }
            Ok(())
        });
        if let Err(problem) = outcome {
            findings.errors.push(problem);
        }
    }

    fn places(
        &self,
        path: &Path,
        header: &Records<'_>,
        names: &[String],
        findings: &mut Findings,
    ) -> Result<[Option<usize>; N], Problem> {
        if let Some(twice) = self.columns.iter().find(|&column| names.iter().filter(|name| name == column).count() > 1)
        {
            return Err(Problem::new(
                path,
                header.row,
                format!("two columns are called `{twice}`: rename or remove one"),
            ));
        }
        let is_known = |name: &str| name.is_empty() || self.columns.contains(&name) || self.tolerated.contains(&name);
        let unread: Vec<String> = header
            .cells()
            .zip(names)
            .filter(|(_, name)| !is_known(name))
            .map(|(cell, _)| quoted(cell))
            .take(8)
            .collect();
        if !unread.is_empty() {
            let (file, known) = (path.display(), self.columns.join(", "));
            findings
                .warnings
                .push(format!("{file}: not read: {}; the columns that are read are {known}", unread.join(", ")));
        }
        Ok(self.columns.map(|column| names.iter().position(|name| name == column)))
    }
}
