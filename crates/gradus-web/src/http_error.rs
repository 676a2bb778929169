//! Why a request fails.

use std::fmt::Display;

use axum::http::StatusCode;
use gradus_connect::ConnectError;
use gradus_course::CourseError;

use crate::notice::Tone;
use crate::wording::{self, Controls};

/// A status, and a sentence for the teacher.
#[derive(Debug)]
pub(crate) struct HttpError {
    pub status: StatusCode,
    pub message: String,
    pub tone: Tone,
}

pub(crate) type HttpResult<T> = Result<T, HttpError>;

impl HttpError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: wording::sentence(&message.to_string()), tone: Tone::Error }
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

    /// What would be done is not what the teacher was shown.
    pub fn outdated_preview() -> Self {
        let message = "nothing was changed yet, because the result would differ from the preview that you saw. \
                       Check this new preview, and confirm again";
        Self { tone: Tone::Warning, ..Self::new(StatusCode::CONFLICT, message) }
    }

    /// An error of the course, worded for a page that has these controls.
    pub fn of_course(error: &CourseError, controls: Controls) -> Self {
        let status = match error {
            CourseError::Conflict(_) => StatusCode::CONFLICT,
            CourseError::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            CourseError::Refused(_) | CourseError::Input(_) | CourseError::Invalid(_) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            CourseError::Platform(_) => StatusCode::BAD_GATEWAY,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { status, message: wording::error(error, controls), tone: Tone::Error }
    }
}

impl From<ConnectError> for HttpError {
    fn from(error: ConnectError) -> Self {
        CourseError::from(error).into()
    }
}

impl From<CourseError> for HttpError {
    fn from(error: CourseError) -> Self {
        Self::of_course(&error, Controls::Tabs)
    }
}
