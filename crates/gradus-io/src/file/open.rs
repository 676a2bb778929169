//! Tells a file's kind by its first bytes, and chooses among a workbook's sheets.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use serde_json::Value;

use super::archive::{self, Members};
use super::held::{Held, unreadable};
use super::limits::{MAX_BYTES, too_large};
use super::table::{Delimited, RawTable};
use super::{json, workbook};
use crate::findings::{Findings, in_file, in_row};

/// How files of each kind begin.
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";
const SIGNATURE_BYTES: u64 = 4;

pub(crate) enum Document {
    /// Each with its name. A text file has one, with no name.
    Tables(Vec<(String, RawTable)>),
    Json(Value),
    /// XML or HTML.
    Markup(String),
    /// A Moodle backup.
    Backup(Members),
}

pub(crate) fn open(path: &Path, held: &Held) -> Result<Document, Diagnostic> {
    read(path, held).map_err(|error| if error.place.is_some() { error } else { error.at(in_file(path)) })
}

fn read(path: &Path, held: &Held) -> Result<Document, Diagnostic> {
    let (mut file, size) = held.open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    (&mut file).take(SIGNATURE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.starts_with(GZIP) {
        return archive::read_tar(bytes.chain(file)).map(Document::Backup);
    }
    if bytes.starts_with(ZIP) {
        if let Some(members) = archive::read_zip(&mut file)? {
            return Ok(Document::Backup(members));
        }
        file.seek(SeekFrom::Start(SIGNATURE_BYTES)).map_err(unreadable)?;
    }
    if size > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe has no size, so what comes through it is counted.
    let bytes_read = file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes_read as u64 >= MAX_BYTES {
        return Err(too_large());
    }
    if bytes.starts_with(ZIP) || bytes.starts_with(OLD_OFFICE) {
        return workbook::read(path, &bytes).map(Document::Tables);
    }
    read_text(path, &bytes)
}

fn read_text(path: &Path, bytes: &[u8]) -> Result<Document, Diagnostic> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(position) = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
        let row = text[..position].matches('\n').count() as u32 + 1;
        let error = Diagnostic::error(Kind::UnreadableFile, "this is not UTF-8 text").at(in_row(path, row));
        return Err(error.with_advice("save the table as \"CSV UTF-8\""));
    }
    if let Some(value) = json::parse(&text) {
        return value.map(Document::Json);
    }
    if text.trim_start().starts_with('<') {
        return Ok(Document::Markup(text.into_owned()));
    }
    let mark_length = encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let delimited = Delimited { text: text.into_owned(), byte_order_mark: bytes[..mark_length].to_vec() };
    Ok(Document::Tables(vec![(String::new(), RawTable::of_text(path, delimited))]))
}

/// The sheet that is `wanted`, or the only one, or the only one that `fits`.
pub(crate) fn choose_sheet(
    path: &Path,
    mut sheets: Vec<(String, RawTable)>,
    wanted: Option<&str>,
    fits: impl Fn(&RawTable) -> bool,
    findings: &mut Findings,
) -> Result<RawTable, Diagnostic> {
    let names = listed(sheets.iter().map(|(name, _)| name));
    let is_workbook = sheets.iter().any(|(name, _)| !name.is_empty());
    if let Some(wanted) = wanted.filter(|_| is_workbook) {
        sheets.retain(|(name, _)| name.to_lowercase() == wanted.to_lowercase());
    } else if sheets.len() > 1 {
        sheets.retain(|(_, table)| fits(table));
        if let [(name, _)] = &sheets[..] {
            let message = format!("of the sheets {names}, only {} is read", quoted(name));
            findings.add(Diagnostic::warning(Kind::Sheet, message).at(in_file(path)));
        }
    }
    match sheets.pop() {
        Some((_, table)) if sheets.is_empty() => Ok(table),
        _ => Err(Diagnostic::error(Kind::Sheet, format!("its sheets with content are [{names}]"))
            .at(in_file(path))
            .with_advice("give each table a file of its own")
            .with_remedy(Remedy::ChooseSheet)),
    }
}

/// Opens a file that can only be a table. A workbook's sheet is chosen as in [`choose_sheet`].
pub(crate) fn open_table(
    path: &Path,
    held: &Held,
    sheet: Option<&str>,
    fits: impl Fn(&RawTable) -> bool,
    findings: &mut Findings,
) -> Result<RawTable, Diagnostic> {
    match open(path, held)? {
        Document::Tables(sheets) => choose_sheet(path, sheets, sheet, fits, findings),
        Document::Json(value) => json::table_of(path, &value),
        Document::Markup(_) | Document::Backup(_) => {
            let error = Diagnostic::error(Kind::UnreadableFile, "this is no table").at(in_file(path));
            Err(error.with_advice("give CSV, xlsx, ods or JSON"))
        }
    }
}
