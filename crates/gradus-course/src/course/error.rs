//! Why a course could not be read or changed.

use std::path::PathBuf;

use gradus_core::FitError;
use gradus_io::InputError;
use rusqlite::ErrorCode;

/// A change that fails leaves the course as it was.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CourseError {
    /// The file is of a later format.
    #[error("{} was saved by a newer gradus, in format {format}: upgrade gradus. The file has not been changed", .file.display())]
    Newer {
        /// The course's file.
        file: PathBuf,
        /// Its version.
        format: u32,
    },
    /// The file is something else, or damaged.
    #[error("{} is no course, or is damaged: give another folder, or put back a copy. The file has not been changed", .0.display())]
    NoCourse(PathBuf),
    /// There is no room to write.
    #[error(
        "the disk is full, so this change was not saved. All earlier ones are safe: free some space, and try again"
    )]
    DiskFull,
    /// Any other failure to read or write.
    #[error(
        "the course's file cannot be used ({0}), so nothing was changed: check the disk and the folder's permissions"
    )]
    Storage(String),
    /// Someone changed the same thing since the caller looked.
    #[error("{0}")]
    Conflict(String),
    /// The call makes no sense for this course. The text has the remedy.
    #[error("{0}")]
    Refused(String),
    /// Files could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model failed.
    #[error(transparent)]
    Fit(#[from] FitError),
}

pub(super) type Result<T> = std::result::Result<T, CourseError>;

#[doc(hidden)]
impl From<rusqlite::Error> for CourseError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            _ => Self::Storage(error.to_string()),
        }
    }
}

impl From<std::io::Error> for CourseError {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Storage(error.to_string()) }
    }
}
