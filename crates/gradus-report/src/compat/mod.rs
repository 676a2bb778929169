//! The first release's reports, which the caller filled in by hand. [`html_report`](crate::html_report) replaces both.

mod class;
mod essays;

pub use self::class::{ClassReport, Given};
pub use self::essays::EssayReport;
