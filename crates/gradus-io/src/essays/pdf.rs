//! The text of a PDF.

use gradus_core::diagnostic::Kind;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, interpret_page};

use super::document::MAX_TEXT_BYTES;
use super::pdf_text::TextDevice;
use crate::isolation::{Reader, Refusal};

/// A text is refused if more than one glyph in this many stands for no known letter.
const UNKNOWN_ONE_IN: usize = 10;

pub(crate) struct PdfReader;

impl Reader for PdfReader {
    const NAME: &str = "pdf";
    const ADVICE: &str = "open it, and save its text as docx or txt";
    type Output = String;

    fn read(bytes: Vec<u8>) -> Result<String, Refusal> {
        let pdf = Pdf::new(bytes).map_err(|error| match error {
            LoadPdfError::Decryption(_) => unreadable("it has a password"),
            LoadPdfError::Invalid => Self::damaged("it is no whole PDF"),
        })?;
        let cache = InterpreterCache::new();
        let mut device = TextDevice::default();
        for page in pdf.pages().iter() {
            // Nothing is painted, so the area does not matter.
            let area = Rect::new(0.0, 0.0, 1.0, 1.0);
            let mut context = Context::new(Affine::IDENTITY, area, &cache, pdf.xref(), InterpreterSettings::default());
            interpret_page(page, &mut context, &mut device);
            device.end_page();
        }

        let text = device.into_text();
        if text.len() > MAX_TEXT_BYTES {
            return Err(Self::too_heavy());
        }
        if UNKNOWN_ONE_IN * text.matches(char::REPLACEMENT_CHARACTER).count() > text.chars().count() {
            return Err(unreadable("its fonts do not say which letters they show"));
        }
        if !text.contains(char::is_alphanumeric) {
            return Err(unreadable("it has no text, and may be a scan"));
        }
        Ok(text)
    }
}

fn unreadable(message: &str) -> Refusal {
    Refusal::new(Kind::UnreadableFile, message, "ask for the text, or grade it yourself")
}
