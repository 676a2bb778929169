//! Errors as exit statuses.

use std::process::ExitCode;

use gradus_core::{FitError, SettingError};
use gradus_course::CourseError;
use gradus_io::InputError;

use crate::console;

pub enum Failure {
    /// The input or the call is wrong.
    Input(String),
    Other(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Input(message) => (2, message),
            Self::Other(message) => (1, message),
        };
        message.lines().for_each(|line| console::tell("error: ", line));
        ExitCode::from(status)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<FitError> for Failure {
    fn from(error: FitError) -> Self {
        if matches!(error, FitError::Unsuited(_)) {
            Self::Input(error.to_string())
        } else {
            Self::Other(error.to_string())
        }
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<sim::Error> for Failure {
    fn from(error: sim::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<aea::Error> for Failure {
    fn from(error: aea::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<CourseError> for Failure {
    fn from(error: CourseError) -> Self {
        match error {
            CourseError::Fit(error) => error.into(),
            CourseError::DiskFull | CourseError::Storage(_) => Self::Other(error.to_string()),
            _ => Self::Input(error.to_string()),
        }
    }
}
