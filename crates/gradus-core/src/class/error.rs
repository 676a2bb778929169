//! Why a row does not fit into a class.

use crate::Scale;

/// The most rows of any one kind that a class holds. Chosen by hand, so that every index fits into a `u32`.
pub(crate) const MAX_ROWS: usize = 100_000_000;

/// Why a row does not fit into a class.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ClassError {
    /// A grade is outside its scale, or not a number.
    #[error("grade {grade} is outside {scale}")]
    #[non_exhaustive]
    OffScale {
        /// The grade that was given.
        grade: f64,
        /// The scale that it should be on.
        scale: Scale,
    },
    /// Someone graded one submission twice.
    #[error("{grader} graded `{submission}` twice")]
    #[non_exhaustive]
    Twice {
        /// The submission's name.
        submission: String,
        /// The grader's name, or "the teacher".
        grader: String,
    },
    /// The scales of the assignment of this name were set after its first row.
    #[error("the scales of `{0}` must be set before its first row")]
    LateScales(String),
    /// The class would have over 100 million rows of one kind.
    #[error("a class holds at most {MAX_ROWS} rows")]
    TooLarge,
    /// The assignment of this name has reviews, and no scales to read them on.
    #[error("`{0}` has no scale")]
    NoScales(String),
}

impl ClassError {
    /// Fails unless the scale contains the grade.
    pub(crate) fn check_on_scale(grade: f64, scale: Scale) -> Result<(), Self> {
        if scale.contains(grade) { Ok(()) } else { Err(Self::OffScale { grade, scale }) }
    }
}
