//! A course with its grades, at one revision.

use std::sync::Arc;

use gradus_core::{Diagnostic, Records, Run};
use gradus_grade::{AssignmentResult, Results, Settings};
use gradus_store::Revision;

use crate::assignments::AssignmentSummary;
use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// Every assignment of a course, graded by the default models. It never changes, and a clone is cheap.
#[derive(Clone, Default)]
pub struct Snapshot {
    state: Arc<State>,
    assignments: Arc<[AssignmentSummary]>,
    results: Results,
    seed: u64,
}

impl Course {
    /// Fits the models. A fit of `earlier` is kept where its input has not changed.
    pub fn snapshot(&self, earlier: &Snapshot, run: &Run<'_>) -> Result<Snapshot> {
        let state = self.state()?;
        let results = gradus_grade::regrade(&state.records(), &settings(run.seed()), &earlier.results, run)?;
        Ok(Snapshot { assignments: AssignmentSummary::all(&state).into(), state, results, seed: run.seed() })
    }

    /// The skipped rows, warnings and notes of the imports that the course has, or that one assignment has.
    pub fn import_diagnostics(&self, assignment: Option<&str>) -> Result<Vec<Diagnostic>> {
        Ok(import_diagnostics(&*self.state()?, assignment))
    }
}

fn settings(seed: u64) -> Settings {
    let mut settings = Settings::default();
    settings.essays.seed = seed;
    settings.load_encoder = Some(aea_encoder::load_once);
    settings
}

fn import_diagnostics(state: &State, assignment: Option<&str>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for live in state.live_imports() {
        let mut fed = live.import.assignments.iter().filter_map(|part| state.by_key(part.key));
        if fed.any(|fed| assignment.is_none_or(|name| fed.heading.name == name)) {
            diagnostics.extend_from_slice(&live.import.diagnostics);
        }
    }
    diagnostics
}

impl Snapshot {
    /// The course's revision that it shows.
    pub fn revision(&self) -> Revision {
        self.state.revision()
    }

    /// The assignments, in the order in which they first came.
    pub fn assignments(&self) -> &[AssignmentSummary] {
        &self.assignments
    }

    /// The grades of all assignments, with the records that they come from.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The grades of the assignment of this name.
    pub fn result(&self, assignment: &str) -> Result<&AssignmentResult> {
        self.results.assignment(assignment).ok_or_else(|| CourseError::no_assignment(assignment))
    }

    /// The skipped rows, warnings and notes of the imports that the course has, or that one assignment has.
    pub fn import_diagnostics(&self, assignment: Option<&str>) -> Vec<Diagnostic> {
        import_diagnostics(&self.state, assignment)
    }

    /// The grades that the course would have once a plan is applied. The models are fitted again where they need to be.
    pub fn results_after(&self, plan: &Plan) -> Result<Results> {
        self.regrade(&plan.after().records())
    }

    fn regrade(&self, records: &Records) -> Result<Results> {
        Ok(gradus_grade::regrade(records, &settings(self.seed), &self.results, &Run::new(self.seed))?)
    }

    pub(crate) fn state(&self) -> &Arc<State> {
        &self.state
    }

    /// The results if none of an assignment's grades had been published. No model is fitted again.
    pub(crate) fn results_unpublished(&self, assignment: &str) -> Result<Results> {
        let mut records = self.results.records().clone();
        for submission in records.assignment_mut(assignment).submissions.values_mut() {
            submission.published = None;
        }
        self.regrade(&records)
    }
}
