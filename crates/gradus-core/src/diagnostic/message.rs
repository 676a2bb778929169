//! A diagnostic, and how it is put into words.

use std::fmt;

use super::kind::{Kind, Severity};
use super::place::Place;
use super::remedy::Remedy;

/// A quoted value is cut off after this many characters.
const MAX_QUOTED_CHARS: usize = 40;
/// A list names this many values, and counts the rest.
const MAX_LISTED: usize = 10;

/// One thing that the user should know about the input or the result.
///
/// ```
/// use gradus_core::diagnostic::{Diagnostic, Kind, Place, Remedy};
///
/// let diagnostic = Diagnostic::error(Kind::OffScale, "grade 85 is outside 0..10")
///     .at(Place::new(std::path::Path::new("week.csv"), 7))
///     .with_advice("correct that cell")
///     .with_remedy(Remedy::GiveScale);
/// assert_eq!(diagnostic.to_string(), "week.csv, row 7: grade 85 is outside 0..10: correct that cell, or give the scale");
/// assert!(diagnostic.worded(|_| "turn the dial".to_owned()).ends_with(", or turn the dial"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What it is about.
    pub kind: Kind,
    /// Where in the input it stands, if anywhere.
    pub place: Option<Place>,
    /// What happened, in lower case and with no full stop. Users' values stand between backticks: see [`spans`].
    pub message: String,
    /// What to do outside gradus, which is the same in every front, such as `correct that cell`.
    pub advice: Option<String>,
    /// What to tell gradus instead.
    pub remedy: Option<Remedy>,
}

impl Diagnostic {
    /// A diagnostic with no place, advice or remedy yet.
    pub fn new(severity: Severity, kind: Kind, message: impl Into<String>) -> Self {
        Self { severity, kind, place: None, message: message.into(), advice: None, remedy: None }
    }

    /// Something that must be mended before there is a result.
    pub fn error(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, kind, message)
    }

    /// Something that was assumed, or looks like a slip.
    pub fn warning(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    /// Why a row or a file was not used.
    pub fn skipped(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Skipped, kind, message)
    }

    /// How something was understood.
    pub fn note(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, kind, message)
    }

    /// The same diagnostic at a place in the input.
    #[must_use]
    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    /// The same diagnostic with what to do outside gradus.
    #[must_use]
    pub fn with_advice(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// The same diagnostic with what to tell gradus.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// The place, the message and what to do, on one line, with the remedy in a front's own words.
    pub fn worded(&self, word_remedy: impl FnOnce(&Remedy) -> String) -> String {
        let text = self.worded_without_place(word_remedy);
        match &self.place {
            Some(place) => format!("{place}: {text}"),
            None => text,
        }
    }

    /// The message and what to do, for a front that shows the place apart.
    pub fn worded_without_place(&self, word_remedy: impl FnOnce(&Remedy) -> String) -> String {
        let message = &self.message;
        let remedy = self.remedy.as_ref().map(word_remedy);
        match (&self.advice, &remedy) {
            (Some(advice), Some(remedy)) => format!("{message}: {advice}, or {remedy}"),
            (Some(action), None) | (None, Some(action)) => format!("{message}: {action}"),
            (None, None) => message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Remedy::to_string))
    }
}

impl std::error::Error for Diagnostic {}

/// A stretch of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span<'a> {
    /// Words of gradus's own.
    Plain(&'a str),
    /// A value from the input, without its backticks.
    Quoted(&'a str),
}

/// Splits a message into its own words and the values that it quotes, for a front that sets those apart.
pub fn spans(message: &str) -> Vec<Span<'_>> {
    let is_balanced = message.matches('`').count().is_multiple_of(2);
    if !is_balanced {
        return vec![Span::Plain(message)];
    }
    let mut spans = Vec::new();
    for (index, text) in message.split('`').enumerate() {
        spans.push(if index.is_multiple_of(2) { Span::Plain(text) } else { Span::Quoted(text) });
    }
    spans
}

/// A value as a message shows it: between backticks, short, on one line, and with nothing that a terminal would act on.
pub fn quoted(value: &str) -> String {
    let harmless = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let shown: String = value.chars().take(MAX_QUOTED_CHARS).map(harmless).collect();
    let ellipsis = if value.chars().nth(MAX_QUOTED_CHARS).is_some() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

/// The first ten values, each [`quoted`], and how many more there are.
pub fn listed(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut values = values.into_iter();
    let first: Vec<String> = values.by_ref().take(MAX_LISTED).map(|value| quoted(value.as_ref())).collect();
    match values.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
