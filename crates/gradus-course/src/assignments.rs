//! Decisions about a whole assignment: its name, scales and step, and joining or removing it.

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::rounding::Step;
use gradus_core::{Diagnostic, Scales};
use gradus_store::{Action, AssignmentKey, Decision, NewEntry, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::scoring::Scoring;
use crate::state::{AssignmentState, State};

/// The longest name of an assignment, in bytes.
const MAX_NAME_BYTES: usize = 200;

/// An assignment of a course, without its submissions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AssignmentSummary {
    /// No other assignment of the course has it.
    pub name: String,
    /// What the peers and the teacher grade on.
    pub scales: Scales,
    /// Whether the peers' scale was inferred from their marks, since nothing stated it.
    pub is_scale_assumed: bool,
    /// What the model's grades are rounded to.
    pub step: Option<f64>,
    /// Whether the essay scorer gives its grades, and not peer reviews.
    pub is_graded_from_text: bool,
    /// What that scorer is given.
    pub scoring: Scoring,
    /// How many submissions it has.
    pub submissions: usize,
}

impl AssignmentSummary {
    fn of(assignment: &AssignmentState) -> Self {
        Self {
            name: assignment.heading.name.clone(),
            scales: assignment.heading.scales,
            is_scale_assumed: assignment.heading.is_scale_assumed,
            step: assignment.heading.step,
            is_graded_from_text: assignment.imported.is_graded_from_text(),
            scoring: assignment.heading.scoring.clone(),
            submissions: assignment.imported.submissions.len(),
        }
    }

    pub(crate) fn all(state: &State) -> Vec<Self> {
        state.assignments().map(Self::of).collect()
    }
}

/// A name that the teacher typed, spelled as the readers spell names.
pub(crate) fn checked_name(typed: &str) -> Result<String> {
    let name = gradus_io::typed_id(typed).filter(|name| name.len() <= MAX_NAME_BYTES);
    name.ok_or_else(|| CourseError::bad_name(typed))
}

impl Course {
    /// The assignments, in the order in which they first came.
    pub fn assignments(&self) -> Result<Vec<AssignmentSummary>> {
        Ok(AssignmentSummary::all(&*self.state()?))
    }

    /// Sets what one assignment's model grades are rounded to. Published grades and the teacher's stay as they are.
    ///
    /// # Errors
    /// The step does not fit the scale, or the assignment's step has been set since the revision `seen`.
    pub fn round(&self, assignment: &str, step: Option<f64>, seen: Revision) -> Result<Revision> {
        self.decide("", |state| {
            let current = state.require(assignment)?;
            if let Some(step) = step {
                Step::new(step, current.scale())?;
            }
            let key = current.heading.key;
            check_same_step(state, seen, |rounded| rounded.is_none_or(|rounded| rounded == key))?;

            let mut line = self.log_line(Action::Rounded, assignment);
            line.was = current.heading.step;
            line.now = step;
            Plan::of(state, NewEntry::new(line, Decision::SetStep { assignment: Some(key), step }))
        })
    }

    /// Plans to give an assignment another name. Its grades and their history go with it.
    pub fn plan_rename(&self, assignment: &str, new_name: &str) -> Result<Plan> {
        let state = self.state()?;
        let key = state.require(assignment)?.heading.key;
        let name = checked_name(new_name)?;
        if name == assignment {
            return Ok(Plan::new(&state));
        }
        let mut line = self.log_line(Action::Renamed, &name);
        line.summary = format!("{assignment} to {name}");
        Plan::of(&state, NewEntry::new(line, Decision::Rename { assignment: key, name }))
    }

    /// Plans to change an assignment's scales.
    ///
    /// The teacher's grades and the published ones are converted to the teacher's new scale. The peers' marks keep
    /// their numbers, so a new scale for the peers corrects what those were taken to be out of.
    pub fn plan_scales(&self, assignment: &str, scales: Scales) -> Result<Plan> {
        let state = self.state()?;
        let current = state.require(assignment)?;
        let old = current.heading.scales;
        if scales == old {
            return Ok(Plan::new(&state));
        }
        let mut line = self.log_line(Action::Rescaled, assignment);
        line.summary = describe_change(old, scales);
        let decision = Decision::SetScales { assignment: current.heading.key, scales };
        let mut plan = Plan::of(&state, NewEntry::new(line, decision))?;
        if let Some(warning) = peer_scale_warning(current, scales) {
            plan.remark(warning);
        }
        Ok(plan)
    }

    /// Plans to make one assignment of two, under the name, scale and step of `into`.
    ///
    /// Where both have a review, or a grade of one kind, for the same submission, the later one counts.
    pub fn plan_join(&self, assignment: &str, into: &str) -> Result<Plan> {
        let state = self.state()?;
        let joined = state.require(assignment)?;
        let target = state.require(into)?;
        if assignment == into {
            return Err(CourseError::unclear_assignment("an assignment cannot be joined to itself"));
        }
        check_same_peer_scale(joined, target)?;

        let mut line = self.log_line(Action::Joined, into);
        line.summary = format!("{assignment} to {into}");
        let decision = Decision::Join { assignment: joined.heading.key, into: target.heading.key };
        let mut plan = Plan::of(&state, NewEntry::new(line, decision))?;

        let ids = joined.imported.submissions.keys();
        let shared = ids.filter(|id| target.imported.submissions.contains_key(*id)).count();
        if shared > 0 {
            let message = format!(
                "{shared} submissions are in both, and each becomes one: where both have a review by the same grader, \
                 or a grade of yours, the later one counts"
            );
            plan.remark(Diagnostic::warning(Kind::Superseded, message));
        }
        Ok(plan)
    }

    /// Plans to put an assignment out of the course. Its files and its history stay, and the removal can be taken back.
    pub fn plan_removal(&self, assignment: &str) -> Result<Plan> {
        let state = self.state()?;
        let key = state.require(assignment)?.heading.key;
        let mut line = self.log_line(Action::Removed, assignment);
        line.summary = format!("the assignment {assignment}");
        Plan::of(&state, NewEntry::new(line, Decision::RemoveAssignment { assignment: key }))
    }
}

/// Fails if a step has been set or taken back since the revision `seen`, for an assignment that `is_concerned` picks.
pub(crate) fn check_same_step(
    state: &State,
    seen: Revision,
    is_concerned: impl Fn(Option<AssignmentKey>) -> bool,
) -> Result<()> {
    for entry in state.entries_since(seen) {
        if let Decision::SetStep { assignment, .. } = state.original(entry).decision
            && is_concerned(assignment)
        {
            let message = "the rounding has been changed, perhaps in another tab, so your change was not saved";
            return Err(CourseError::Conflict(message.to_owned()));
        }
    }
    Ok(())
}

fn describe_change(old: Scales, new: Scales) -> String {
    let changes = [("the peers' scale", old.peer, new.peer), ("the teacher's scale", old.teacher, new.teacher)];
    let changed = changes.into_iter().filter(|(_, old, new)| old != new);
    changed.map(|(whose, old, new)| format!("{whose} from {old} to {new}")).collect::<Vec<_>>().join(", and ")
}

/// Says that the reviews which an assignment has would be read on another scale.
pub(crate) fn peer_scale_warning(current: &AssignmentState, new: Scales) -> Option<Diagnostic> {
    let old = current.heading.scales;
    if old.peer == new.peer || !current.has_reviews() {
        return None;
    }
    let name = quoted(&current.heading.name);
    let message = format!(
        "the peers' marks in {name} keep their numbers, and are read on {} and no longer on {}",
        new.peer, old.peer
    );
    Some(Diagnostic::warning(Kind::Scale, message))
}

/// Reviews are never converted, so two sets of them can be one only on one scale.
fn check_same_peer_scale(joined: &AssignmentState, target: &AssignmentState) -> Result<()> {
    let joined_scale = joined.heading.scales.peer;
    let target_scale = target.heading.scales.peer;
    if joined_scale == target_scale || !joined.has_reviews() {
        return Ok(());
    }
    let message = format!(
        "the peers' scale is {joined_scale} in {} and {target_scale} in {}",
        quoted(&joined.heading.name),
        quoted(&target.heading.name)
    );
    Err(Diagnostic::error(Kind::Scale, message)
        .with_advice("correct the scale that is wrong, or keep the two apart")
        .into())
}
