//! The text of one document, by the ending of its name.

use std::io::{Cursor, Read};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use quick_xml::events::Event;

use super::errors::{damaged, unreadable};
use super::pdf;
use crate::html;

/// Of a document, and of the text in it.
const MAX_BYTES: u64 = 64 << 20;
const ENDINGS: [&str; 8] = ["txt", "md", "markdown", "docx", "odt", "pdf", "html", "htm"];

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_document(path: &Path) -> bool {
    ENDINGS.contains(&ending(path).as_str())
}

fn past_limit(message: &str) -> Diagnostic {
    Diagnostic::error(Kind::TooLarge, message).with_advice("save its text alone")
}

/// Sizes are counted as they are read, since those that an archive states may be false.
fn bounded(source: impl Read) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let size = source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if size as u64 > MAX_BYTES { Err(past_limit("it is over the limit of 64 MiB")) } else { Ok(bytes) }
}

pub(super) fn read(name: &Path, source: impl Read) -> Result<String, Diagnostic> {
    if !is_document(name) {
        return Err(unreadable("this kind of file is not read", "save it as txt, md, docx, odt, html or pdf"));
    }
    let bytes = bounded(source)?;
    match ending(name).as_str() {
        "docx" => office(&bytes, "word/document.xml"),
        "odt" => office(&bytes, "content.xml"),
        "pdf" => pdf::read(bytes),
        "html" | "htm" => html::page_text(&plain(&bytes)?).ok_or_else(|| past_limit("it is nested over 256 deep")),
        _ => plain(&bytes),
    }
}

fn plain(bytes: &[u8]) -> Result<String, Diagnostic> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(unreadable("this is not UTF-8 text", "save it as UTF-8")),
    }
}

/// Word's and OpenDocument's body text, without comments, deleted text, field codes and second copies of text boxes.
fn office(bytes: &[u8], part: &str) -> Result<String, Diagnostic> {
    const UNSEEN: [&str; 6] = ["del", "moveFrom", "instrText", "Fallback", "annotation", "tracked-changes"];
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let xml = plain(&bounded(archive.by_name(part).map_err(damaged)?)?)?;
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut text = String::new();
    // Word keeps numbers, such as a picture's place, as text too. Only what is in a `t` element is the author's.
    let is_word = part.starts_with("word");
    let mut is_in_text_run = false;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if UNSEEN.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => is_in_text_run = tag.local_name().as_ref() == "t",
            Event::End(tag) if ["p", "h"].contains(&tag.local_name().as_ref()) => text.push_str("\n\n"),
            Event::End(_) => is_in_text_run = false,
            Event::Empty(tag) if ["tab", "s", "br", "cr", "line-break"].contains(&tag.local_name().as_ref()) => {
                text.push(' ')
            }
            Event::Empty(tag) if tag.local_name().as_ref() == "noBreakHyphen" => text.push('-'),
            Event::Text(words) if is_in_text_run || !is_word => text.push_str(&words),
            Event::GeneralRef(name) => {
                text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?)
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}
