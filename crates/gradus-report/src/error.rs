//! Why there is no page or chart.

/// A page or a chart could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("cannot render: {0}")]
pub struct ReportError(String);

impl ReportError {
    pub(crate) fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }
}
