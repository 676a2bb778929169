//! From one pulled assignment to the plan that imports it.

use std::collections::HashSet;
use std::sync::Arc;

use gradus_connect::{Activity, Pulled};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed};
use gradus_core::records::{Assignment, Id};
use gradus_store::{
    Action, AssignmentKey, Decision, Digest, GradeDetails, Import, ImportedAssignment, ImportedFile, NewEntry,
    ScaledGrade,
};
use serde_json::Value;

use super::outcome::Pull;
use super::sources::{pull_of, source_of};
use crate::course::Course;
use crate::error::Result;
use crate::import::{Candidate, Difference, Draft, adds_anything, summary};
use crate::plan::Plan;
use crate::state::{AssignmentState, State, brings_work};

/// The name under which the site's answers are kept among a pull's files.
pub(super) const ANSWERS_FILE: &str = "answers.json";

pub(super) struct PullImporter<'a> {
    pub course: &'a Course,
    pub activity: &'a Activity,
    pub pulled: &'a Pulled,
}

impl PullImporter<'_> {
    /// There is no plan if the course has all of it already, or if nothing has been handed in yet.
    pub fn plan(&self) -> Result<(Pull, Option<Plan>)> {
        let mut plan = self.course.plan_without_example()?;
        let before = Arc::clone(plan.after());
        let mut pull = Pull { downloaded: self.pulled.downloaded, ..Pull::unchanged(self.activity) };
        let records = self.pulled.records.assignments.values().next().cloned().unwrap_or_default();
        if !brings_work(&records) && pull_of(&before, self.activity).is_none() {
            pull.diagnostics.push(Diagnostic::note(Kind::Missing, "nothing has been handed in yet"));
            pull.diagnostics.extend_from_slice(&self.pulled.diagnostics);
            return Ok((pull, None));
        }

        let import = Arc::new(self.import(&before, records)?);
        let part = &import.assignments[0];
        plan.push(self.entry(&import))?;
        let after = Arc::clone(plan.after());
        let old = before.by_key(part.key);
        let new = after.require(&part.name)?;

        pull.name = Some(part.name.clone());
        pull.is_new = old.is_none();
        pull.summary.clone_from(&import.summary);
        pull.count(&part.records);
        pull.difference = Difference::between(
            &old.map(|old| Arc::clone(&old.imported)).unwrap_or_default(),
            &new.imported,
            &part.records,
        );
        pull.grade_changes = plan.changes().to_vec();
        pull.diagnostics = [&import.diagnostics[..], plan.diagnostics()].concat();
        pull.is_changed = adds_anything(&before, &after) || self.has_other_files(&before, &import);
        if let Some(old) = old {
            self.follow_changed_grades(old, new, &mut plan, &mut pull)?;
        }
        let plan = pull.is_changed.then_some(plan);
        Ok((pull, plan))
    }

    fn import(&self, state: &State, records: Arc<Assignment>) -> Result<Import> {
        let mut import = self.course.new_import(state, &Draft::default())?;
        import.source = Some(self.activity.id.clone());
        import.people.clone_from(&self.pulled.records.people);
        import.diagnostics.clone_from(&self.pulled.diagnostics);
        let file = |name: &str, bytes: &[u8]| ImportedFile::new(name, Digest::of(bytes), Value::Null);
        import.files.push(file(ANSWERS_FILE, &self.pulled.answers));
        import.files.extend(self.pulled.files.iter().map(|(path, bytes)| file(&path.to_string_lossy(), bytes)));
        import.assignments.push(self.part(state, records));
        import.summary = summary(&import);
        Ok(import)
    }

    fn part(&self, state: &State, records: Arc<Assignment>) -> ImportedAssignment {
        let earlier = pull_of(state, self.activity);
        let existing = earlier.map(|pull| pull.assignment).or_else(|| self.same_work_from_files(state, &records));
        let mut part = match existing {
            Some(assignment) => ImportedAssignment::new(assignment.heading.key, &assignment.heading.name, records),
            None => ImportedAssignment::new(
                AssignmentKey(state.last_key().0 + 1),
                free_name(state, &self.activity.name),
                records,
            ),
        };
        part.name_in_files.clone_from(&self.activity.name);

        // A scale that the teacher has chosen here stays until the platform's own changes.
        let earlier_part = earlier.and_then(|pull| pull.live.import.assignments.first());
        part.key = earlier_part.map_or(part.key, |earlier| earlier.key);
        part.new_scales = part
            .records
            .scales
            .filter(|&scales| earlier_part.and_then(|earlier| earlier.records.scales) != Some(scales));
        part
    }

    /// An assignment that files or a plan of reviews have begun, with this name or these reviews, and these students.
    fn same_work_from_files<'s>(&self, state: &'s State, records: &Assignment) -> Option<&'s AssignmentState> {
        let candidate = Candidate::new(records);
        let names = [&self.activity.name, &self.activity.id];
        state.assignments().rev().filter(|other| source_of(state, other.heading.key).is_none()).find(|other| {
            let heading = &other.heading;
            let is_namesake = names.iter().any(|&name| heading.name == *name || heading.names_in_files.contains(name));
            let ids = other.imported.submissions.keys();
            let shared = ids.filter(|id| records.submissions.contains_key(*id)).count();
            2 * shared > other.imported.submissions.len() && (is_namesake || candidate.is_version_of(&other.imported))
        })
    }

    fn entry(&self, import: &Arc<Import>) -> NewEntry {
        let mut line = self.course.log_line(Action::Imported, "");
        line.summary = format!("{} from {}: {}", self.activity.name, self.activity.platform, import.summary);
        let mut entry = NewEntry::new(line, Decision::Import(Arc::clone(import)));
        let files = &self.pulled.files;
        entry.files = files.iter().filter_map(|(path, _)| files.shared(path)).collect();
        entry.files.push(self.pulled.answers.as_slice().into());
        entry
    }

    /// A scan has no text by which to tell that it is another. A first pull counts too, since it ties the assignment.
    fn has_other_files(&self, before: &State, import: &Import) -> bool {
        let names = |import: &'_ Import| -> Vec<String> { import.files.iter().map(|file| file.name.clone()).collect() };
        pull_of(before, self.activity).is_none_or(|earlier| names(earlier.live.import) != names(import))
    }

    /// A typed grade outranks an imported one. But a change on the platform to the very grade that was typed is later.
    fn follow_changed_grades(
        &self,
        old: &AssignmentState,
        new: &AssignmentState,
        plan: &mut Plan,
        pull: &mut Pull,
    ) -> Result<()> {
        let imported_grade = |assignment: &AssignmentState, id: &str| {
            Some(assignment.imported.submissions.get(id)?.staff_grade.as_ref()?.grade)
        };
        let deliveries = self.course.store().deliveries(&self.activity.id)?;
        let pushed: HashSet<&Id> = deliveries.iter().map(|delivery| &delivery.submission).collect();
        let mut outranked = Vec::new();
        let mut adjusted = Vec::new();
        for id in new.imported.submissions.keys() {
            let earlier_grade = imported_grade(old, id);
            let Some(grade) = imported_grade(new, id).filter(|&grade| Some(grade) != earlier_grade) else { continue };
            if pushed.contains(id) && !new.adjustments(id).is_empty() {
                adjusted.push(id);
            }
            let Some(typed) = new.typed_grade(id).filter(|&typed| typed != grade) else { continue };
            let published = new.submission(id).and_then(|submission| submission.published);
            let was_pushed = pushed.contains(id)
                && published.is_some_and(|published| published.before.unwrap_or(published.grade) == typed);
            match self.grade_entry(new, id, grade).filter(|_| was_pushed || earlier_grade == Some(typed)) {
                Some(entry) => {
                    plan.push(entry)?;
                    pull.grade_changes.extend_from_slice(plan.changes());
                }
                None => outranked.push(id),
            }
        }

        let platform = self.activity.platform;
        let mut warn = |ids: Vec<&Id>, message: String| {
            let warning = Diagnostic::warning(Kind::Superseded, format!("{message}: {}", listed(&ids)));
            pull.diagnostics.extend((!ids.is_empty()).then_some(warning));
        };
        warn(outranked, format!("for these, the grade that you typed differs from {platform}'s, and stays"));
        warn(
            adjusted,
            format!(
                "for these, the adjustment here now applies to your grade on {platform}, so take it back if that has it already"
            ),
        );
        Ok(())
    }

    /// The platform's grade as a typed one. An exception stays one.
    fn grade_entry(&self, assignment: &AssignmentState, id: &Id, grade: f64) -> Option<NewEntry> {
        let typed = assignment.submission(id)?.staff_grade?;
        let mut details = GradeDetails::default();
        details.comment.clone_from(&typed.comment);
        let mut line = self.course.log_line(Action::Graded, &assignment.heading.name);
        line.submission = id.to_string();
        line.was = Some(typed.grade);
        line.now = Some(grade);
        line.summary = format!("on {}", self.activity.platform);
        let decision = Decision::Grade {
            work: assignment.work_key(id)?,
            grade: ScaledGrade { value: grade, scale: assignment.scale() },
            is_exception: typed.exception.is_some(),
            details: details.into(),
        };
        Some(NewEntry::new(line, decision))
    }
}

/// The name, with a number if it is taken.
fn free_name(state: &State, name: &str) -> String {
    let mut free = name.to_owned();
    let mut copy = 1;
    while state.by_name(&free).is_some() {
        copy += 1;
        free = format!("{name} {copy}");
    }
    free
}
