//! The imports that a course has: listing them, getting their files back, and removing one.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Severity;
use gradus_core::records::{Assignment, Submission};
use gradus_io::Held;
use gradus_store::{ImportedAssignment, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::{LiveImport, State};

/// Files that were imported together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// What [`Course::plan_import_removal`] and [`Course::imported_file`] take.
    pub id: i64,
    /// The revision that it made.
    pub revision: Revision,
    /// In UTC, as `2026-03-14 09:30:00`.
    pub time: String,
    /// Whether it was pulled from the course's platform.
    pub is_pull: bool,
    /// The files' names.
    pub files: Vec<String>,
    /// Whether the course has the files themselves. It does not for those that came in format 1.
    pub has_files: bool,
    /// The present names of the assignments that they went into.
    pub assignments: Vec<String>,
    /// What they held.
    pub summary: String,
    /// The rows that were skipped, the warnings and the notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The warnings and then the skipped rows, in words that fit any front.
    pub remarks: Vec<String>,
}

impl Course {
    /// The imports that have not been removed, the latest first.
    pub fn imports(&self) -> Result<Vec<Import>> {
        let state = self.state()?;
        state.live_imports().rev().map(|live| self.describe_import(&state, live)).collect()
    }

    fn describe_import(&self, state: &State, LiveImport { entry, import }: LiveImport<'_>) -> Result<Import> {
        let mut has_files = true;
        for file in &import.files {
            has_files &= self.store().has_file(file.digest)?;
        }
        let fed = import.assignments.iter().filter_map(|part| state.by_key(part.key));
        let mut assignments: Vec<String> = fed.map(|assignment| assignment.heading.name.clone()).collect();
        assignments.dedup();
        let of_severity =
            |severity: Severity| import.diagnostics.iter().filter(move |other| other.severity == severity);
        let warnings = of_severity(Severity::Warning).map(Diagnostic::to_string);
        let skipped = of_severity(Severity::Skipped).map(|skipped| format!("skipped: {skipped}"));
        Ok(Import {
            id: import.number,
            revision: entry.revision,
            time: entry.time.clone(),
            files: import.files.iter().map(|file| file.name.clone()).collect(),
            is_pull: import.source.is_some(),
            has_files,
            assignments,
            summary: import.summary.clone(),
            diagnostics: import.diagnostics.clone(),
            remarks: warnings.chain(skipped).collect(),
        })
    }

    /// The bytes of an imported file as it came, also of an import that has been removed. Nothing if it is not kept.
    pub fn imported_file(&self, import: i64, name: &str) -> Result<Option<Vec<u8>>> {
        let state = self.state()?;
        let files = state.all_imports().filter(|other| other.number == import).flat_map(|import| &import.files);
        match files.into_iter().find(|file| file.name == name) {
            Some(file) => Ok(self.store().file(file.digest)?),
            None => Ok(None),
        }
    }

    /// The bytes of one of a submission's [`files`](gradus_core::records::Work::files). Nothing if it is not kept.
    pub fn attachment(&self, assignment: &str, submission: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let state = self.state()?;
        let current = state.require(assignment)?;
        let has_file =
            |submission: &Submission| submission.work.iter().flat_map(|work| &work.files).any(|file| file == path);
        let has_it = |records: &Assignment| records.submissions.values().any(has_file);
        let is_its_own = current.imported.submissions.get(submission).is_some_and(has_file);
        let is_here = |part: &ImportedAssignment| {
            state.by_key(part.key).is_some_and(|fed| fed.heading.key == current.heading.key)
        };
        let source = state
            .live_imports()
            .rfind(|live| live.import.assignments.iter().any(|part| is_here(part) && has_it(&part.records)));
        for file in source.iter().filter(|_| is_its_own).flat_map(|live| &live.import.files) {
            let member = path.strip_prefix(&file.name).and_then(|rest| rest.strip_prefix('/'));
            if member.is_none() && file.name != path {
                continue;
            }
            let bytes = self.store().file(file.digest)?;
            let Some(member) = member else { return Ok(bytes) };
            let mut held = Held::default();
            held.insert(&file.name, bytes.unwrap_or_default());
            return Ok(held.member(Path::new(&file.name), member));
        }
        Ok(None)
    }

    /// Plans to go on as if an import had not been made. Its files stay, and the removal can be taken back.
    ///
    /// An assignment goes with the last of its work. Its typed and published grades then stay in the history, and count
    /// again only if the very same work comes back.
    pub fn plan_import_removal(&self, import: i64) -> Result<Plan> {
        let state = self.state()?;
        let live = state.live_imports().find(|live| live.import.number == import);
        let gone = || CourseError::Conflict("that has been removed already, perhaps in another tab".to_owned());
        self.take_back_in(&state, live.ok_or_else(gone)?.entry.revision, None)
    }
}
