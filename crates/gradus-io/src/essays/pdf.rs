//! The text of a PDF. The reader trusts its input, and a stack or a memory that runs out cannot be caught, so what
//! would lead there is refused first.

use std::io::Read;

use gradus_core::Diagnostic;
use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, PlainTextOutput};

use super::errors::{damaged, unreadable};

/// The PDF reader panics on some files. It runs on a thread of this name, so that a program's panic hook can stay
/// quiet about it: the file is reported as unreadable.
pub const PDF_THREAD: &str = "gradus-pdf";

const MAX_UNPACKED: u64 = 1 << 30;
const MAX_DEPTH: usize = 64;
/// Of the pages' instructions, with each drawing counted as often as it is used.
const MAX_DRAWN: usize = 64 << 20;
/// What using a drawing costs, however short it is.
const BYTES_PER_USE: usize = 64;
const STACK_BYTES: usize = 64 << 20;

pub(super) fn read(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let thread = std::thread::Builder::new().name(PDF_THREAD.to_owned()).stack_size(STACK_BYTES);
    let reading = thread.spawn(move || extract(&bytes)).map_err(damaged)?;
    let text = reading.join().map_err(|_| damaged("it is an unusual PDF"))??;
    if !text.contains(char::is_alphanumeric) {
        return Err(unreadable("it has no text, and may be a scan", "ask for the text, or grade it yourself"));
    }
    Ok(text)
}

fn extract(bytes: &[u8]) -> Result<String, Diagnostic> {
    check_unpacked_size(bytes)?;
    let mut document = Document::load_mem(bytes).map_err(damaged)?;
    if document.is_encrypted() {
        document.decrypt("").map_err(damaged)?;
    }
    // The reader would take a picture's bytes for instructions.
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image") {
            stream.set_plain_content(Vec::new());
        }
    }
    let mut room = MAX_DRAWN;
    for id in document.page_iter() {
        let ancestors =
            std::iter::successors(document.get_dictionary(id).ok(), |node| entry(&document, node, b"Parent"));
        if ancestors.clone().nth(MAX_DEPTH).is_some() {
            return Err(too_deep());
        }
        let resources = ancestors.filter_map(|node| entry(&document, node, b"Resources")).next();
        check_drawings(&document, &document.get_page_content(id).map_err(damaged)?, resources, 0, &mut room)?;
    }
    let mut text = String::new();
    pdf_extract::output_doc(&document, &mut PlainTextOutput::new(&mut text)).map_err(damaged)?;
    Ok(text)
}

fn too_deep() -> Diagnostic {
    damaged("it is nested over 64 deep, or within itself")
}

fn entry<'a>(document: &'a Document, dictionary: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    dictionary.get_deref(key, document).and_then(Object::as_dict).ok()
}

/// On the bytes, because loading unpacks some streams already.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut room = MAX_UNPACKED;
    for (start, _) in bytes.windows(6).enumerate().filter(|(_, word)| word == b"stream") {
        let mut stream = flate2::bufread::ZlibDecoder::new(bytes[start + 6..].trim_ascii_start());
        // Many are not packed, and fail at once.
        let _ = std::io::copy(&mut stream.by_ref().take(room + 1), &mut std::io::sink());
        let size = stream.total_in().max(stream.total_out());
        room = room.checked_sub(size).ok_or_else(|| damaged("it unpacks to over 1 GiB"))?;
    }
    Ok(())
}

/// Follows the `Do` instructions as the reader will.
fn check_drawings(
    document: &Document,
    content: &[u8],
    resources: Option<&Dictionary>,
    depth: usize,
    room: &mut usize,
) -> Result<(), Diagnostic> {
    *room = room.checked_sub(BYTES_PER_USE + content.len()).ok_or_else(|| damaged("its pages come to over 64 MiB"))?;
    let Some(drawings) = resources.and_then(|resources| entry(document, resources, b"XObject")) else { return Ok(()) };
    for call in Content::decode(content).map_err(damaged)?.operations.iter().filter(|step| step.operator == "Do") {
        let name = call.operands.first().and_then(|name| name.as_name().ok()).unwrap_or_default();
        let drawing = drawings.get_deref(name, document).and_then(Object::as_stream).map_err(damaged)?;
        if depth == MAX_DEPTH {
            return Err(too_deep());
        }
        let content = drawing.decompressed_content().unwrap_or_else(|_| drawing.content.clone());
        let inner_resources = entry(document, &drawing.dict, b"Resources").or(resources);
        check_drawings(document, &content, inner_resources, depth + 1, room)?;
    }
    Ok(())
}
