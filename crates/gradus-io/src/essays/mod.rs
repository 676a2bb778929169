//! Essays, the teacher's grades of some, and the course material.

mod bundle;
mod collection;
mod document;
mod errors;
mod names;
mod opinions;
mod owners;
mod pdf;
mod pdf_text;
mod read;
mod sources;
mod tables;

pub(crate) use self::bundle::{is_archive, member_bytes, member_names};
pub(crate) use self::document::{HtmlReader, is_document};
pub(crate) use self::names::is_named_by_platform;
pub use self::owners::read_work;
pub(crate) use self::pdf::PdfReader;
pub use self::sources::EssaySources;
pub(crate) use self::tables::{ID, SCORED, TEXTS};
