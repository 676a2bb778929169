//! The teacher's report: one HTML file with no script and nothing to fetch.

use askama::Template;
use gradus_core::graders::Record;
use gradus_core::measures::mean;
use gradus_core::queue::Choice;
use gradus_core::{Class, Grades, SubmissionId};

use crate::ReportError;

/// The page of one graded class. It shows results and computes none.
#[derive(Clone, Copy)]
pub struct ClassReport<'a> {
    class: &'a Class,
    grades: &'a Grades,
    verdict: &'a str,
    queue: &'a [Choice],
    forecast: &'a str,
    graders: &'a [Record],
    remarks: &'a [String],
    settings: &'a str,
}

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    report: &'a ClassReport<'a>,
    assignments: Vec<Assignment<'a>>,
}

struct Assignment<'a> {
    name: &'a str,
    scale: String,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    name: &'a str,
    reviews: usize,
    peer_mean: String,
    own: String,
    grade: Option<Shown>,
}

struct Shown {
    grade: String,
    /// Nothing for the teacher's own.
    interval: Option<String>,
    /// The interval's start, its width and the grade, in percent of the scale.
    bar: [i32; 3],
}

impl<'a> ClassReport<'a> {
    /// The grades of a class, under the verdict on them.
    pub fn new(class: &'a Class, grades: &'a Grades, verdict: &'a str) -> Self {
        Self { class, grades, verdict, queue: &[], forecast: "", graders: &[], remarks: &[], settings: "" }
    }

    /// Adds what to grade next, and what that would buy.
    pub fn queue(self, queue: &'a [Choice], forecast: &'a str) -> Self {
        Self { queue, forecast, ..self }
    }

    /// Adds the graders who have a flag.
    pub fn graders(self, graders: &'a [Record]) -> Self {
        Self { graders, ..self }
    }

    /// Adds remarks on the input, and the settings of the run.
    pub fn remarks(self, remarks: &'a [String], settings: &'a str) -> Self {
        Self { remarks, settings, ..self }
    }

    /// Renders the page. All text is escaped.
    pub fn html(&self) -> Result<String, ReportError> {
        let (roster, ids) = (self.class.roster(), self.class.roster().submissions().collect::<Vec<_>>());
        let assignment = |ids: &[SubmissionId]| Assignment {
            name: roster.submission_name(ids[0]).0,
            scale: format!("{} to {}", roster.scales(ids[0]).teacher.min(), roster.scales(ids[0]).teacher.max()),
            rows: ids.iter().map(|&id| self.row(id)).collect(),
        };
        let assignments =
            ids.chunk_by(|&a, &b| roster.assignment_of(a) == roster.assignment_of(b)).map(assignment).collect();
        Page { report: self, assignments }.render().map_err(|error| ReportError(error.to_string()))
    }

    fn row(&self, id: SubmissionId) -> Row<'a> {
        let (class, scale) = (self.class, self.class.roster().scales(id).teacher);
        let digits = if scale.range() < 5.0 { 2 } else { 1 };
        let shown = |value: Option<f64>| value.map(|value| format!("{value:.digits$}")).unwrap_or_default();
        let grade = self.grades.get(id).map(|estimate| {
            let (grade, (low, high), own) = (estimate.grade(), estimate.interval(), estimate.is_teachers());
            let [start, end, at] = [low, high, grade].map(|value| (100.0 * scale.share_of(value)).round() as i32);
            Shown {
                grade: if own { grade.to_string() } else { shown(Some(grade)) },
                interval: (!own).then(|| format!("{low:.digits$} to {high:.digits$}")),
                bar: [start, end - start, at],
            }
        });
        Row {
            name: class.roster().submission_name(id).1,
            reviews: class.reviews_of(id).len(),
            peer_mean: shown(mean(class.reviews_of(id).iter().map(|review| review.grade))),
            own: shown(mean(class.self_reviews_of(id).iter().map(|review| review.grade))),
            grade,
        }
    }
}
