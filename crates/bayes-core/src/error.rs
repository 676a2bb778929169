use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// Why a model could not be built, sampled or optimised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is malformed: lengths that do not match, an index out of range, data that are NaN, no parameter.
    #[error("the model is malformed: {0}")]
    Model(String),
    /// A setting, or a distribution's parameter, is outside its range.
    #[error("{name} must be {expected}, but is {value}")]
    #[non_exhaustive]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its range, in words.
        expected: &'static str,
        /// What was given.
        value: f64,
    },
    /// The start values do not suit the model, or no point with a finite density was found.
    #[error("cannot start: {0}")]
    Start(String),
    /// The chain ran off to infinity, or no step was small enough to be accepted.
    #[error("chain {chain} found no usable step size: the density may be improper or not continuous")]
    #[non_exhaustive]
    StepSize {
        /// The chain's index, counted from 0.
        chain: usize,
    },
    /// The density stopped the run, through [`LogDensity::take_error`](crate::LogDensity::take_error).
    #[error(transparent)]
    Density(DensityError),
    /// The optimiser could not run, or found no peak to approximate.
    #[error("the optimiser failed: {0}")]
    Optimiser(String),
    /// The caller's watcher asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The error with which a hand-written density stopped a run. Two are equal if they read the same.
#[derive(Clone, Debug)]
pub struct DensityError(Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>);

impl DensityError {
    /// Wraps an error, or a message.
    pub fn new(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(Arc::new(AssertUnwindSafe(error.into())))
    }

    /// The error that was wrapped, if it has this type.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl fmt::Display for DensityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.fmt(f)
    }
}

impl std::error::Error for DensityError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source()
    }
}

impl PartialEq for DensityError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// Fails with [`Error::Setting`] unless the condition holds.
pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str, value: f64) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, expected, value }) }
}
