//! Why a document gives no text.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

pub(super) fn unreadable(message: &str, advice: &str) -> Diagnostic {
    Diagnostic::error(Kind::UnreadableFile, message).with_advice(advice)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    unreadable(&format!("it cannot be read ({cause})"), "open it, and save it again as docx or txt")
}
