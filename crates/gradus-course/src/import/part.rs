//! Works out what one assignment of a draft brings to its target: its scales, and what it withdraws.

use std::collections::BTreeSet;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::{Assignment, Review};
use gradus_core::{Diagnostic, Scales};
use gradus_io::Content;
use gradus_store::ImportedAssignment;

use super::difference::missing_grades;
use super::draft::{Draft, MissingReviews};
use super::reading::DraftKind;
use super::target::{Match, Target};
use super::work_files::{is_about_unread_text, stray_work};
use crate::assignments::peer_scale_warning;
use crate::error::{CourseError, Result};
use crate::state::{AssignmentState, State, brings_work};

/// Prepares the assignments of one draft for the store.
pub(super) struct PartMaker<'a> {
    pub state: &'a State,
    pub draft: &'a Draft,
    pub kind: DraftKind,
    /// What the teacher should know of the parts that have been made.
    pub diagnostics: Vec<Diagnostic>,
}

impl PartMaker<'_> {
    pub fn make(&mut self, target: &Target, mut records: Assignment) -> Result<ImportedAssignment> {
        let mut part = ImportedAssignment::new(target.key, &target.name, Assignment::default());
        part.name_in_files.clone_from(&target.name_in_files);
        match self.state.by_key(target.key) {
            Some(current) => {
                self.fit_roster(current, &mut records);
                part.new_scales = self.new_scales(current, target, &records)?;
                if records.scales == Some(current.heading.scales) && !self.states_scale() {
                    records.is_scale_assumed = current.heading.is_scale_assumed;
                }
                self.warn_of_surprises(current, target, &records);
                self.withdraw_missing(current, &mut records, &mut part);
            }
            None => part.new_scales = Some(self.first_scales(&records)?),
        }
        part.records = Arc::new(records);
        Ok(part)
    }

    /// Whether the teacher, and not a file of reviews, says what the scale is.
    fn states_scale(&self) -> bool {
        self.draft.scale.is_some() || self.states_teacher_scale() || self.draft.has(&[Content::Rubric])
    }

    fn states_teacher_scale(&self) -> bool {
        self.draft.teacher_scale.is_some() || self.draft.has(&[Content::Scales])
    }

    fn first_scales(&self, records: &Assignment) -> Result<Scales> {
        if self.kind != DraftKind::Grades && !brings_work(records) {
            let message = "these files have no work, so they cannot start an assignment";
            let error = Diagnostic::error(Kind::Assignment, message).with_advice("give them with or after the work");
            return Err(error.with_remedy(Remedy::ChooseAssignment).into());
        }
        let no_scale = Diagnostic::error(Kind::Scale, "essays do not say what they are graded out of");
        records.scales.ok_or_else(|| no_scale.with_remedy(Remedy::GiveScale).into())
    }

    /// The assignment's scales after the import, if they change.
    fn new_scales(
        &mut self,
        current: &AssignmentState,
        target: &Target,
        records: &Assignment,
    ) -> Result<Option<Scales>> {
        let old = current.heading.scales;
        let Some(read_on) = records.scales else { return Ok(None) };
        let new = match self.kind {
            _ if self.draft.has(&[Content::Scales]) && self.kind != DraftKind::Essays => read_on,
            DraftKind::Rubric => read_on,
            DraftKind::Reviews => {
                // An export that states one scale does not undo a scale that the teacher chose for themselves.
                let keeps_own =
                    old.teacher != old.peer && read_on.teacher == read_on.peer && !self.states_teacher_scale();
                Scales::new(read_on.peer, if keeps_own { old.teacher } else { read_on.teacher })
            }
            // Files with no reviews say nothing of the peers' scale.
            _ if current.has_reviews() => Scales::new(old.peer, read_on.teacher),
            _ => read_on.teacher.into(),
        };
        // A rubric adds up anew each review that has points.
        let mut reviews = current.imported.submissions.values().flat_map(|submission| submission.counted_reviews());
        let is_summed_anew = records.is_summed_by_rubric && reviews.all(|review| !review.points.is_empty());
        if let Some(warning) = peer_scale_warning(current, new).filter(|_| !is_summed_anew) {
            let is_correction = current.heading.is_scale_assumed
                || target.matched == Match::NewVersion
                || self.draft.has(&[Content::Scales]);
            if !is_correction {
                return Err(scale_clash(current, new));
            }
            self.diagnostics.push(warning);
        }
        Ok(Some(new).filter(|&new| new != old))
    }

    /// A roster that comes alone adds no submission for those whose work the assignment has under another id.
    fn fit_roster(&mut self, current: &AssignmentState, records: &mut Assignment) {
        if self.kind != DraftKind::Tables {
            return;
        }
        if current.imported.is_graded_from_text() && !records.groups.is_empty() {
            let message = "the roster's groups are not used: essays are graded one by one";
            self.diagnostics.push(Diagnostic::warning(Kind::Group, message));
            records.groups.clear();
        }
        let submissions = current.imported.submissions.values();
        let authors: BTreeSet<&str> = submissions.flat_map(|submission| &submission.authors).map(|id| &**id).collect();
        let groups = &records.groups;
        records.submissions.retain(|id, _| groups.contains_key(id) || !authors.contains(&**id));
    }

    fn warn_of_surprises(&mut self, current: &AssignmentState, target: &Target, records: &Assignment) {
        let (grouped, _) = current.in_groups(records);
        let name = quoted(&current.heading.name);
        let mut strays = Vec::new();
        let mut outranked = Vec::new();
        let mut reviewed_again = 0;
        for (id, submission) in &grouped.submissions {
            let known = current.imported.submissions.get(id);
            if submission.staff_grade.is_some() && known.is_none() && !brings_work(records) {
                strays.push(id);
            }
            let imported_grade =
                submission.staff_grade.as_ref().map(|staff_grade| current.on_present_scale(staff_grade.grade, records));
            if current.typed_grade(id).zip(imported_grade).is_some_and(|(typed, imported)| typed != imported) {
                outranked.push(id);
            }
            if !submission.reviews.is_empty() && known.is_some_and(|known| !known.reviews.is_empty()) {
                reviewed_again += 1;
            }
        }

        if self.kind == DraftKind::Essays && current.has_reviews() {
            self.diagnostics.retain(|remark| !is_about_unread_text(remark));
            self.diagnostics.extend(stray_work(&current.imported, &grouped));
        }
        if !strays.is_empty() {
            let message = format!("these grades of yours are for work that {name} does not have: {}", listed(strays));
            let warning = Diagnostic::warning(Kind::Identity, message).with_advice("check the ids");
            self.diagnostics.push(warning.with_remedy(Remedy::ChooseAssignment));
        }
        if !outranked.is_empty() {
            let message = format!(
                "for these, the grade that you typed differs from the file's, and stays: {}",
                listed(outranked)
            );
            self.diagnostics.push(Diagnostic::warning(Kind::Superseded, message));
        }
        if target.matched == Match::Named && reviewed_again > 0 {
            let message = format!(
                "{name} has other reviews of {reviewed_again} of these submissions, and its grades will be taken to be of the same work"
            );
            let warning = Diagnostic::warning(Kind::Assignment, message).with_advice("check that it is");
            self.diagnostics.push(warning.with_remedy(Remedy::ChooseAssignment));
        }
    }

    /// Writes into the part that the grades which the files lack no longer count, so that the import says it for good.
    fn withdraw_missing(&self, current: &AssignmentState, records: &mut Assignment, part: &mut ImportedAssignment) {
        let policy = self.draft.missing_reviews;
        if policy == MissingReviews::Keep {
            for submission in records.submissions.values_mut() {
                submission.reviews.retain(|review| review.grade.is_some());
            }
        }
        let in_groups = |records: &Assignment| current.in_groups(records).0;
        let earlier_parts: Vec<Assignment> =
            self.state.parts_of(current.heading.key).map(|earlier| in_groups(&earlier.records)).collect();
        for (submission, grader) in missing_grades(&current.imported, &earlier_parts, &in_groups(records), policy) {
            match grader {
                Some(grader) => records.submission_mut(submission).set_review(Review::new(grader, None)),
                None => part.withdrawn_staff_grades.push(submission.into()),
            }
        }
    }
}

fn scale_clash(current: &AssignmentState, new: Scales) -> CourseError {
    let heading = &current.heading;
    let message = format!(
        "the reviews in {} are on {}, and these are on {}",
        quoted(&heading.name),
        heading.scales.peer,
        new.peer
    );
    let error = Diagnostic::error(Kind::Scale, message).with_advice("correct the scale");
    error.with_remedy(Remedy::ChooseAssignment).into()
}
