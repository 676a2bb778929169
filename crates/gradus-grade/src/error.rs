//! Why a class could not be graded.

use gradus_core::diagnostic::{Kind, Remedy};
use gradus_core::{ClassError, Diagnostic, FitError};

/// There are no results.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GradeError {
    /// The model gave no grades, or was cancelled.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// The records or the settings must be mended first.
    #[error(transparent)]
    Input(#[from] Diagnostic),
}

impl From<ClassError> for GradeError {
    fn from(error: ClassError) -> Self {
        let of_kind = |kind| Diagnostic::error(kind, error.to_string());
        Self::Input(match error {
            ClassError::OffScale { .. } => of_kind(Kind::OffScale).with_remedy(Remedy::GiveScale),
            ClassError::NoScales(_) => of_kind(Kind::Scale).with_remedy(Remedy::GiveScale),
            ClassError::Twice { .. } => of_kind(Kind::Contradiction),
            ClassError::TooLarge => of_kind(Kind::TooLarge),
            _ => of_kind(Kind::Other),
        })
    }
}
