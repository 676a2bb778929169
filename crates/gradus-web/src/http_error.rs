//! Why a request fails.

use std::fmt::Display;

use axum::http::StatusCode;
use gradus_course::CourseError;

use crate::messages::sentence;

/// A status, and a sentence for the teacher.
#[derive(Debug)]
pub(crate) struct HttpError {
    pub status: StatusCode,
    pub message: String,
}

pub(crate) type HttpResult<T> = Result<T, HttpError>;

impl HttpError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: sentence(&message.to_string()) }
    }

    /// The request is understood, but what the teacher gave cannot be used.
    pub fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<CourseError> for HttpError {
    fn from(error: CourseError) -> Self {
        match error {
            CourseError::Conflict(_) => Self::new(StatusCode::CONFLICT, error),
            CourseError::DiskFull => Self::new(StatusCode::INSUFFICIENT_STORAGE, error),
            CourseError::Refused(_) | CourseError::Input(_) => Self::invalid(error),
            _ => Self::internal(error),
        }
    }
}
