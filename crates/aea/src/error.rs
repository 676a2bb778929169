//! Why no scorer could be made.

/// Why a scorer could not be fitted, or a setting could not be read. Each message names the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Too few scored essays, or too few different grades, to learn the teacher's standard from. It holds the number
    /// of usable essays.
    #[error("{0} scored essays can be used: score at least 5, with two or more different grades, and better 30")]
    TooFewScored(usize),
    /// LSA or PLSA was chosen, and the material is too small to build a model from.
    #[error("this method needs course material whose sentences or paragraphs share words: give more, or use `auto`")]
    TooLittleMaterial,
    /// The input is past a limit of size.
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
        /// The essay's id.
        id: String,
        /// The teacher's grade for it.
        grade: f64,
    },
    /// The encoder is missing, damaged, or not the one that the scorer was fitted with. It holds the whole message.
    #[error("{0}")]
    Encoder(String),
    /// A setting cannot be used. It holds the whole message.
    #[error("{0}")]
    Setting(String),
}
