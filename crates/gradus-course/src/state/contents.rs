//! What one assignment holds: its imports laid over each other, the typed grades and the published ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::records::{Assignment, Exception, GroupConflict, Id, PublishedGrade, StaffGrade, Submission};
use gradus_core::rounding::convert;
use gradus_store::{AssignmentKey, ImportedAssignment, ScaledGrade, WorkKey};

use super::layout::Heading;

/// What the teacher has typed for one submission.
#[derive(Clone, Copy, Debug)]
struct Typed {
    grade: f64,
    is_exception: bool,
    /// The ordinary typed grade that an exception stands in place of.
    replaced: Option<f64>,
}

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
    /// The assignment that each submission first came into, which differs from this one after a join.
    homes: Arc<BTreeMap<Id, AssignmentKey>>,
    typed: Arc<BTreeMap<Id, Typed>>,
    /// For each submission, the graders whose reviews of it are struck out.
    struck: Arc<BTreeMap<Id, BTreeSet<Id>>>,
    published: Arc<BTreeMap<Id, PublishedGrade>>,
}

impl AssignmentState {
    pub(super) fn new(heading: Heading) -> Self {
        let mut imported = Assignment::new(heading.scales);
        imported.is_scale_assumed = heading.is_scale_assumed;
        imported.step = heading.step;
        Self {
            heading,
            imported: Arc::new(imported),
            group_conflict: None,
            homes: Arc::default(),
            typed: Arc::default(),
            struck: Arc::default(),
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

    /// Lays an import over the earlier ones. The staff's grades of the `excepted` submissions stay as they were.
    pub(super) fn add_import(&mut self, part: &ImportedAssignment, excepted: &BTreeSet<&str>) {
        let (mut incoming, conflict_within) = self.in_groups(&part.records);
        for (id, submission) in &mut incoming.submissions {
            submission.staff_grade.take_if(|_| excepted.contains(&**id));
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

    pub(super) fn add_typed(&mut self, id: &Id, grade: ScaledGrade, is_exception: bool) {
        let grade = convert(grade.value, grade.scale, self.scale());
        let ordinary = |earlier: &Typed| if earlier.is_exception { earlier.replaced } else { Some(earlier.grade) };
        let replaced = self.typed.get(id).and_then(ordinary);
        Arc::make_mut(&mut self.typed).insert(Arc::clone(id), Typed { grade, is_exception, replaced });
    }

    pub(super) fn add_struck(&mut self, id: &Id, grader: &Id) {
        Arc::make_mut(&mut self.struck).entry(Arc::clone(id)).or_default().insert(Arc::clone(grader));
    }

    /// The explanation stays as it was published, on the scale of that time.
    pub(super) fn add_published(&mut self, id: &Id, published: &PublishedGrade, published_on: Scale) {
        let to_present_scale = |grade: f64| convert(grade, published_on, self.heading.scales.teacher);
        let mut converted = published.clone();
        converted.grade = to_present_scale(published.grade);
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
        self.typed.get(id).map(|typed| typed.grade)
    }

    /// The teacher's grade: a typed one outranks an imported one.
    pub fn teacher_grade(&self, id: &str) -> Option<f64> {
        let imported = self.imported.submissions.get(id)?.staff_grade.as_ref();
        self.typed_grade(id).or(imported.map(|staff_grade| staff_grade.grade))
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
        let decided: BTreeSet<&Id> = self.typed.keys().chain(self.published.keys()).chain(self.struck.keys()).collect();
        for id in decided {
            if let Some(submission) = Arc::make_mut(&mut records).submissions.get_mut(id) {
                self.add_decisions(id, submission);
            }
        }
        records
    }

    fn add_decisions(&self, id: &str, submission: &mut Submission) {
        if let Some(typed) = self.typed.get(id) {
            let imported = submission.staff_grade.as_ref().map(|staff_grade| staff_grade.grade);
            // To save the same grade again as an exception says that it was one all along.
            let ordinary = [typed.replaced, imported].into_iter().flatten().find(|&grade| grade != typed.grade);
            let mut staff_grade = StaffGrade::new(typed.grade);
            staff_grade.exception = typed.is_exception.then(|| Exception::replacing(ordinary));
            submission.staff_grade = Some(Box::new(staff_grade));
        }
        for grader in self.struck.get(id).into_iter().flatten() {
            submission.strike_out(grader);
        }
        submission.published = self.published.get(id).cloned().map(Box::new);
    }
}
