//! Which of the course's assignments is which of the platform's.

use gradus_connect::{Activity, Known};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_store::AssignmentKey;

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::state::{AssignmentState, LiveImport, State};

/// An assignment that has come from the platform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PulledAssignment {
    /// What the course calls it.
    pub name: String,
    /// The [`Activity::id`] that it was pulled from.
    pub activity: String,
    /// When a pull last changed it: in UTC, as `2026-03-14 09:30:00`.
    pub time: String,
}

/// The pull that counts for an assignment.
#[derive(Clone, Copy)]
pub(super) struct LivePull<'a> {
    pub source: &'a str,
    pub live: LiveImport<'a>,
    pub assignment: &'a AssignmentState,
}

/// The latest first.
pub(super) fn live_pulls(state: &State) -> impl Iterator<Item = LivePull<'_>> {
    state.live_imports().rev().filter_map(|live| {
        let assignment = state.by_key(live.import.assignments.first()?.key)?;
        Some(LivePull { source: live.import.source.as_deref()?, live, assignment })
    })
}

pub(super) fn pull_of<'a>(state: &'a State, activity: &Activity) -> Option<LivePull<'a>> {
    live_pulls(state).find(|pull| pull.source == activity.id)
}

/// The id of the activity that an assignment was last pulled from.
pub(crate) fn source_of(state: &State, key: AssignmentKey) -> Option<&str> {
    live_pulls(state).find(|pull| pull.assignment.heading.key == key).map(|pull| pull.source)
}

/// The assignment that a teacher means by its name here or as the platform knows it, and its activity.
pub(super) fn find_pulled<'a>(
    state: &'a State,
    activities: &[Activity],
    wanted: &str,
) -> Result<(&'a AssignmentState, Activity)> {
    let pulled: Vec<Activity> =
        activities.iter().filter(|activity| pull_of(state, activity).is_some()).cloned().collect();
    let named: Vec<&str> =
        live_pulls(state).filter(|pull| pull.assignment.heading.name == wanted).map(|pull| pull.source).collect();
    let activity = match named[..] {
        [] => Activity::find(&pulled, wanted).or_else(|_| Activity::find(activities, wanted)),
        [source] => Activity::find(activities, source),
        _ => {
            let message =
                format!("{} is joined from several on the platform: name one of {}", quoted(wanted), named.join(", "));
            return Err(CourseError::Refused(message));
        }
    }?;
    let not_pulled = || {
        Diagnostic::error(Kind::Assignment, format!("{} has not been pulled", quoted(&activity.name)))
            .with_remedy(Remedy::Pull)
    };
    Ok((pull_of(state, activity).ok_or_else(not_pulled)?.assignment, activity.clone()))
}

impl Course {
    /// The assignments that have come from the platform, the latest first.
    pub fn pulled_assignments(&self) -> Result<Vec<PulledAssignment>> {
        let describe = |pull: LivePull<'_>| PulledAssignment {
            name: pull.assignment.heading.name.clone(),
            activity: pull.source.to_owned(),
            time: pull.live.entry.time.clone(),
        };
        Ok(live_pulls(&*self.state()?).map(describe).collect())
    }

    /// What the course knows of an activity, but for its files.
    pub(super) fn known_of(&self, state: &State, activity: &Activity) -> Result<Known> {
        let mut known = Known::default();
        known.records = state.records();
        known.assignment = pull_of(state, activity).map(|pull| pull.assignment.heading.name.clone());
        known.deliveries = self.store().deliveries(&activity.id)?;
        Ok(known)
    }
}
