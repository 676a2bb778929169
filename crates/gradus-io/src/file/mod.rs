//! From a path to what is in the file, going by its content and never by its name.

mod archive;
mod delimited;
mod held;
mod json;
mod sheet;
mod workbook;

use std::io::{Read, Seek};
use std::path::Path;

use serde_json::Value;

pub(crate) use self::archive::Members;
pub(crate) use self::delimited::{Records, Text, column_name};
pub use self::held::Held;
pub(crate) use self::json::{scalar, table_of};
pub(crate) use self::sheet::{Line, Sheet};
use crate::problem::{Findings, Problem, listed, quoted};

/// Of a file, and of what is read from an archive.
const MAX_BYTES: u64 = 1 << 30;
const TOO_LARGE: &str = "it holds more than the limit of 1 GiB: give one course at a time";

pub(crate) enum Document {
    /// Each with its name. A text file has one.
    Tables(Vec<(String, Text)>),
    Json(Value),
    /// XML or HTML.
    Markup(String),
    Backup(Members),
}

pub(crate) fn open(path: &Path, held: &Held) -> Result<Document, Problem> {
    let unreadable = |error| Problem::new(path, None, format!("cannot read it ({error}): check the path"));
    let refuse = |message: String| Problem::new(path, None, message);
    let ((mut file, size), mut bytes) = (held.open(path).map_err(unreadable)?, Vec::new());
    (&mut file).take(4).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.starts_with(b"\x1f\x8b") {
        return archive::read_tar(bytes.chain(file)).map(Document::Backup).map_err(refuse);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        if let Some(members) = archive::read_zip(&mut file).map_err(refuse)? {
            return Ok(Document::Backup(members));
        }
        file.seek(std::io::SeekFrom::Start(4)).map_err(unreadable)?;
    }
    if size > MAX_BYTES || file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)? as u64 >= MAX_BYTES {
        return Err(refuse(TOO_LARGE.to_owned()));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return workbook::read(path, &bytes).map(Document::Tables).map_err(refuse);
    }

    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(place) = text.find(|c| c == '\0' || (malformed && c == '\u{fffd}')) {
        let row = text[..place].matches('\n').count() as u32 + 1;
        return Err(Problem::new(path, row, "this is not UTF-8 text: save the table as \"CSV UTF-8\""));
    }
    if let Some(value) = json::parse(&text) {
        return value.map(Document::Json).map_err(refuse);
    }
    if text.trim_start().starts_with('<') {
        return Ok(Document::Markup(text.into_owned()));
    }
    let mark = Some(bytes[..encoding_rs::Encoding::for_bom(&bytes).map_or(0, |(_, length)| length)].to_vec());
    Ok(Document::Tables(vec![(
        String::new(),
        Text { path: path.to_owned(), text: text.into_owned(), first_row: 1, mark },
    )]))
}

/// The sheet that is `wanted`, or the only one, or the only one that `fits`.
pub(crate) fn choose_sheet(
    path: &Path,
    mut sheets: Vec<(String, Text)>,
    wanted: Option<&str>,
    fits: impl Fn(&Text) -> bool,
    findings: &mut Findings,
) -> Result<Text, Problem> {
    let names = listed(sheets.iter().map(|(name, _)| name));
    let is_named = wanted.is_some() && sheets.iter().any(|(name, _)| !name.is_empty());
    if is_named {
        sheets.retain(|(name, _)| Some(name.to_lowercase()) == wanted.map(str::to_lowercase));
    } else if sheets.len() > 1 {
        sheets.retain(|(_, text)| fits(text));
        if let [(name, _)] = &sheets[..] {
            findings.warn(path, format_args!("of the sheets {names}, only {} is read", quoted(name)));
        }
    }
    let remedy = "name the one with the reviews by --sheet, and give other tables a file of their own";
    let unclear = || Problem::new(path, None, format!("its sheets with content are [{names}]: {remedy}"));
    sheets.pop().filter(|_| sheets.is_empty()).map(|(_, text)| text).ok_or_else(unclear)
}

/// A file that can only be a table.
pub(crate) fn open_table(path: &Path, fits: impl Fn(&Text) -> bool, findings: &mut Findings) -> Result<Text, Problem> {
    match open(path, &findings.held)? {
        Document::Tables(sheets) => choose_sheet(path, sheets, None, fits, findings),
        Document::Json(value) => table_of(path, &value),
        _ => Err(Problem::new(path, None, "this is no table: give CSV, xlsx, ods or JSON")),
    }
}
