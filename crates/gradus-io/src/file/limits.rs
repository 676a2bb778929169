//! The largest input that is read.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

/// The columns of an Excel sheet.
pub(super) const MAX_COLUMNS: usize = 1 << 14;
/// Of a file.
pub(super) const MAX_BYTES: u64 = 1 << 30;

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::error(Kind::TooLarge, "it holds more than the limit of 1 GiB").with_advice("give one course at a time")
}
