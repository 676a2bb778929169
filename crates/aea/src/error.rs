//! Why no scorer could be made.

/// Each message names the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn the teacher's standard from.
    #[error("{0} scored essays can be used: score at least 5, with two or more different grades, and better 30")]
    TooFewScored(usize),
    /// A method of the paper has nothing to compare essays with.
    #[error("this method needs course material whose sentences or paragraphs share words: give more, or use `auto`")]
    TooLittleMaterial,
    /// Past a limit of size.
    #[error("the limit is {limit} {what}: give fewer")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most that is taken.
        limit: usize,
    },
    /// A scored essay's grade is not on the scale.
    #[error("the grade {grade} of `{id}` is not on the scale: correct it, or give the right scale")]
    OffScale {
        /// The essay.
        id: String,
        /// Its grade.
        grade: f64,
    },
    /// A setting cannot be used.
    #[error("{0}")]
    Setting(String),
}
