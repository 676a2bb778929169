#![doc = include_str!("../README.md")]

mod class;
mod essays;
pub mod plot;

pub use class::charts::grade_plots;
pub use class::{ClassReport, Given};
pub use essays::{EssayReport, EssayView, Passage};

/// A page or a chart could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("cannot render: {0}")]
pub struct ReportError(String);
