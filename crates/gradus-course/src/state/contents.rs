//! What one assignment holds: its imports laid over each other, the typed grades and the published ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::records::{Adjustment, Assignment, GroupConflict, Id, PublishedGrade, Submission};
use gradus_core::rounding::convert;
use gradus_core::{Diagnostic, Scale};
use gradus_store::{AssignmentKey, Decision, ImportedAssignment, WorkKey};

use super::decided::{Decided, converted};
use super::layout::Heading;

/// One assignment as it stands. Every grade of the teacher's in it is on the teacher's present scale.
///
/// A clone shares the large parts until they are changed.
#[derive(Clone, Debug)]
pub(crate) struct AssignmentState {
    pub heading: Heading,
    /// What the files say.
    pub imported: Arc<Assignment>,
    /// Why a roster's groups do not fit the reviews, if they do not.
    pub group_conflict: Option<GroupConflict>,
    /// Why some points do not fit the teacher's rubric, if they do not.
    pub rubric_fault: Option<Diagnostic>,
    /// The assignment that each submission first came into, which differs from this one after a join.
    homes: Arc<BTreeMap<Id, AssignmentKey>>,
    decided: Arc<BTreeMap<Id, Arc<Decided>>>,
    published: Arc<BTreeMap<Id, PublishedGrade>>,
}

impl AssignmentState {
    pub(super) fn new(heading: Heading) -> Self {
        let mut imported = Assignment::new(heading.scales);
        imported.is_scale_assumed = heading.is_scale_assumed;
        imported.step = heading.step;
        imported.model_answer.clone_from(&heading.scoring.model_answer);
        imported.encoder.clone_from(&heading.scoring.encoder);
        Self {
            heading,
            imported: Arc::new(imported),
            group_conflict: None,
            rubric_fault: None,
            homes: Arc::default(),
            decided: Arc::default(),
            published: Arc::default(),
        }
    }

    /// The teacher's scale.
    pub fn scale(&self) -> Scale {
        self.heading.scales.teacher
    }

    /// Whether any peer review counts in it.
    pub fn has_reviews(&self) -> bool {
        self.imported.submissions.values().any(|submission| submission.counted_reviews().next().is_some())
    }

    /// Lays an import over the earlier ones. The `excepted` submissions keep the staff's grades and the adjustments
    /// that they had.
    pub(super) fn add_import(&mut self, part: &ImportedAssignment, excepted: &BTreeSet<&str>) {
        let (mut incoming, conflict_within) = self.in_groups(&part.records);
        for (id, submission) in &mut incoming.submissions {
            submission.staff_grade.take_if(|_| excepted.contains(&**id));
            let read_on = part
                .records
                .scales
                .filter(|_| !part.records.is_scale_assumed)
                .map_or(self.scale(), |scales| scales.teacher);
            let adjustments = submission.adjustments.iter().filter(|_| !excepted.contains(&**id));
            submission.adjustments =
                adjustments.map(|adjustment| converted(adjustment, read_on, self.scale())).collect();
            if let Some(staff_grade) = &mut submission.staff_grade {
                staff_grade.grade = self.on_present_scale(staff_grade.grade, &part.records);
            }
        }

        let imported = Arc::make_mut(&mut self.imported);
        imported.groups.clone_from(&incoming.groups);
        let conflict_with_earlier = imported.form_groups().err();
        self.group_conflict = self.group_conflict.take().or(conflict_within).or(conflict_with_earlier);
        for id in part.withdrawn_staff_grades.iter().filter(|id| !excepted.contains(&***id)) {
            if let Some(submission) = imported.submissions.get_mut(id) {
                submission.staff_grade = None;
            }
        }
        imported.update(&incoming);
        // A file may have rows for only some members of a group, and the work is still the whole group's.
        for (member, group) in &incoming.groups {
            if let Some(submission) = imported.submissions.get_mut(group) {
                submission.add_author(Arc::clone(member));
            }
        }

        let homes = Arc::make_mut(&mut self.homes);
        for id in incoming.submissions.keys() {
            homes.entry(Arc::clone(id)).or_insert(part.key);
        }
        self.rubric_fault = self.sum_by_rubric().err();
    }

    /// Incoming records with each member's work under their group, by this assignment's groups and their own. Also
    /// gives the conflict, if they grade a group's members differently.
    pub fn in_groups(&self, incoming: &Assignment) -> (Assignment, Option<GroupConflict>) {
        let mut grouped = incoming.clone();
        grouped.groups.clone_from(&self.imported.groups);
        grouped.groups.extend(incoming.groups.clone());
        let conflict = grouped.form_groups().err();
        (grouped, conflict)
    }

    /// A grade of the staff's from imported records, on the teacher's present scale.
    pub fn on_present_scale(&self, grade: f64, records: &Assignment) -> f64 {
        let read_on = match records.scales {
            // A scale that was only assumed was assumed for the peers and the teacher alike. When it is corrected, the
            // peers' marks keep their numbers, and so must the teacher's.
            Some(_) if records.is_scale_assumed => self.heading.scales.peer,
            Some(scales) => scales.teacher,
            None => self.scale(),
        };
        convert(grade, read_on, self.scale())
    }

    /// Takes on a decision about one submission.
    pub(super) fn follow(&mut self, id: &Id, decision: &Decision) {
        let scale = self.scale();
        self.decided_mut(id).follow(decision, scale);
    }

    pub(super) fn add_struck(&mut self, id: &Id, grader: &Id) {
        self.decided_mut(id).struck.insert(Arc::clone(grader));
    }

    fn decided_mut(&mut self, id: &Id) -> &mut Decided {
        Arc::make_mut(Arc::make_mut(&mut self.decided).entry(Arc::clone(id)).or_default())
    }

    /// Makes every grade that has points the sum of the teacher's rubric, if there is one.
    fn sum_by_rubric(&mut self) -> Result<(), Diagnostic> {
        Arc::make_mut(&mut self.imported).sum_by_rubric()?;
        let Some(rubric) = self.imported.summing_rubric() else { return Ok(()) };
        for decided in Arc::make_mut(&mut self.decided).values_mut() {
            if let Some(typed) = &mut Arc::make_mut(decided).typed {
                typed.grade =
                    rubric.total_on(&typed.details.points, self.heading.scales.teacher)?.unwrap_or(typed.grade);
            }
        }
        Ok(())
    }

    /// The explanation stays as it was published, on the scale of that time.
    pub(super) fn add_published(&mut self, id: &Id, published: &PublishedGrade, published_on: Scale) {
        let to_present_scale = |grade: f64| convert(grade, published_on, self.heading.scales.teacher);
        let mut converted = published.clone();
        converted.grade = to_present_scale(published.grade);
        converted.before = published.before.map(to_present_scale);
        converted.unmoderated = published.unmoderated.map(to_present_scale);
        converted.interval = published.interval.map(|(low, high)| (to_present_scale(low), to_present_scale(high)));
        Arc::make_mut(&mut self.published).insert(Arc::clone(id), converted);
    }

    /// What a decision about this submission is filed under. Nothing if there is no such submission.
    pub fn work_key(&self, id: &str) -> Option<WorkKey> {
        let (id, _) = self.imported.submissions.get_key_value(id)?;
        let assignment = self.homes.get(id).copied().unwrap_or(self.heading.key);
        Some(WorkKey { assignment, submission: Arc::clone(id) })
    }

    /// The grade that the teacher has typed for a submission that the assignment has.
    pub fn typed_grade(&self, id: &str) -> Option<f64> {
        self.imported.submissions.get(id)?;
        self.decided.get(id)?.typed.as_ref().map(|typed| typed.grade)
    }

    /// The teacher's grade: a typed one outranks an imported one.
    pub fn teacher_grade(&self, id: &str) -> Option<f64> {
        let imported = self.imported.submissions.get(id)?.staff_grade.as_ref();
        self.typed_grade(id).or(imported.map(|staff_grade| staff_grade.grade))
    }

    /// The imported adjustments of a submission, and then the typed ones.
    pub fn adjustments(&self, id: &str) -> Vec<Adjustment> {
        let Some(submission) = self.imported.submissions.get(id) else { return Vec::new() };
        let typed = self.decided.get(id).into_iter().flat_map(|decided| &decided.adjustments);
        submission.adjustments.iter().chain(typed).cloned().collect()
    }

    /// The grade that the student has seen.
    pub fn published_grade(&self, id: &str) -> Option<f64> {
        self.imported.submissions.get(id)?;
        self.published.get(id).map(|published| published.grade)
    }

    /// One submission, with the teacher's decisions in it.
    pub fn submission(&self, id: &str) -> Option<Submission> {
        let mut submission = self.imported.submissions.get(id)?.clone();
        self.add_decisions(id, &mut submission);
        Some(submission)
    }

    /// The whole assignment, with the teacher's decisions in it.
    pub fn records(&self) -> Arc<Assignment> {
        let mut records = Arc::clone(&self.imported);
        let decided: BTreeSet<&Id> = self.decided.keys().chain(self.published.keys()).collect();
        for id in decided {
            if let Some(submission) = Arc::make_mut(&mut records).submissions.get_mut(id) {
                self.add_decisions(id, submission);
            }
        }
        records
    }

    fn add_decisions(&self, id: &str, submission: &mut Submission) {
        if let Some(decided) = self.decided.get(id) {
            decided.apply_to(submission);
        }
        submission.published = self.published.get(id).cloned().map(Box::new);
    }
}
