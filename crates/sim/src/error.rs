//! The crate's one error.

use gradus_core::{ClassError, FitError, ScaleError, SettingError};

/// Why a class could not be invented, or an experiment not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The numbers of students and reviews do not go together.
    #[error("{0}")]
    Design(String),
    /// A population's setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The top mark makes no scale.
    #[error(transparent)]
    Scale(#[from] ScaleError),
    /// A setting led to a grade that is no number.
    #[error(transparent)]
    Class(#[from] ClassError),
    /// A model broke down.
    #[error(transparent)]
    Fit(#[from] FitError),
}
