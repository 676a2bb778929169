//! The text of one document, by the ending of its name.

use std::io::{Cursor, Read};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use quick_xml::events::Event;

use super::errors::{damaged, unreadable};
use super::names::{CanvasEntry, canvas_entry};
use super::pdf::PdfReader;
use crate::file::{attribute, decode, for_each_element};
use crate::html;
use crate::isolation::{self, Reader, Refusal};

/// Of a document.
const MAX_BYTES: u64 = 64 << 20;
/// Of the text in one: five times the longest material.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
/// A larger web page is read in isolation, since its tree may take a hundred times its size.
const MAX_LIGHT_HTML_BYTES: usize = 1 << 20;
const ENDINGS: [&str; 8] = ["txt", "md", "markdown", "docx", "odt", "pdf", "html", "htm"];

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_document(path: &Path) -> bool {
    ENDINGS.contains(&ending(path).as_str())
}

/// Whether its text is all that there is to see of a file.
pub(super) fn is_plain_text(path: &Path) -> bool {
    ["txt", "md", "markdown", "html", "htm"].contains(&ending(path).as_str())
}

fn past_limit(message: &str) -> Diagnostic {
    Diagnostic::error(Kind::TooLarge, message).with_advice("save its text alone")
}

/// Sizes are counted as they are read, since those that an archive states may be false.
pub(super) fn bounded(source: impl Read) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let size = source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if size as u64 > MAX_BYTES { Err(past_limit("it is over the limit of 64 MiB")) } else { Ok(bytes) }
}

pub(super) fn read(name: &Path, source: impl Read) -> Result<String, Diagnostic> {
    if !is_document(name) {
        return Err(unreadable("this kind of file is not read", "save it as txt, md, docx, odt, html or pdf"));
    }
    let bytes = bounded(source)?;
    let text = match ending(name).as_str() {
        "docx" => office(&bytes, Suite::Word)?,
        "odt" => office(&bytes, Suite::OpenDocument)?,
        "pdf" => isolation::read::<PdfReader>(bytes)?,
        "html" | "htm" => web_page(name, plain(&bytes)?)?,
        _ => plain(&bytes)?,
    };
    if text.len() > MAX_TEXT_BYTES { Err(past_limit("its text is over the limit of 16 MiB")) } else { Ok(text) }
}

fn plain(bytes: &[u8]) -> Result<String, Diagnostic> {
    Ok(decode(bytes)?.text)
}

pub(crate) struct HtmlReader;

impl Reader for HtmlReader {
    const NAME: &str = "html";
    const ADVICE: &str = "save its text alone";
    type Output = String;

    fn read(bytes: Vec<u8>) -> Result<String, Refusal> {
        let too_deep = || Refusal::new(Kind::TooLarge, "it is nested over 256 deep", Self::ADVICE);
        html::page_text(&String::from_utf8_lossy(&bytes)).ok_or_else(too_deep)
    }
}

/// Canvas makes a page of a text entry, under a heading of its own, and of a web address.
fn web_page(name: &Path, mut page: String) -> Result<String, Diagnostic> {
    match canvas_entry(&name.to_string_lossy()) {
        Some(CanvasEntry::Link) => {
            let address = page.split("href=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap_or_default();
            return Ok(address.replace("&amp;", "&"));
        }
        Some(CanvasEntry::Text) => {
            if let Some((start, end)) = page.find("<h1").zip(page.find("</h1>")).filter(|(start, end)| start < end) {
                page.replace_range(start..end + "</h1>".len(), "");
            }
        }
        None => {}
    }
    if page.len() > MAX_LIGHT_HTML_BYTES {
        return isolation::read::<HtmlReader>(page.into_bytes());
    }
    Ok(HtmlReader::read(page.into_bytes())?)
}

#[derive(Clone, Copy, PartialEq)]
enum Suite {
    Word,
    OpenDocument,
}

/// The name of a docx's main part, which its relationships give.
fn main_part(archive: &mut zip::ZipArchive<Cursor<&[u8]>>) -> Result<String, Diagnostic> {
    let mut name = "word/document.xml".to_owned();
    let Ok(relationships) = archive.by_name("_rels/.rels") else { return Ok(name) };
    let found = for_each_element(&bounded(relationships)?[..], |element| {
        if attribute(element, "Type").is_some_and(|kind| kind.ends_with("/officeDocument")) {
            name = attribute(element, "Target").unwrap_or_default().trim_start_matches('/').to_owned();
        }
    });
    found.map(|()| name).map_err(damaged)
}

/// Word's and OpenDocument's body text, without comments, deleted text, field codes and second copies of text boxes.
fn office(bytes: &[u8], suite: Suite) -> Result<String, Diagnostic> {
    const UNSEEN: [&str; 6] = ["del", "moveFrom", "instrText", "Fallback", "annotation", "tracked-changes"];
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let is_word = suite == Suite::Word;
    let part = if is_word { main_part(&mut archive)? } else { "content.xml".to_owned() };
    let xml = plain(&bounded(archive.by_name(&part).map_err(damaged)?)?)?;
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut text = String::new();
    // Word keeps numbers, such as a picture's place, as text too. Only what is in a `t` element is the author's.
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
