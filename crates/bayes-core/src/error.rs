/// Why a model could not be built, sampled or optimised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is malformed: lengths that do not match, an index out of range, no parameter.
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
    /// The optimiser could not run.
    #[error("the optimiser failed: {0}")]
    Optimiser(String),
    /// The caller's watcher asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// Fails with [`Error::Setting`] unless the condition holds.
pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str, value: f64) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, expected, value }) }
}
