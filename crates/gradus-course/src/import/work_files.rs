//! Reads a draft's essays, and the work that comes with reviews.

use std::collections::BTreeMap;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, Remedy, Severity, listed, quoted};
use gradus_core::records::{Assignment, StaffGrade, Work};
use gradus_core::{Diagnostic, Scale, Scales};
use gradus_io::{Content, EssaySources};

use super::reading::{Incoming, Reader, unused_groups};
use crate::error::{CourseError, Result};

impl Reader<'_> {
    /// Adds the work that came with an assignment's reviews.
    pub fn with_work(&self, mut incoming: Incoming) -> Result<Incoming> {
        let mut sources = EssaySources::default();
        sources.essays = self.draft.paths(&[Content::Essays]);
        if sources.essays.is_empty() {
            return Ok(incoming);
        }
        sources.known_people = self.course.people.clone().into_iter().chain(incoming.records.people.clone()).collect();
        sources.file_options = self.file_options();
        sources.held.clone_from(self.draft.held());
        let mut reading = sources.read()?;

        let mut assignments = incoming.records.assignments.values_mut();
        let (Some(assignment), None) = (assignments.next().map(Arc::make_mut), assignments.next()) else {
            let message = "the reviews are of several assignments, so give each one's work afterwards";
            return Err(CourseError::Refused(message.to_owned()));
        };
        let works = reading.records.assignment_mut("");
        works.groups.clone_from(&assignment.groups);
        // Work has no grades, so the members of a group cannot conflict.
        let _ = works.form_groups();
        incoming.diagnostics.extend(reading.diagnostics.into_iter().filter(|remark| !is_about_unread_text(remark)));
        incoming.diagnostics.extend(stray_work(assignment, works));
        for (id, submission) in &works.submissions {
            assignment.submission_mut(Arc::clone(id)).work.clone_from(&submission.work);
        }
        Ok(incoming)
    }

    pub fn read_essays(&self, known_scale: Option<Scale>) -> Result<Incoming> {
        let draft = self.draft;
        let tables = self.sources(&BTreeMap::new());
        let mut diagnostics = Vec::new();
        let mut table_scale = None;
        if tables.scales.is_some() {
            let (table, remarks) = tables.read_scales()?;
            diagnostics.extend(remarks);
            table_scale = Some(scale_for_essays(&table, draft.assignment.as_deref())?);
        }

        let mut sources = EssaySources::default();
        sources.essays = draft.paths(&[Content::Essays, Content::ScoredEssays]);
        sources.scored = draft.paths(&[Content::ScoredEssays, Content::Grades]);
        sources.known_people.clone_from(&self.course.people);
        sources.material = draft.paths(&[Content::Material]);
        sources.scale = draft.teacher_scale.or(draft.scale).or(table_scale).or(known_scale);
        sources.columns.clone_from(&draft.columns);
        sources.labels.clone_from(&draft.labels);
        sources.file_options = self.file_options();
        sources.held.clone_from(draft.held());
        let reading = sources.read()?;
        diagnostics.extend(reading.diagnostics);

        let mut records = reading.records;
        let essays = records.assignment_mut("");
        examples_to_submissions(essays)?;
        essays.has_essays = !essays.submissions.is_empty();
        if tables.roster.is_some() {
            let roster = tables.read_roster_of(&essays.submissions.keys().map(|id| &**id).collect())?;
            diagnostics.extend(roster.diagnostics);
            diagnostics.extend(unused_groups(&roster.records, "essays are graded one by one"));
            records.people.extend(roster.records.people);
        }
        Ok(Incoming { records, diagnostics })
    }
}

/// Reviewed work is shown as it came, so it does not matter that a file of it has no text to score.
pub(super) fn is_about_unread_text(remark: &Diagnostic) -> bool {
    remark.severity == Severity::Skipped && remark.kind == Kind::UnreadableFile
}

/// A warning of work whose id no reviewed submission has, since that may be one student under two ids.
pub(super) fn stray_work(reviewed: &Assignment, works: &Assignment) -> Option<Diagnostic> {
    let strays = listed(works.submissions.keys().filter(|id| !reviewed.submissions.contains_key(*id)));
    let warning =
        Diagnostic::warning(Kind::Identity, format!("this work is of nobody whom the reviews name: {strays}"));
    (!strays.is_empty()).then(|| warning.with_remedy(Remedy::GiveRoster))
}

/// Essays name no assignment, so the table must have one row, a row for the chosen name, or a row for all.
fn scale_for_essays(table: &BTreeMap<String, Scales>, chosen_name: Option<&str>) -> Result<Scale> {
    let only_row = table.values().next().filter(|_| table.len() == 1);
    let row = chosen_name.and_then(|name| table.get(name.trim())).or(table.get("")).or(only_row);
    let unclear =
        || CourseError::unclear_assignment("the table of scales has several rows, and none is for these essays");
    Ok(row.ok_or_else(unclear)?.teacher)
}

/// In a course, a scored essay is a submission like any other.
fn examples_to_submissions(essays: &mut Assignment) -> Result<()> {
    for example in std::mem::take(&mut essays.examples) {
        if essays.submissions.contains_key(&example.id) {
            let error =
                Diagnostic::error(Kind::Contradiction, format!("{} has two different texts", quoted(&example.id)));
            return Err(error.with_advice("keep one, or change an id").into());
        }
        let submission = essays.submission_mut(example.id);
        submission.work = Some(Work::new(example.text));
        submission.staff_grade = Some(Box::new(StaffGrade::new(example.grade)));
    }
    Ok(())
}
