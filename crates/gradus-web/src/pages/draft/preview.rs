//! What adding dropped files would do, as the page shows it.

use gradus_core::diagnostic::Severity;
use gradus_course::{ImportPlan, Match, PlannedAssignment, SampleRow};

use crate::change_list::{ChangeRow, change_list};
use crate::display::counted;
use crate::layout::Layout;
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::sorting::Column;
use crate::url::Url;
use crate::wording::{self, Controls};

/// An import's plan, with its lists.
pub(super) struct Preview {
    pub import: ImportPlan,
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: PagedList<String>,
    pub skipped: PagedList<String>,
    pub sample: PagedList<SampleRow>,
    /// What differs in the assignments that the course has already.
    pub differences: PagedList<DifferenceRow>,
    /// The teacher's grades and the published ones that change.
    pub changes: PagedList<ChangeRow>,
}

/// A review or a text that is new, changed or gone.
pub(super) struct DifferenceRow {
    pub assignment: String,
    pub student: String,
    /// Empty for a text.
    pub grader: String,
    pub was: Option<f64>,
    pub now: Option<f64>,
    pub description: &'static str,
}

impl Preview {
    pub fn new(layout: &Layout, request: &Request, import: ImportPlan) -> Self {
        let url = request.url("draft");
        let worded = |severity: Severity| -> Vec<String> {
            let matching = import.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
            matching
                .map(|diagnostic| wording::diagnostic_with_names(diagnostic, Controls::Draft, &import.people))
                .collect()
        };
        let message_list =
            |id, severity| PagedList::builder(id, url.clone(), String::clone).build(request, worded(severity));
        Self {
            warnings: worded(Severity::Warning),
            notes: message_list("notes", Severity::Note),
            skipped: message_list("skipped", Severity::Skipped),
            sample: sample_list(request, url.clone(), &import),
            differences: difference_list(request, url.clone(), difference_rows(layout, &import)),
            changes: change_list(layout, request, url, import.plan.changes()),
            import,
        }
    }

    /// Whether an assignment has reviews that the files lack, so that the teacher has a choice about them.
    pub fn has_missing_reviews(&self) -> bool {
        let lacks_reviews = |planned: &PlannedAssignment| {
            planned.difference.kept_reviews > 0 || !planned.difference.gone_reviews.is_empty()
        };
        self.import.assignments.iter().any(lacks_reviews)
    }

    /// Whether the files change an assignment that the course has, which may deserve a reason.
    pub fn changes_known_assignment(&self) -> bool {
        self.import.assignments.iter().any(|planned| planned.target.is_known())
    }
}

/// Why the files go into this assignment.
pub(super) fn relation(planned: &PlannedAssignment) -> &'static str {
    match planned.target.matched {
        Match::New => "a new assignment",
        Match::NewVersion => "a new version of what this assignment has",
        Match::Continuation => "more of this assignment's students",
        Match::Latest => "added to this assignment, which is the latest",
        Match::Restored => "an assignment that you removed, which comes back with its grades",
        _ => "added to the assignment of that name",
    }
}

/// How an assignment that the course has would differ, as in `Reviews: 1 new, 2 changed, 0 gone, 157 unchanged.`
pub(super) fn tally(planned: &PlannedAssignment) -> String {
    let difference = &planned.difference;
    let new = difference.new_reviews.len();
    let changed = difference.changed_reviews.len();
    let gone = difference.gone_reviews.len();
    let unchanged = difference.unchanged_reviews;
    let mut sentences = Vec::new();
    if new + changed + gone + unchanged > 0 {
        sentences.push(format!("Reviews: {new} new, {changed} changed, {gone} gone, {unchanged} unchanged."));
        if difference.kept_reviews > 0 {
            sentences.push(format!("Not in these files, and kept: {}.", counted(&difference.kept_reviews, "review")));
        }
    }
    if !difference.new_submissions.is_empty() {
        sentences.push(format!("New submissions: {}.", difference.new_submissions.len()));
    }
    if !difference.changed_texts.is_empty() {
        sentences.push(format!("Texts that are replaced: {}.", difference.changed_texts.len()));
    }
    sentences.join(" ")
}

fn sample_list(request: &Request, url: Url, import: &ImportPlan) -> PagedList<SampleRow> {
    let has_essays = import.sample.iter().any(|row| row.grader.is_empty());
    let value_title = if has_essays { "Beginning" } else { "Grade" };
    let assignment = |row: &SampleRow| row.assignment.as_str().into();
    PagedList::builder("sample", url, |row: &SampleRow| format!("{} {}", row.submission, row.grader))
        .column(Column::new("assignment", "Assignment", assignment).class("wide-only"))
        .column(Column::new("submission", "Student", |row: &SampleRow| row.submission.as_str().into()))
        .column(Column::new("grader", "Grader", |row: &SampleRow| row.grader.as_str().into()))
        .column(Column::new("content", value_title, |row: &SampleRow| row.value.as_str().into()))
        .build(request, import.sample.clone())
}

/// What is gone comes first, since it is the easiest to miss.
fn difference_rows(layout: &Layout, import: &ImportPlan) -> Vec<DifferenceRow> {
    let mut rows = Vec::new();
    for planned in import.assignments.iter().filter(|planned| planned.target.is_known()) {
        let assignment = &planned.target.name;
        let row = |id: &str, description| {
            let known_name = layout.results().get(assignment, id).and_then(|work| work.submission.name());
            DifferenceRow {
                assignment: assignment.clone(),
                student: known_name.unwrap_or(import.people.display_name(id)).to_owned(),
                grader: String::new(),
                was: None,
                now: None,
                description,
            }
        };
        let difference = &planned.difference;
        let groups = [
            (&difference.gone_reviews, "No longer counts"),
            (&difference.changed_reviews, "Changed"),
            (&difference.new_reviews, "New"),
        ];
        for (reviews, description) in groups {
            rows.extend(reviews.iter().map(|review| DifferenceRow {
                grader: import.people.display_name(&review.grader).to_owned(),
                was: review.was,
                now: review.now,
                ..row(&review.submission, description)
            }));
        }
        rows.extend(difference.changed_texts.iter().map(|id| row(id, "Text replaced")));
        rows.extend(difference.new_submissions.iter().map(|id| row(id, "New submission")));
    }
    rows
}

fn difference_list(request: &Request, url: Url, rows: Vec<DifferenceRow>) -> PagedList<DifferenceRow> {
    let searched_text = |row: &DifferenceRow| format!("{} {} {}", row.student, row.grader, row.description);
    let assignment = |row: &DifferenceRow| row.assignment.as_str().into();
    PagedList::builder("differences", url, searched_text)
        .column(Column::new("student", "Student", |row: &DifferenceRow| row.student.as_str().into()))
        .column(Column::new("assignment", "Assignment", assignment).class("wide-only"))
        .column(Column::new("grader", "Grader", |row: &DifferenceRow| row.grader.as_str().into()))
        .column(Column::new("before", "Before", |row: &DifferenceRow| row.was.into()).class("number"))
        .column(Column::new("after", "After", |row: &DifferenceRow| row.now.into()).class("number"))
        .column(Column::new("what", "What changes", |row: &DifferenceRow| row.description.into()))
        .build(request, rows)
}
