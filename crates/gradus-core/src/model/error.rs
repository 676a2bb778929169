//! Why a model could not be made or fitted.

/// The error for a model's setting that is outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(String);

impl SettingError {
    /// An error with this whole message.
    pub fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }

    /// Fails unless `holds`, saying that `name` must be `expected`.
    pub fn require(holds: bool, name: &str, expected: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self(format!("{name} must be {expected}"))) }
    }

    /// Fails at the first of these named values that is not positive and finite.
    pub fn require_positive<'a>(values: impl IntoIterator<Item = (&'a str, f64)>) -> Result<(), Self> {
        for (name, value) in values {
            Self::require(value.is_finite() && value > 0.0, name, "positive")?;
        }
        Ok(())
    }
}

/// Why a model gave no grades.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// The model cannot serve this class. The text says why, and what to do.
    #[error("{0}")]
    Unsuited(String),
    /// The computation broke down. The text says how.
    #[error("the fit failed: {0}")]
    Failed(String),
    /// The run's watcher asked to stop.
    #[error("cancelled")]
    Cancelled,
}
