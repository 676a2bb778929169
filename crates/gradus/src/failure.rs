//! Errors as exit statuses.

use gradus_connect::ConnectError;
use gradus_core::diagnostic::Kind;
use gradus_core::{Diagnostic, FitError, SettingError};
use gradus_course::CourseError;
use gradus_grade::GradeError;
use gradus_io::InputError;
use gradus_report::ReportError;
use gradus_web::ServeError;

use crate::remedies::worded;

/// Why a command stopped, in the words that the user is shown.
pub enum Failure {
    /// The input or the call is wrong.
    Input(String),
    /// Anything else, such as a full disk.
    Other(String),
}

impl Failure {
    pub fn message(&self) -> &str {
        match self {
            Self::Input(message) | Self::Other(message) => message,
        }
    }

    /// Wrong input has the status that clap gives a wrong flag.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Other(_) => 1,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Input(worded(&error))
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        let mut lines: Vec<String> = error.diagnostics().iter().map(worded).collect();
        if error.omitted() > 0 {
            lines.push(format!("and {} more", error.omitted()));
        }
        Self::Input(lines.join("\n"))
    }
}

impl From<GradeError> for Failure {
    fn from(error: GradeError) -> Self {
        match error {
            GradeError::Fit(error) => error.into(),
            GradeError::Input(error) => error.into(),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<ServeError> for Failure {
    fn from(error: ServeError) -> Self {
        match error {
            ServeError::PublicAddress(_) => Self::Input(error.to_string()),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Self {
        Self::Other(error.to_string())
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

impl From<ConnectError> for Failure {
    fn from(error: ConnectError) -> Self {
        let error = Diagnostic::from(error);
        if error.kind == Kind::Network { Self::Other(worded(&error)) } else { error.into() }
    }
}

impl From<CourseError> for Failure {
    fn from(error: CourseError) -> Self {
        match error {
            CourseError::Fit(error) => error.into(),
            CourseError::Input(error) => error.into(),
            CourseError::Platform(error) => error.into(),
            CourseError::Invalid(error) => (*error).into(),
            CourseError::DiskFull | CourseError::Storage(_) => Self::Other(error.to_string()),
            _ => Self::Input(error.to_string()),
        }
    }
}
