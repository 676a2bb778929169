//! The report on one essay assignment.

use askama::Template;

use crate::error::ReportError;
use crate::essay_view::{EssayView, Passage};

/// The page of one essay assignment, with no script. It shows results and computes no grade.
#[deprecated(note = "use `html_report`")]
#[derive(Clone, Debug, Default, Template)]
#[template(path = "compat/essays.html")]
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
        self.render().map_err(ReportError::new)
    }
}
