//! Importing and removing in one step.

use std::collections::BTreeSet;

use gradus_core::diagnostic::Severity;
use gradus_core::{Diagnostic, Scale};
use gradus_io::{Content, Problem};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::import::{Draft, ImportPlan, SampleRow};

/// [`Draft::headers`] looks at this many tables.
const MAX_TABLES: usize = 5;
/// It gives this many headers.
const MAX_HEADERS: usize = 200;

/// What importing a draft does.
#[deprecated(note = "use `ImportPlan`")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Preview {
    /// The course has all of this already, so nothing changes.
    pub is_known: bool,
    /// What the files hold, as in `160 peer reviews, 12 grades of yours`.
    pub summary: String,
    /// Each assignment in them, with the teacher's scale and whether the course has it already.
    pub assignments: Vec<(String, Scale, bool)>,
    /// The name that was given to rows that name no assignment.
    pub given_name: Option<String>,
    /// Whether a scale had to be guessed.
    pub is_scale_assumed: bool,
    /// The first few rows: assignment, submission, grader, and the grade or an essay's beginning.
    pub sample: Vec<[String; 4]>,
    /// The rows that are not used, each with the reason.
    pub skipped: Vec<Problem>,
    /// What looks like a slip, and what is replaced.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
}

impl Preview {
    fn of(import: &ImportPlan) -> Self {
        if import.plan.is_empty() {
            return Self { is_known: true, ..Self::default() };
        }
        let of_severity =
            |severity: Severity| import.diagnostics.iter().filter(move |other| other.severity == severity);
        let cells = |row: &SampleRow| [&row.assignment, &row.submission, &row.grader, &row.value].map(String::clone);
        let mut preview = Self {
            summary: import.summary.clone(),
            sample: import.sample.iter().map(cells).collect(),
            skipped: of_severity(Severity::Skipped).map(Problem::from).collect(),
            warnings: of_severity(Severity::Warning).map(Diagnostic::to_string).collect(),
            notes: of_severity(Severity::Note).map(Diagnostic::to_string).collect(),
            ..Self::default()
        };
        for assignment in &import.assignments {
            let target = &assignment.target;
            preview.assignments.push((target.name.clone(), assignment.scales.teacher, target.is_known()));
            preview.is_scale_assumed |= assignment.is_scale_assumed && !target.is_known();
            if target.name_in_files.is_empty() {
                preview.given_name = Some(target.name.clone());
            }
        }
        preview.warnings.extend(replacements(import));
        preview
    }
}

/// A preview has no lists of what changes, so it counts them in words.
fn replacements(import: &ImportPlan) -> Vec<String> {
    let mut grades = import.plan.changes().iter().filter(|change| change.before().is_some()).count();
    let mut gone = 0;
    let mut essays = 0;
    for assignment in &import.assignments {
        grades += assignment.difference.changed_reviews.len();
        gone += assignment.difference.gone_reviews.len();
        essays += assignment.difference.changed_texts.len();
    }
    let counts = [
        (grades, "grades differ from those that the course has, and replace them"),
        (gone, "reviews are blank in these files or missing from them, and no longer count"),
        (essays, "essays differ from those imported before, and replace them; grades that you gave stay"),
    ];
    counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, what)| format!("{count} {what}")).collect()
}

/// These calls gave [`CourseError::Refused`] for all that does not fit the course.
pub(super) fn as_refusal(error: CourseError) -> CourseError {
    match error {
        CourseError::Invalid(diagnostic) => CourseError::Refused(diagnostic.to_string()),
        other => other,
    }
}

impl Course {
    /// What [`import`](Self::import) would do. It changes nothing.
    #[deprecated(note = "use `plan_import`")]
    pub fn preview(&self, draft: &Draft) -> Result<Preview> {
        Ok(Preview::of(&self.plan_import(draft).map_err(as_refusal)?))
    }

    /// Adds the files' rows. Where the course has a row for the same work and grader, the new one counts.
    #[deprecated(note = "use `plan_import`, and then `apply`")]
    pub fn import(&self, draft: &Draft) -> Result<Preview> {
        self.store().transaction(|| {
            let import = self.plan_import(draft).map_err(as_refusal)?;
            self.apply(&import.plan, "")?;
            Ok(Preview::of(&import))
        })
    }

    /// Takes an import's rows out. Typed and published grades are kept, and count again if the same work comes back.
    #[deprecated(note = "use `plan_import_removal`, and then `apply`")]
    pub fn remove(&self, import: i64) -> Result<()> {
        self.decide("", |_| self.plan_import_removal(import)).map(drop).map_err(as_refusal)
    }
}

impl Draft {
    /// The headers of its tables, for choosing among.
    #[deprecated(note = "use `held().headers_of`, for one file and sheet")]
    pub fn headers(&self) -> Vec<String> {
        let tables = self.paths(&[Content::Reviews, Content::Grades, Content::Essays, Content::ScoredEssays]);
        let headers = tables.iter().take(MAX_TABLES).flat_map(|path| self.held().headers(path));
        let mut seen = BTreeSet::new();
        headers.filter(|header| seen.insert(header.clone())).take(MAX_HEADERS).collect()
    }
}
