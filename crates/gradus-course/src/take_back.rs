//! Taking a decision back, and taking that back in turn.

use std::sync::Arc;

use gradus_store::{Action, Decision, Entry, LogLine, NewEntry, Revision, WorkKey};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

impl Course {
    /// Plans to go on as if the decision of this revision had not been made. Later decisions stay.
    ///
    /// The take-back is a decision too, so taking it back is a redo.
    ///
    /// # Errors
    /// [`CourseError::Conflict`] if it has been taken back already, or is a typed grade over which a later one stands.
    pub fn plan_take_back(&self, revision: Revision) -> Result<Plan> {
        self.take_back_in(&self.state()?, revision, None)
    }

    /// Plans to take back what a decision did to one submission: a typed grade, or its share of an import, a strike or a
    /// publication. The decision stays in force for the others.
    pub fn plan_take_back_for(&self, revision: Revision, assignment: &str, submission: &str) -> Result<Plan> {
        let state = self.state()?;
        let work = state.require_work(assignment, submission)?;
        let entry = require_entry(&state, revision)?;
        self.check_allowed(&state.original(entry).decision)?;
        if subject(&state, entry).is_some_and(|subject| state.is_same_work(subject, &work)) {
            return self.take_back_in(&state, revision, None);
        }
        if !is_divisible(&entry.decision) {
            return Err(CourseError::Refused("that decision can only be taken back as a whole".to_owned()));
        }
        if !state.is_in_force_for(revision, &work) {
            return Err(already_taken_back());
        }
        let plan = self.take_back_in(&state, revision, Some(work))?;
        let restores_review = matches!(entry.decision, Decision::Strike { .. });
        if plan.changes().is_empty() && !restores_review {
            let message = "that decision no longer bears on this grade, so there is nothing to take back";
            return Err(CourseError::Conflict(message.to_owned()));
        }
        Ok(plan)
    }

    pub(crate) fn take_back_in(&self, state: &Arc<State>, revision: Revision, only: Option<WorkKey>) -> Result<Plan> {
        Plan::of(state, self.take_back_entry(state, revision, only)?)
    }

    pub(crate) fn take_back_entry(&self, state: &State, revision: Revision, only: Option<WorkKey>) -> Result<NewEntry> {
        let entry = require_entry(state, revision)?;
        if let Decision::Push { .. } = entry.decision {
            let message = "what has been sent cannot be taken back: change the grades, and push again";
            return Err(CourseError::Refused(message.to_owned()));
        }
        if entry.decision == Decision::Unrecorded {
            let message = "the gradus that made this change did not keep what it replaced, so it cannot be taken back";
            return Err(CourseError::Refused(message.to_owned()));
        }
        if !state.is_in_force(revision) {
            return Err(already_taken_back());
        }
        let original = state.original(entry);
        self.check_allowed(&original.decision)?;
        if let Decision::Grade { work, .. } = &original.decision
            && has_later_grade(state, original.revision, work)
        {
            let title = state.title(work).unwrap_or_else(|| work.submission.to_string());
            return Err(CourseError::Conflict(format!(
                "there is a later grade for {title}, perhaps from another tab, and that one stands: take it back first"
            )));
        }
        let line = self.take_back_line(state, entry, only.as_ref());
        Ok(NewEntry::new(line, Decision::TakeBack { revision, only }))
    }

    fn take_back_line(&self, state: &State, entry: &Entry, only: Option<&WorkKey>) -> LogLine {
        let original = state.original(entry);
        let work = only.or(subject(state, entry));
        let action = match (&original.decision, entry.line.action) {
            (_, Action::Undid) => Action::Redid,
            (Decision::Import(_), Action::Removed) => Action::Redid,
            (Decision::Import(_), _) if work.is_none() => Action::Removed,
            _ => Action::Undid,
        };
        let key = work.map(|work| work.assignment).or(original.decision.assignment());
        let assignment = key.and_then(|key| state.by_key(key));
        let name = assignment.map_or(&original.line.assignment, |assignment| &assignment.heading.name);

        let mut line = self.log_line(action, name);
        line.submission = work.map(|work| work.submission.to_string()).unwrap_or_default();
        line.was = entry.line.now;
        line.now = entry.line.was;
        line.summary = match (&original.decision, action) {
            (Decision::Grade { .. }, _) => String::new(),
            (_, Action::Removed) => original.line.summary.clone(),
            _ => format!("{} {}", original.line.action.name(), original.line.summary).trim_end().to_owned(),
        };
        line
    }
}

fn require_entry(state: &State, revision: Revision) -> Result<&Entry> {
    state.entry(revision).ok_or_else(|| CourseError::Refused(format!("the course has no change {revision}")))
}

fn already_taken_back() -> CourseError {
    CourseError::Conflict("that has been undone already, perhaps in another tab".to_owned())
}

/// Whether a decision can be taken back for one submission and stay for the others.
pub(crate) fn is_divisible(decision: &Decision) -> bool {
    matches!(decision, Decision::Import(_) | Decision::Strike { .. } | Decision::Publish { .. })
}

/// The one submission that an entry is about, if it is about only one.
pub(crate) fn subject<'a>(state: &'a State, mut entry: &'a Entry) -> Option<&'a WorkKey> {
    loop {
        match &entry.decision {
            Decision::TakeBack { only: Some(work), .. } => return Some(work),
            Decision::Strike { works, .. } if works.len() == 1 => return works.first(),
            Decision::TakeBack { revision, .. } if *revision < entry.revision => entry = state.entry(*revision)?,
            other => return other.work(),
        }
    }
}

/// Whether a typed grade of this work, given after the revision, is in force.
pub(crate) fn has_later_grade(state: &State, revision: Revision, work: &WorkKey) -> bool {
    state.entries_since(revision).any(|later| match &later.decision {
        Decision::Grade { work: other, .. } => state.is_same_work(other, work) && state.is_in_force(later.revision),
        _ => false,
    })
}
