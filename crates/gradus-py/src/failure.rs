//! Errors as exceptions.

use std::fmt::Display;

use gradus_core::diagnostic::Kind;
use gradus_core::{Diagnostic, FitError};
use gradus_course::CourseError;
use gradus_grade::GradeError;
use gradus_io::InputError;
use pyo3::exceptions::PyException;
use pyo3::{PyErr, create_exception};

use crate::message::messages;

create_exception!(
    _native,
    Refused,
    PyException,
    "Wrong input. Its arguments are the messages, and how many more there are."
);
create_exception!(_native, Failed, PyException, "Any other failure. Its argument says what happened.");

/// Why a call has no result.
pub enum Failure {
    /// The input or the call is wrong.
    Input(InputError),
    /// Anything else, such as a fit that broke down.
    Other(String),
}

impl Failure {
    pub fn input(reason: impl Display) -> Self {
        Diagnostic::error(Kind::Other, reason.to_string()).into()
    }

    pub fn other(reason: impl Display) -> Self {
        Self::Other(reason.to_string())
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(error) => Refused::new_err((messages(error.diagnostics()), error.omitted())),
            Failure::Other(reason) => Failed::new_err(reason),
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error.into())
    }
}

impl From<GradeError> for Failure {
    fn from(error: GradeError) -> Self {
        CourseError::from(error).into()
    }
}

impl From<CourseError> for Failure {
    fn from(error: CourseError) -> Self {
        match error {
            CourseError::Input(error) => error.into(),
            CourseError::Invalid(error) => (*error).into(),
            CourseError::Fit(FitError::Unsuited(reason)) => Self::input(reason),
            CourseError::Fit(_) | CourseError::DiskFull | CourseError::Storage(_) => Self::other(error),
            _ => Self::input(error),
        }
    }
}
