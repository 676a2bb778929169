//! The sections of the report, as its template takes them.

use askama::Template;
use gradus_core::GraderId;
use gradus_core::Roster;
use gradus_core::graders::{Record, Tie};

use super::listing::Listing;
use super::rows::{GRADER_COLUMNS, grader_row};
use super::trust_graph::TrustGraph;
use crate::error::ReportError;

/// The report names this many of the published grades that would move, and counts the rest. Chosen by hand.
const MAX_MOVES_LISTED: usize = 20;

#[derive(Template)]
#[template(path = "report.html")]
pub(crate) struct Page {
    pub title: String,
    /// How many submissions, reviews and grades of the teacher's there are, in words.
    pub counts: String,
    pub verdicts: Vec<VerdictLine>,
    pub warnings: Vec<String>,
    pub would_move: Vec<String>,
    pub queues: Vec<QueueSection>,
    pub grades: Listing,
    /// Nothing without an assignment that is graded from its text.
    pub essays: Option<EssaySection>,
    /// As SVG.
    pub charts: String,
    /// Nothing without an assignment that peers reviewed.
    pub graders: Option<GraderSection>,
    pub skipped: Listing,
    /// The settings of the run, and remarks on it.
    pub notes: Vec<String>,
}

pub(crate) struct VerdictLine {
    /// The assignments that it is about. Empty if that is all of them.
    pub assignments: String,
    pub text: String,
    pub is_doubtful: bool,
}

pub(crate) struct QueueSection {
    /// Empty if this is the only queue, or it spans several assignments.
    pub assignment: String,
    /// Whether the grades have been shown to be of use.
    pub is_checked: bool,
    pub entries: Vec<QueueLine>,
    pub forecast: String,
}

pub(crate) struct QueueLine {
    pub name: String,
    pub reason: String,
}

pub(crate) struct EssaySection {
    /// Each as HTML, which the rows of the grades point to.
    pub texts: Vec<String>,
    /// How many have a flag and no grade of the teacher's.
    pub flagged: usize,
    pub material: Listing,
}

pub(crate) struct GraderSection {
    pub listing: Listing,
    pub flagged: usize,
    pub graph: TrustGraph,
}

impl GraderSection {
    /// `shown` are those to list, in order; those with a flag are moved to the front. `all` and `ties` are of the whole
    /// class, in the roster's order. `name_of` turns an id into a name.
    pub fn new(
        roster: &Roster,
        mut shown: Vec<&Record>,
        all: &[Record],
        ties: &[Option<Tie>],
        name_of: impl Fn(&str) -> String,
    ) -> Result<Self, ReportError> {
        shown.sort_by_key(|record| record.flags.is_empty());
        let row = |record: &&Record| {
            let id = roster.grader_name(record.grader);
            grader_row(&name_of(id), id, record)
        };
        let is_flagged = |grader: GraderId| all.get(grader.index()).is_some_and(|record| !record.flags.is_empty());
        Ok(Self {
            listing: Listing::new("graders", GRADER_COLUMNS, shown.iter().map(row).collect())?,
            flagged: shown.iter().filter(|record| !record.flags.is_empty()).count(),
            graph: TrustGraph::new(roster, ties, name_of, is_flagged),
        })
    }
}

impl Page {
    pub fn html(&self) -> Result<String, ReportError> {
        self.render().map_err(ReportError::new)
    }

    fn listed_moves(&self) -> &[String] {
        &self.would_move[..self.would_move.len().min(MAX_MOVES_LISTED)]
    }

    fn unlisted_moves(&self) -> usize {
        self.would_move.len().saturating_sub(MAX_MOVES_LISTED)
    }
}
