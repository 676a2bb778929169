//! The text of one document, by the ending of its name.

use std::io::{Cursor, Read};
use std::path::Path;

use quick_xml::events::Event;

/// Of a document, and of the text in it.
pub(super) const MAX_BYTES: u64 = 64 << 20;
const ENDINGS: [&str; 8] = ["txt", "md", "markdown", "docx", "odt", "pdf", "html", "htm"];

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_document(path: &Path) -> bool {
    ENDINGS.contains(&ending(path).as_str())
}

pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("it cannot be read ({error}): open it, and save it again as docx or txt")
}

/// Sizes are counted as they are read, since those that an archive states may be false.
fn bounded(source: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let size = source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if size as u64 > MAX_BYTES {
        Err("it is over the limit of 64 MiB: save its text alone".to_owned())
    } else {
        Ok(bytes)
    }
}

pub(super) fn read(name: &Path, source: impl Read) -> Result<String, String> {
    if !is_document(name) {
        return Err("this kind of file is not read: save it as txt, md, docx, odt, html or pdf".to_owned());
    }
    let bytes = bounded(source)?;
    match ending(name).as_str() {
        "docx" => office(&bytes, "word/document.xml"),
        "odt" => office(&bytes, "content.xml"),
        "pdf" => super::pdf::read(bytes),
        "html" | "htm" => plain(&bytes).and_then(|page| html(&page)),
        _ => plain(&bytes),
    }
}

fn plain(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err("this is not UTF-8 text: save it as UTF-8".to_owned()),
    }
}

fn html(page: &str) -> Result<String, String> {
    use scraper::Node;

    if crate::formats::is_too_deep(page) {
        return Err("it is nested over 256 deep: save its text alone".to_owned());
    }
    let mut text = String::new();
    for node in scraper::Html::parse_document(page).tree.root().descendants() {
        let parent = node.parent().and_then(|parent| parent.value().as_element()).map(|element| element.name());
        match node.value() {
            Node::Text(_) if matches!(parent, Some("script" | "style" | "title")) => {}
            Node::Text(words) => text.push_str(words),
            Node::Element(element) if ["p", "div", "li", "br", "td", "h1", "h2", "h3"].contains(&element.name()) => {
                text.push_str("\n\n")
            }
            _ => {}
        }
    }
    Ok(text)
}

/// Word's and OpenDocument's body text, without comments, deleted text, field codes and second copies of text boxes.
fn office(bytes: &[u8], part: &str) -> Result<String, String> {
    const UNSEEN: [&str; 6] = ["del", "moveFrom", "instrText", "Fallback", "annotation", "tracked-changes"];
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let xml = plain(&bounded(archive.by_name(part).map_err(damaged)?)?)?;
    let (mut reader, mut text) = (quick_xml::Reader::from_str(&xml), String::new());
    // Word keeps numbers, such as a picture's place, as text too.
    let (is_word, mut is_open) = (part.starts_with("word"), false);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if UNSEEN.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => is_open = tag.local_name().as_ref() == "t",
            Event::End(tag) if ["p", "h"].contains(&tag.local_name().as_ref()) => text.push_str("\n\n"),
            Event::End(_) => is_open = false,
            Event::Empty(tag) if ["tab", "s", "br", "cr", "line-break"].contains(&tag.local_name().as_ref()) => {
                text.push(' ')
            }
            Event::Empty(tag) if tag.local_name().as_ref() == "noBreakHyphen" => text.push('-'),
            Event::Text(words) if is_open || !is_word => text.push_str(&words),
            Event::GeneralRef(name) => {
                text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?)
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}
