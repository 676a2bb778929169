//! The teacher's report: one HTML file with nothing to fetch.

pub(crate) mod charts;
mod tables;
mod web;

use askama::Template;
use gradus_core::Class;
use gradus_core::graders::{Record, Tie};
use gradus_core::queue::Choice;

use self::tables::Listing;
use self::web::Web;
use crate::ReportError;
use crate::plot::figure;

/// What one submission is given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Given {
    /// Nothing for work that nobody has graded.
    pub grade: Option<f64>,
    /// Nothing for the teacher's own grade.
    pub interval: Option<(f64, f64)>,
    /// Where the grade comes from, in a word.
    pub source: &'static str,
    /// Empty unless the teacher uses letters.
    pub letter: String,
    /// As plain text.
    pub explanation: String,
}

/// The page of one graded class. It shows results and computes no grade.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassReport<'a> {
    class: &'a Class,
    given: Vec<Given>,
    /// Whether the grades can be trusted.
    pub verdict: String,
    /// How many more the teacher must grade for a verdict.
    pub grades_needed: usize,
    /// What the teacher must know.
    pub warnings: Vec<String>,
    /// What to grade next.
    pub queue: Vec<Choice>,
    /// What that would buy.
    pub forecast: String,
    /// The published grades that would now differ, in words.
    pub would_move: Vec<String>,
    /// The teacher's grades, each with its prediction from a fit without it, as shares of the scale.
    pub held_out: Vec<(f64, f64)>,
    /// In the order of the graders.
    pub graders: Vec<Record>,
    /// Likewise.
    pub ties: Vec<Option<Tie>>,
    /// The file, the row and the reason.
    pub skipped: Vec<(String, Option<u32>, String)>,
    /// The settings of the run, and remarks on it.
    pub settings: Vec<String>,
}

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    report: &'a ClassReport<'a>,
    grades: Listing,
    graders: Listing,
    skipped: Listing,
    charts: String,
    web: Web<'a>,
    flagged: usize,
}

impl<'a> ClassReport<'a> {
    /// With what each submission is given, in their order. The other parts start empty.
    pub fn new(class: &'a Class, given: Vec<Given>) -> Self {
        let (verdict, grades_needed, warnings, queue, forecast, would_move) = Default::default();
        let (held_out, graders, ties, skipped, settings) = Default::default();
        Self {
            class,
            given,
            verdict,
            grades_needed,
            warnings,
            queue,
            forecast,
            would_move,
            held_out,
            graders,
            ties,
            skipped,
            settings,
        }
    }

    /// Renders the page. All text stays text.
    pub fn html(&self) -> Result<String, ReportError> {
        let [grades, graders, skipped] = [tables::grades(self), tables::graders(self), tables::skipped(self)];
        let flagged = self.graders.iter().filter(|record| !record.flags.is_empty()).count();
        let panels = charts::panels(self);
        let charts = figure("", "", &panels, panels.len())?;
        let page = Page { report: self, grades, graders, skipped, charts, web: Web::new(self), flagged };
        page.render().map_err(|error| ReportError(error.to_string()))
    }
}
