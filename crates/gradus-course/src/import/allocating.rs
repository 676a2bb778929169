//! Starting an assignment from an allocation of reviews, and knowing the answers to it when they come.

use std::collections::HashSet;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Assignment, Id};
use gradus_core::{Records, Scale};
use gradus_grade::{Allocation, Student};
use gradus_io::Content;
use gradus_report::allocation_table;
use gradus_store::{AssignmentKey, ImportedAssignment};

use super::draft::Draft;
use super::reading::{DraftKind, Reader};
use super::recognition::review_grades;
use crate::assignments::checked_name;
use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// The name under which an allocation is kept among the course's files.
const FILE_NAME: &str = "allocation.csv";

/// An assignment whose reviews are yet to be given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewPlan {
    /// Its name.
    pub assignment: String,
    /// What it is graded on.
    pub scale: Scale,
    /// How many reviews each student gives.
    pub reviews_each: usize,
    /// The assignment whose students and groups it has. Default: everyone whom a roster has named, with no groups.
    pub students_of: Option<String>,
    /// Whoever has it and the roster can work out whose work a code is, so it should be random.
    pub seed: u64,
}

impl ReviewPlan {
    /// For everyone in the roster.
    pub fn new(assignment: impl Into<String>, scale: Scale, reviews_each: usize, seed: u64) -> Self {
        Self { assignment: assignment.into(), scale, reviews_each, students_of: None, seed }
    }
}

impl Course {
    /// Plans a new assignment that says who reviews whose work. Answers that name the work by its code then go into it.
    ///
    /// # Errors
    /// The name is taken, or there are too few students for that many reviews.
    pub fn plan_reviews(&self, planned: &ReviewPlan) -> Result<Plan> {
        let state = self.state()?;
        let name = checked_name(&planned.assignment)?;
        if state.by_name(&name).is_some() {
            return Err(CourseError::Refused(format!("the course has {} already: give a new name", quoted(&name))));
        }
        let students = students(&state, planned.students_of.as_deref())?;
        let allocation = Allocation::new(&students, planned.reviews_each, false, planned.seed);
        let mut records = Assignment::new(planned.scale);
        records.allocation = allocation.map_err(|error| CourseError::Refused(error.to_string()))?.reviews;
        for Student { id, group, .. } in students {
            records.submission_mut(Arc::clone(group.as_ref().unwrap_or(&id)));
            records.groups.extend(group.map(|group| (id, group)));
        }

        let mut part = ImportedAssignment::new(AssignmentKey(state.last_key().0 + 1), name, records);
        part.new_scales = Some(planned.scale.into());
        self.plan_allocation(&state, part)
    }

    /// Plans to import records that have an allocation, which is kept as a file too.
    pub(crate) fn plan_allocation(&self, state: &Arc<State>, part: ImportedAssignment) -> Result<Plan> {
        let mut table = Vec::new();
        allocation_table(&part.records.allocation).write_csv(&mut table)?;
        let mut draft = Draft::default();
        draft.add_as(FILE_NAME, table, Content::Roster);

        let mut import = self.new_import(state, &draft)?;
        import.summary = format!("{} reviews to be given", part.records.allocation.len());
        import.assignments.push(part);
        Plan::of(state, self.import_entry(&draft, &Arc::new(import)))
    }
}

/// Those of the roster, without the groups and the staff that a platform names among its people.
fn roster(state: &State) -> Vec<Student> {
    let records = state.records();
    let markers = gradus_grade::marker_names(&records);
    let groups: HashSet<&Id> = records.assignments.values().flat_map(|assignment| assignment.groups.values()).collect();
    let ids = records.people.keys().filter(|id| !groups.contains(id) && !markers.contains(&***id));
    ids.map(|id| Student::new(Arc::clone(id), None)).collect()
}

fn students(state: &State, assignment: Option<&str>) -> Result<Vec<Student>> {
    let Some(name) = assignment else { return Ok(roster(state)) };
    let mut seen: HashSet<&Id> = HashSet::new();
    let mut students = Vec::new();
    for (id, submission) in &state.require(name)?.imported.submissions {
        let authors = submission.authors_or(id);
        let group = (authors.len() > 1).then(|| Arc::clone(id));
        students.extend(
            authors
                .iter()
                .filter(|author| seen.insert(author))
                .map(|author| Student::new(Arc::clone(author), group.clone())),
        );
    }
    Ok(students)
}

/// The assignment whose allocation a draft's reviews answer.
pub(super) struct Answered<'a> {
    pub name: &'a str,
    pub records: &'a Assignment,
    /// Whether they are of other work, for which the same allocation was used again.
    pub is_used_again: bool,
}

/// The latest assignment whose allocation has most of the draft's reviews, or the one that the teacher has named.
pub(super) fn find_answered<'a>(state: &'a State, draft: &Draft, course: &Records) -> Result<Option<Answered<'a>>> {
    let kind = DraftKind::of(draft)?;
    let named = draft.assignment.as_deref().and_then(|name| state.by_name(name.trim()));
    let candidates =
        state.assignments().rev().filter(|other| named.is_none_or(|named| named.heading.key == other.heading.key));
    for candidate in candidates.filter(|other| kind == DraftKind::Reviews && !other.imported.allocation.is_empty()) {
        let records = &*candidate.imported;
        let mut answered = Answered { name: &candidate.heading.name, records, is_used_again: false };
        if named.is_some() {
            return Ok(Some(answered));
        }
        let reader = Reader { draft, kind, course, allocation: &records.allocation, latest: None };
        let Ok(skimmed) = reader.skim(&Default::default()) else { continue };
        let Some(incoming) = skimmed.records.assignments.values().next() else { continue };
        let grades = review_grades(incoming);
        let allocated = records
            .allocation
            .iter()
            .filter(|due| grades.contains_key(&(&*due.submission, Some(&*due.grader))))
            .count();
        let left_out =
            skimmed.diagnostics.iter().filter(|remark| remark.kind == Kind::Identity && remark.place.is_some()).count();
        if 2 * allocated > grades.len() + left_out {
            let earlier = review_grades(records);
            let agreements: Vec<bool> =
                grades.iter().filter_map(|(pair, grade)| Some(earlier.get(pair)? == grade)).collect();
            answered.is_used_again = 2 * agreements.iter().filter(|&&agrees| agrees).count() < agreements.len();
            return Ok(Some(answered));
        }
    }
    Ok(None)
}
