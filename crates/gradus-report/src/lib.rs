#![doc = include_str!("../README.md")]

mod class;
pub mod plot;

pub use class::{ClassReport, Given};

/// A page or a chart could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("cannot render: {0}")]
pub struct ReportError(String);
