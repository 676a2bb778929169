//! What became of each thing that was to be written.

use crate::error::ConnectError;

/// Where one row of a push stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is to be written.
    Pending,
    /// It has been written, and read back.
    Sent,
    /// The platform has it already.
    Unchanged,
    /// It is not written, for this reason.
    Left(String),
    /// It was to be written, and has not been read back, for this reason.
    Failed(String),
}

impl Status {
    /// Why it is left or has failed.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Left(reason) | Self::Failed(reason) => Some(reason),
            _ => None,
        }
    }

    /// Of a row that the platform does not have at the end of a push.
    pub(super) fn failed(refusal: Option<&String>, was_stopped: bool) -> Self {
        Self::Failed(match refusal {
            Some(refusal) => format!("it was refused: {refusal}"),
            None if was_stopped => "the push stopped before this was read back".to_owned(),
            None => "the site accepted it, but has not stored it".to_owned(),
        })
    }
}

/// What a push has done. After a failure it is safe to plan and send the same again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<Row> {
    /// The plan's rows, of which none is pending any longer.
    pub rows: Vec<Row>,
    /// Why it stopped before its end.
    pub failure: Option<ConnectError>,
}
