//! Reasons for the teacher to read an essay.

/// The kind of problem that a [`Flag`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Concern {
    /// Some of the essay is copied from the material, or shared with another essay.
    Copied,
    /// The essay says the same words again.
    Repeated,
    /// All or some of the essay is on another subject.
    OffTopic,
    /// The essay has under an eighth of the scored essays' median length.
    TooShort,
    /// The essay has over 100,000 words. It gets no grade.
    TooLong,
    /// The essay is not in the scorer's language. It gets no grade.
    OtherLanguage,
    /// Some of the essay is not sentences: words in random order, strings of phrases, or a list of key words.
    Nonsense,
    /// The scorer's encoder is missing or has failed. The essay gets no grade.
    NotEncoded,
}

impl Concern {
    /// The name of the concern in tables, such as `off-topic`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Copied => "copied",
            Self::Repeated => "repeated",
            Self::OffTopic => "off-topic",
            Self::TooShort => "too-short",
            Self::TooLong => "too-long",
            Self::OtherLanguage => "other-language",
            Self::Nonsense => "nonsense",
            Self::NotEncoded => "not-encoded",
        }
    }
}

/// A reason to read an essay. It proves nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flag {
    /// The kind of problem.
    pub concern: Concern,
    /// What was found and where in the essay, in words for the teacher.
    pub evidence: String,
}
