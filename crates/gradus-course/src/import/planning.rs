//! From a draft to the plan that imports it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::Kind;
use gradus_core::records::{AllocatedReview, Assignment, Criterion};
use gradus_core::{Diagnostic, Records, Scales};
use gradus_store::{Action, Decision, Digest, Import, ImportedAssignment, ImportedFile, NewEntry};

use super::allocating::find_answered;
use super::difference::Difference;
use super::draft::Draft;
use super::part::PartMaker;
use super::preview::{self, ImportPlan, PlannedAssignment};
use super::reading::{DraftKind, Incoming, Reader};
use super::target::{self, Target};
use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// The log names this many of an import's files.
const FILES_IN_LOG: usize = 5;

impl Course {
    /// Where each assignment of a draft would go, for offering other choices even where it cannot yet be imported.
    pub fn targets(&self, draft: &Draft) -> Result<Vec<Target>> {
        let plan = self.plan_without_example()?;
        let state = plan.after();
        let course = &state.records();
        let (draft, allocation) = with_allocation(state, draft, course)?;
        find_targets(
            state,
            &Reader { draft: &draft, kind: DraftKind::of(&draft)?, course, allocation, latest: latest_name(state) },
        )
    }

    /// Plans to add a draft's files. Where the course has a review by the same grader of the same work, the new one
    /// counts; a typed grade stays.
    pub fn plan_import(&self, draft: &Draft) -> Result<ImportPlan> {
        let mut plan = self.plan_without_example()?;
        let has_example = !plan.is_empty();
        let before = Arc::clone(plan.after());

        let course = &before.records();
        let (draft, allocation) = &with_allocation(&before, draft, course)?;
        let reader = Reader { draft, kind: DraftKind::of(draft)?, course, allocation, latest: latest_name(&before) };
        let targets = find_targets(&before, &reader)?;
        let Incoming { mut records, mut diagnostics } =
            reader.read(&scales_of_targets(&before, &targets), rubrics_of_targets(&before, &targets))?;
        // A preview says of each assignment whether its scale is assumed.
        diagnostics.retain(|diagnostic| diagnostic.kind != Kind::AssumedScale);

        let mut maker = PartMaker { state: &before, draft, kind: reader.kind, diagnostics };
        let mut import = self.new_import(&before, draft)?;
        import.people = records.people;
        for target in &targets {
            let incoming = records.assignments.remove(&target.name_in_files).unwrap_or_default();
            let mut incoming = Arc::unwrap_or_clone(incoming);
            maker.diagnostics.extend(self.remove_echoes(&before, target, draft, &mut incoming)?);
            import.assignments.push(maker.make(target, incoming)?);
        }
        if !records.assignments.is_empty() {
            return Err(CourseError::unclear_assignment("the files' assignments depend on their scales"));
        }
        import.diagnostics = maker.diagnostics;
        import.summary = preview::summary(&import);

        let import = Arc::new(import);
        plan.push(self.import_entry(draft, &import))?;
        let after = Arc::clone(plan.after());
        let mut diagnostics = [&import.diagnostics[..], plan.diagnostics()].concat();
        for assignment in import.assignments.iter().filter_map(|part| after.by_key(part.key)) {
            let doubt = assignment.imported.doubt_teachers_scale(&assignment.heading.name);
            diagnostics.extend(doubt.filter(|_| reader.kind == DraftKind::Grades));
        }
        if has_example {
            let message = "the example class is removed, with the grades that you gave in it";
            diagnostics.push(Diagnostic::note(Kind::History, message));
        }
        let parts = targets.into_iter().zip(&import.assignments);
        Ok(ImportPlan {
            plan: if has_example || adds_anything(&before, &after) || brings_new_attachments(&before, &import) {
                plan
            } else {
                Plan::new(&before)
            },
            summary: import.summary.clone(),
            assignments: parts.filter_map(|(target, part)| planned(target, part, &before, &after)).collect(),
            sample: preview::sample(&import, after.people()),
            diagnostics,
            people: after.people().clone(),
        })
    }

    /// A plan that removes the example class, if the course has one.
    pub(crate) fn plan_without_example(&self) -> Result<Plan> {
        let state = self.state()?;
        let mut plan = Plan::new(&state);
        for example in state.live_imports().filter(|live| live.import.is_example) {
            let entry = self.take_back_entry(plan.after(), example.entry.revision, None)?;
            plan.push(entry)?;
        }
        Ok(plan)
    }

    /// An import with its number and its files, and no records yet.
    pub(crate) fn new_import(&self, state: &State, draft: &Draft) -> Result<Import> {
        // Format 1 deleted the imports that were removed, and kept their lines.
        let earlier_imports = state.entries().filter(|entry| entry.line.action == Action::Imported).count();
        let mut import = Import::default();
        import.number = earlier_imports as i64 + 1;
        import.is_example = draft.is_example;
        for (name, content) in &draft.files {
            if let Some(bytes) = draft.held().get(Path::new(name)) {
                import.files.push(ImportedFile::new(
                    name,
                    Digest::of(bytes),
                    self.file_settings(draft, name, *content)?,
                ));
            }
        }
        Ok(import)
    }

    pub(crate) fn import_entry(&self, draft: &Draft, import: &Arc<Import>) -> NewEntry {
        let names: Vec<&str> = import.files.iter().take(FILES_IN_LOG).map(|file| file.name.as_str()).collect();
        let unnamed = import.files.len() - names.len();
        let more = if unnamed > 0 { format!(" and {unnamed} more") } else { String::new() };
        let mut line = self.log_line(Action::Imported, "");
        line.summary = format!("{}{more}: {}", names.join(", "), import.summary);

        let mut entry = NewEntry::new(line, Decision::Import(Arc::clone(import)));
        entry.files = import.files.iter().filter_map(|file| draft.held().shared(Path::new(&file.name))).collect();
        entry
    }
}

/// A draft that goes into the assignment whose allocation it answers, if there is one, and that allocation.
fn with_allocation<'a>(state: &'a State, draft: &Draft, course: &Records) -> Result<(Draft, &'a [AllocatedReview])> {
    let mut draft = draft.clone();
    let Some(answered) = find_answered(state, &draft, course)? else { return Ok((draft, &[])) };
    if !answered.is_used_again {
        draft.assignment.get_or_insert_with(|| answered.name.to_owned());
    }
    Ok((draft, &answered.records.allocation))
}

fn rubrics_of_targets(state: &State, targets: &[Target]) -> BTreeMap<String, Vec<Criterion>> {
    let rubric_of = |target: &Target| {
        let records = &state.by_key(target.key)?.imported;
        records.is_summed_by_rubric.then(|| (target.name_in_files.clone(), records.rubric.clone()))
    };
    targets.iter().filter_map(rubric_of).collect()
}

fn find_targets(state: &State, reader: &Reader<'_>) -> Result<Vec<Target>> {
    let skimmed = reader.skim(&likely_scales(state, reader))?;
    target::find(state, reader.draft, &skimmed.records)
}

/// The scales that percentages and grades in words are put on, before it is known where the files go.
fn likely_scales(state: &State, reader: &Reader<'_>) -> BTreeMap<String, Scales> {
    let mut scales = BTreeMap::new();
    for assignment in state.assignments() {
        let heading = &assignment.heading;
        let names = heading.names_in_files.iter().chain([&heading.name]).filter(|name| !name.is_empty());
        scales.extend(names.map(|name| (name.clone(), heading.scales)));
    }
    let draft = reader.draft;
    let chosen = draft.assignment_names.get("").or(draft.assignment.as_ref());
    let for_unnamed = match chosen {
        Some(name) => state.by_name(name.trim()),
        None => state.assignments().next_back().filter(|_| reader.kind == DraftKind::Grades),
    };
    scales.extend(for_unnamed.map(|assignment| (String::new(), assignment.heading.scales)));
    scales
}

fn scales_of_targets(state: &State, targets: &[Target]) -> BTreeMap<String, Scales> {
    let scales_of = |target: &Target| Some((target.name_in_files.clone(), state.by_key(target.key)?.heading.scales));
    targets.iter().filter_map(scales_of).collect()
}

fn planned(target: Target, part: &ImportedAssignment, before: &State, after: &State) -> Option<PlannedAssignment> {
    let new = after.by_key(part.key)?;
    let old = before.by_key(part.key);
    let nothing = Assignment::default();
    let (incoming, _) = new.in_groups(&part.records);
    Some(PlannedAssignment {
        target,
        scales: new.heading.scales,
        earlier_scales: old.map(|old| old.heading.scales).filter(|&scales| scales != new.heading.scales),
        is_scale_assumed: new.heading.is_scale_assumed,
        difference: Difference::between(old.map_or(&nothing, |old| &old.imported), &new.imported, &incoming),
    })
}

/// Whether the course would know anything after an import that it does not know before.
pub(crate) fn adds_anything(before: &State, after: &State) -> bool {
    let contents = |state: &State| -> Vec<Assignment> {
        state.assignments().map(|assignment| substance(&assignment.imported)).collect()
    };
    before.people() != after.people() || contents(before) != contents(after)
}

/// A scan or a picture has no text by which to tell that it has changed.
fn brings_new_attachments(before: &State, import: &Import) -> bool {
    let known: Vec<Digest> =
        before.live_imports().flat_map(|live| &live.import.files).map(|file| file.digest).collect();
    let submissions = import.assignments.iter().flat_map(|part| part.records.submissions.values());
    let has_attachments =
        submissions.filter_map(|submission| submission.work.as_ref()).any(|work| !work.files.is_empty());
    has_attachments && import.files.iter().any(|file| !known.contains(&file.digest))
}

/// Records without what differs between two readings of the same thing: where it stood, and reviews that never counted.
fn substance(records: &Assignment) -> Assignment {
    let mut records = records.clone();
    for (id, submission) in &mut records.submissions {
        if submission.authors == std::slice::from_ref(id) {
            submission.authors.clear();
        }
        submission.work.iter_mut().for_each(|work| work.files.clear());
        submission.reviews.retain(|review| review.grade.is_some());
        for review in &mut submission.reviews {
            review.place = None;
            review.is_self_review &= review.grader != *id;
        }
        if let Some(staff_grade) = &mut submission.staff_grade {
            staff_grade.place = None;
        }
    }
    records
}

fn latest_name(state: &State) -> Option<&str> {
    state.assignments().next_back().map(|latest| latest.heading.name.as_str())
}
