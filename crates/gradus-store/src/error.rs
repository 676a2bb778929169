//! Why a course's file could not be read or written.

use std::path::PathBuf;

use rusqlite::ErrorCode;

/// A call that fails leaves the file as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file is of a later format than this version knows.
    #[error("{} was saved by a newer gradus, in format {format}", .file.display())]
    Newer {
        /// The course's file.
        file: PathBuf,
        /// Its format's version.
        format: u32,
    },
    /// The file is something else, or damaged.
    #[error("{} is no course, or is damaged", .0.display())]
    NoCourse(PathBuf),
    /// The course's folder is a file.
    #[error("{} is a file", .0.display())]
    NoFolder(PathBuf),
    /// There is no room to write.
    #[error("the disk is full")]
    DiskFull,
    /// Any other failure to read or write, in the words of the system.
    #[error("{0}")]
    Other(String),
}

pub(crate) type Result<T> = std::result::Result<T, StoreError>;

impl StoreError {
    /// A row that no version of gradus writes.
    pub(crate) fn damaged(what: impl std::fmt::Display) -> Self {
        Self::Other(format!("it is damaged: {what}"))
    }
}

#[doc(hidden)]
impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull => Self::DiskFull,
            _ => Self::Other(error.to_string()),
        }
    }
}
