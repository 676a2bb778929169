//! Tells a file's kind by its first bytes, and chooses among a workbook's sheets.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use serde_json::Value;

use super::archive::{self, Members, Zipped};
use super::held::{Held, unreadable};
use super::json;
use super::limits::{MAX_BYTES, too_large};
use super::table::RawTable;
use super::text::decode;
use super::workbook::WorkbookReader;
use crate::findings::{Findings, in_file};
use crate::isolation;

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
        match archive::read_zip(&mut file)? {
            Zipped::Backup(members) => return Ok(Document::Backup(members)),
            Zipped::Table(table) => return read_bytes(path, table),
            Zipped::Other => file.seek(SeekFrom::Start(SIGNATURE_BYTES)).map_err(unreadable)?,
        };
    }
    if size > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe has no size, so what comes through it is counted.
    let bytes_read = file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes_read as u64 >= MAX_BYTES {
        return Err(too_large());
    }
    read_bytes(path, bytes)
}

fn read_bytes(path: &Path, bytes: Vec<u8>) -> Result<Document, Diagnostic> {
    if bytes.starts_with(ZIP) || bytes.starts_with(OLD_OFFICE) {
        let sheets = isolation::read::<WorkbookReader>(bytes)?.into_iter();
        return Ok(Document::Tables(sheets.map(|(name, grid)| (name, RawTable::of_grid(path, grid))).collect()));
    }
    let file = decode(&bytes)?;
    if let Some(value) = json::parse(&file.text) {
        return value.map(Document::Json);
    }
    if file.text.trim_start().starts_with('<') {
        return Ok(Document::Markup(file.text));
    }
    Ok(Document::Tables(vec![(String::new(), RawTable::of_text(path, file))]))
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
    if let Some(text) = sheets.first().and_then(|(_, table)| table.delimited()).filter(|text| text.is_guessed()) {
        let message = format!("read as {}; if letters look wrong, save it as UTF-8", text.encoding.name());
        findings.add(Diagnostic::note(Kind::Interpretation, message).at(in_file(path)));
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
