//! The report on a peer-reviewed class.

use gradus_core::graders::{Record, Tie};
use gradus_core::measures::mean;
use gradus_core::queue::Choice;
use gradus_core::{Class, SubmissionId};

use crate::charts::{Charts, common_scale};
use crate::error::ReportError;
use crate::explain::Explanation;
use crate::html::listing::{Listing, Row};
use crate::html::page::{GraderSection, Page, QueueLine, QueueSection, VerdictLine};
use crate::html::rows::{GRADE_COLUMNS, GradeLine, SKIPPED_COLUMNS, skipped_row};

/// What one submission is given.
#[deprecated(note = "use `html_report`")]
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
#[deprecated(note = "use `html_report`")]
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
    /// Each grader's record, in the order of their ids.
    pub graders: Vec<Record>,
    /// How each grader is tied to the teacher, in the order of their ids.
    pub ties: Vec<Option<Tie>>,
    /// The file, the row and the reason.
    pub skipped: Vec<(String, Option<u32>, String)>,
    /// The settings of the run, and remarks on it.
    pub settings: Vec<String>,
}

impl<'a> ClassReport<'a> {
    /// With what each submission is given, in their order. The other parts start empty.
    pub fn new(class: &'a Class, given: Vec<Given>) -> Self {
        Self {
            class,
            given,
            verdict: String::new(),
            grades_needed: 0,
            warnings: Vec::new(),
            queue: Vec::new(),
            forecast: String::new(),
            would_move: Vec::new(),
            held_out: Vec::new(),
            graders: Vec::new(),
            ties: Vec::new(),
            skipped: Vec::new(),
            settings: Vec::new(),
        }
    }

    /// Renders the page. All text stays text.
    pub fn html(&self) -> Result<String, ReportError> {
        let roster = self.class.roster();
        let grade_rows = roster.submissions().zip(&self.given).map(|(id, given)| self.grade_row(id, given));
        let skipped_rows = self.skipped.iter().cloned().map(|(file, row, reason)| skipped_row(file, row, reason));
        let graders =
            GraderSection::new(roster, self.graders.iter().collect(), &self.graders, &self.ties, str::to_owned)?;
        let verdict = VerdictLine { assignments: String::new(), text: self.verdict.clone(), is_doubtful: false };
        let page = Page {
            title: "Grades".to_owned(),
            counts: format!(
                "Submissions: {}. Peer reviews: {}. Of the reviewed work, graded by you: {}.",
                roster.submissions().len(),
                self.class.reviews().len(),
                self.class.anchors().count()
            ),
            verdicts: vec![verdict],
            warnings: self.warnings.clone(),
            would_move: self.would_move.clone(),
            queues: self.queue_section().into_iter().collect(),
            grades: Listing::new("grades", GRADE_COLUMNS, grade_rows.collect())?,
            essays: None,
            charts: self.charts().svg()?,
            graders: Some(graders),
            skipped: Listing::new("skipped", SKIPPED_COLUMNS, skipped_rows.collect())?,
            notes: self.settings.clone(),
        };
        page.html()
    }

    fn grade_row(&self, id: SubmissionId, given: &Given) -> Row {
        let (assignment, name) = self.class.roster().submission_name(id);
        let reviews = self.class.reviews_of(id);
        let line = GradeLine {
            name,
            id: name,
            assignment,
            scale: self.class.roster().scales(id).teacher,
            grade: given.grade,
            letter: &given.letter,
            interval: given.interval,
            source: given.source,
            reviews: Some(reviews.len()),
            peer_mean: mean(reviews.iter().map(|review| review.grade)),
            self_mean: mean(self.class.self_reviews_of(id).iter().map(|review| review.grade)),
            flags: Vec::new(),
        };
        Row { explanation: Some(Explanation::of_text(&given.explanation)), ..line.row() }
    }

    fn queue_section(&self) -> Option<QueueSection> {
        let line = |choice: &Choice| QueueLine {
            name: self.class.roster().label(choice.submission),
            reason: choice.reason.clone(),
        };
        (!self.queue.is_empty()).then(|| QueueSection {
            assignment: String::new(),
            is_checked: self.grades_needed == 0,
            entries: self.queue.iter().map(line).collect(),
            forecast: self.forecast.clone(),
        })
    }

    fn charts(&self) -> Charts {
        let roster = self.class.roster();
        let scales = roster.submissions().map(|id| roster.scales(id).teacher);
        let shares = scales.clone().zip(&self.given).filter_map(|(scale, given)| Some(scale.share_of(given.grade?)));
        Charts { grades: shares.collect(), held_out: self.held_out.clone(), scale: common_scale(scales) }
    }
}
