//! An essay as the caller gives it.

/// The text of an essay, with the id that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Essay<'a> {
    /// The name of the essay in reasons and flags.
    pub id: &'a str,
    /// The essay as plain text.
    pub text: &'a str,
}

impl<'a> Essay<'a> {
    /// An essay that borrows its id and its text.
    pub fn new(id: &'a str, text: &'a str) -> Self {
        Self { id, text }
    }
}
