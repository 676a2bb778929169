//! An essay as the caller gives it.

/// The text of an essay, with the id that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Essay<'a> {
    /// The name of the essay in reasons and flags.
    pub id: &'a str,
    /// The essay as plain text.
    pub text: &'a str,
    /// The bits of an `f64`, which is not `Eq`.
    opinion: Option<u64>,
}

impl<'a> Essay<'a> {
    /// An essay that borrows its id and its text.
    pub fn new(id: &'a str, text: &'a str) -> Self {
        Self { id, text, opinion: None }
    }

    /// The same essay with someone else's mark, such as a second reader's. It may be on any scale, the same for all.
    ///
    /// The scored essays that have one show `auto` how far to believe it. A mark that is not finite is none.
    #[must_use]
    pub fn with_opinion(self, mark: Option<f64>) -> Self {
        Self { opinion: mark.filter(|mark| mark.is_finite()).map(f64::to_bits), ..self }
    }

    /// Someone else's mark, if it has one.
    pub fn opinion(&self) -> Option<f64> {
        self.opinion.map(f64::from_bits)
    }
}
