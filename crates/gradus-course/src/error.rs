//! Why a course could not be read or changed.

use std::path::PathBuf;

use gradus_connect::ConnectError;
use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_core::{Diagnostic, FitError};
use gradus_grade::GradeError;
use gradus_io::InputError;
use gradus_report::ReportError;
use gradus_store::StoreError;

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
    /// The call makes no sense for this course. The text says what to do, which is the same in every front.
    #[error("{0}")]
    Refused(String),
    /// Files could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model failed.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// The course's platform could not be read or written.
    #[error(transparent)]
    Platform(#[from] ConnectError),
    /// The change does not fit the course. The diagnostic may have a remedy for a front to word.
    #[error(transparent)]
    Invalid(Box<Diagnostic>),
}

pub(crate) type Result<T> = std::result::Result<T, CourseError>;

impl CourseError {
    pub(crate) fn no_assignment(name: &str) -> Self {
        Self::Refused(format!("the course has no assignment {name}"))
    }

    pub(crate) fn no_submission(assignment: &str, submission: &str) -> Self {
        Self::Refused(format!("{assignment} has no submission {submission}"))
    }

    pub(crate) fn changed_meanwhile() -> Self {
        Self::Conflict("the course has changed since you looked, so nothing was saved: look again".to_owned())
    }

    pub(crate) fn bad_name(name: &str) -> Self {
        let error = Diagnostic::error(Kind::Assignment, format!("{} is no name for an assignment", quoted(name)));
        error.with_advice("give a short one, on one line").into()
    }

    pub(crate) fn unclear_assignment(message: impl Into<String>) -> Self {
        Diagnostic::error(Kind::Assignment, message).with_remedy(Remedy::ChooseAssignment).into()
    }
}

impl From<Diagnostic> for CourseError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(Box::new(diagnostic))
    }
}

impl From<StoreError> for CourseError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Newer { file, format } => Self::Newer { file, format },
            StoreError::NoCourse(file) => Self::NoCourse(file),
            StoreError::NoFolder(_) => Self::Refused(format!("{error}: give the folder that keeps the course")),
            StoreError::DiskFull => Self::DiskFull,
            other => Self::Storage(other.to_string()),
        }
    }
}

impl From<std::io::Error> for CourseError {
    fn from(error: std::io::Error) -> Self {
        StoreError::from(error).into()
    }
}

impl From<GradeError> for CourseError {
    fn from(error: GradeError) -> Self {
        match error {
            GradeError::Fit(error) => Self::Fit(error),
            GradeError::Input(diagnostic) => Self::Invalid(diagnostic.into()),
            other => Self::Refused(other.to_string()),
        }
    }
}

impl From<ReportError> for CourseError {
    fn from(error: ReportError) -> Self {
        Self::Refused(error.to_string())
    }
}
