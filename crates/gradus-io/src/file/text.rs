//! Bytes as text, and back.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

/// A text file, with what it takes to write it back as it came.
pub(crate) struct Text {
    pub text: String,
    pub encoding: &'static Encoding,
    /// It is empty if the file has none.
    byte_order_mark: Vec<u8>,
}

/// Reads text in any encoding that a browser would.
pub(crate) fn decode(bytes: &[u8]) -> Result<Text, Diagnostic> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector would say the same, but takes seconds over a large table.
    let guess = if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, encoding, is_malformed) = guess.decode(bytes);
    if is_malformed || text.contains('\0') {
        let error = Diagnostic::error(Kind::UnreadableFile, "this is no text, or is damaged");
        return Err(error.with_advice("save it as UTF-8 text, which a spreadsheet calls \"CSV UTF-8\""));
    }
    let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    Ok(Text { text: text.into_owned(), encoding, byte_order_mark: bytes[..mark_length].to_vec() })
}

impl Text {
    /// Whether its encoding was told from its letters alone.
    pub fn is_guessed(&self) -> bool {
        self.encoding != UTF_8 && self.byte_order_mark.is_empty()
    }

    /// Another text, in this one's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.clone();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.encoding.encode(text).0);
        }
        bytes
    }
}
