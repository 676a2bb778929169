//! The report on an essay assignment: one HTML file with no script.

use std::ops::Range;

use askama::Template;

use crate::ReportError;

/// A passage of the material, as one essay or the whole class covers it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Passage<'a> {
    /// From 1.
    pub number: usize,
    /// The passage.
    pub text: &'a str,
    /// The share of the class that covers it; for one essay, 1 or 0.
    pub covered: f64,
    /// The words of it that an essay uses if it covers it, and otherwise those that it lacks.
    pub words: Vec<String>,
}

impl Passage<'_> {
    fn opening(&self) -> String {
        let words: Vec<&str> = self.text.split_whitespace().take(10).collect();
        format!("{}{}", words[..words.len().min(9)].join(" "), if words.len() > 9 { "…" } else { "" })
    }
}

/// One essay, with its feedback.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "essay.html")]
#[non_exhaustive]
pub struct EssayView<'a> {
    /// Whose it is.
    pub id: &'a str,
    /// Its grade, interval and source, in words.
    pub summary: String,
    /// The essay.
    pub text: &'a str,
    /// The bytes of it that did not count, in order.
    pub discounted: Vec<Range<usize>>,
    /// Each flag's name and evidence.
    pub flags: Vec<(&'a str, &'a str)>,
    /// What the suggestion rests on.
    pub reasons: &'a [String],
    /// Empty without material.
    pub passages: Vec<Passage<'a>>,
}

impl EssayView<'_> {
    /// The rules that its HTML needs.
    pub const STYLE: &'static str = include_str!("../templates/essay.css");

    /// In turn, text that counts and text that does not.
    fn pieces(&self) -> Vec<(&str, &str)> {
        let (mut pieces, mut from) = (Vec::new(), 0);
        for bytes in &self.discounted {
            let Some(piece) = self.text.get(from..bytes.start).zip(self.text.get(bytes.clone())) else { break };
            pieces.push(piece);
            from = bytes.end;
        }
        pieces.push((&self.text[from..], ""));
        pieces
    }

    /// The first 40 that it covers, or misses, and how many there are.
    fn listed(&self, is_covered: bool) -> (Vec<&Passage<'_>>, usize) {
        let all = self.passages.iter().filter(|passage| (passage.covered > 0.5) == is_covered);
        (all.clone().take(40).collect(), all.count())
    }

    /// A part of a page, in which all text stays text.
    pub fn html(&self) -> Result<String, ReportError> {
        self.render().map_err(|error| ReportError(error.to_string()))
    }
}

/// The page. It shows results and computes no grade.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "essays.html")]
#[non_exhaustive]
pub struct EssayReport<'a> {
    /// Whether the suggestions can be trusted.
    pub verdict: String,
    /// What the teacher must know.
    pub warnings: Vec<String>,
    /// The essays to score next, each with the reason.
    pub next: Vec<(&'a str, &'a str)>,
    /// The material.
    pub passages: Vec<Passage<'a>>,
    /// The essays.
    pub essays: Vec<EssayView<'a>>,
    /// What was not used, and how the scorer was made.
    pub notes: Vec<String>,
}

impl EssayReport<'_> {
    /// Renders the page. All text stays text.
    pub fn html(&self) -> Result<String, ReportError> {
        self.render().map_err(|error| ReportError(error.to_string()))
    }
}
