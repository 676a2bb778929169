//! Assistants: their links, what they may do, their second marks, and one standard for all the staff.

use gradus_core::diagnostic::quoted;
use gradus_core::records::{Id, StaffGrade};
use gradus_store::{Action, Decision, Digest, NewEntry, Revision, ScaledGrade};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::grading::check_grade;
use crate::plan::Plan;
use crate::state::State;

/// The longest name of an assistant, in bytes.
const MAX_NAME_BYTES: usize = 100;

/// One whose link is in force.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assistant {
    /// What the log and their grades call them.
    pub name: Id,
    /// Whether they also mark some work that others have graded.
    pub gives_second_marks: bool,
    /// What [`Course::plan_take_back`] takes to revoke the link. Their grades stay.
    pub revision: Revision,
}

fn links(state: &State) -> impl Iterator<Item = (Assistant, Digest)> {
    state.entries().filter_map(|entry| match &entry.decision {
        Decision::Invite { name, digest, gives_second_marks } if state.is_in_force(entry.revision) => {
            let assistant =
                Assistant { name: name.clone(), gives_second_marks: *gives_second_marks, revision: entry.revision };
            Some((assistant, *digest))
        }
        _ => None,
    })
}

/// The assistant who gave a grade or a second mark.
fn giver(decision: &Decision) -> Option<&Id> {
    match decision {
        Decision::Grade { details, is_exception: false, .. } => details.assistant.as_ref(),
        Decision::SecondMark { assistant, .. } => Some(assistant),
        _ => None,
    }
}

impl Course {
    /// In the order in which they were invited.
    pub fn assistants(&self) -> Result<Vec<Assistant>> {
        Ok(links(&*self.state()?).map(|(assistant, _)| assistant).collect())
    }

    /// The assistant whose link has this secret, unless it has been revoked.
    pub fn assistant_with(&self, secret: &str) -> Result<Option<Assistant>> {
        let wanted = Digest::of(secret.as_bytes());
        Ok(links(&*self.state()?).find(|(_, digest)| *digest == wanted).map(|(assistant, _)| assistant))
    }

    /// Lets whoever has the secret grade under this name. Only the secret's digest is kept, so it must be long and random.
    ///
    /// # Errors
    /// The name is empty, too long or the teacher's, or has a link already.
    pub fn invite(&self, name: &str, secret: &str, gives_second_marks: bool) -> Result<Revision> {
        let name = gradus_io::typed_id(name).filter(|name| name.len() <= MAX_NAME_BYTES);
        let name = name.ok_or_else(|| CourseError::Refused("give the assistant a short name".to_owned()))?;
        self.decide("", |state| {
            let mut line = self.log_line(Action::Invited, "");
            let taken =
                links(state).map(|(other, _)| other.name).chain([StaffGrade::TEACHER.into(), line.who.as_str().into()]);
            if taken.into_iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
                return Err(CourseError::Refused(format!(
                    "{} is taken: give another name, or revoke that link first",
                    quoted(&name)
                )));
            }
            line.summary.clone_from(&name);
            let decision =
                Decision::Invite { name: name.into(), digest: Digest::of(secret.as_bytes()), gives_second_marks };
            Plan::of(state, NewEntry::new(line, decision))
        })
    }

    /// How many grades and second marks of this assistant's are in force in an assignment.
    pub fn marks_by(&self, assistant: &str, assignment: &str) -> Result<usize> {
        let state = self.state()?;
        let key = state.require(assignment)?.heading.key;
        let is_here = |decision: &Decision| {
            decision.assignment().and_then(|other| state.by_key(other)).is_some_and(|other| other.heading.key == key)
        };
        let own = state.entries().filter(|entry| giver(&entry.decision).is_some_and(|giver| **giver == *assistant));
        Ok(own.filter(|entry| state.is_in_force(entry.revision) && is_here(&entry.decision)).count())
    }

    /// Gives the acting assistant's mark to work that another of the staff has graded. The student's grade stays.
    ///
    /// # Errors
    /// No assistant is acting, the mark is off the scale, or nobody else has graded the work.
    pub fn give_second_mark(&self, assignment: &str, submission: &str, grade: f64) -> Result<Revision> {
        self.decide("", |state| {
            let work = state.require_work(assignment, submission)?;
            let current = state.require(assignment)?;
            check_grade(grade, current.scale())?;
            let first = current.submission(submission).and_then(|submission| submission.staff_grade);
            let assistant =
                self.acting_assistant().filter(|name| first.is_some_and(|first| first.marker() != &***name));
            let no_first = || {
                CourseError::Conflict(
                    "this work has no other marker's grade now, so your mark was not saved".to_owned(),
                )
            };
            let decision = Decision::SecondMark {
                work,
                grade: ScaledGrade { value: grade, scale: current.scale() },
                assistant: assistant.cloned().ok_or_else(no_first)?,
            };
            let mut line = self.log_line(Action::Marked, assignment);
            submission.clone_into(&mut line.submission);
            line.summary = format!("{grade} as a second marker");
            Plan::of(state, NewEntry::new(line, decision))
        })
    }

    /// Plans to move the other staff's grades to one marker's standard or, with nothing, to leave them as given.
    ///
    /// # Errors
    /// That marker has given no grade.
    pub fn plan_moderation(&self, standard: Option<&str>) -> Result<Plan> {
        let state = self.state()?;
        let records = state.records();
        if records.standard.as_deref() == standard {
            return Ok(Plan::new(&state));
        }
        if let Some(name) = standard.filter(|name| !gradus_grade::marker_names(&records).contains(name)) {
            return Err(CourseError::Refused(format!("{} has given no grade: choose another marker", quoted(name))));
        }
        let mut line = self.log_line(Action::Moderated, "");
        line.summary = standard.map_or("no longer".to_owned(), |name| format!("to the standard of {name}"));
        Plan::of(&state, NewEntry::new(line, Decision::Moderate { standard: standard.map(Id::from) }))
    }

    /// Fails if an assistant is acting, and this is no mark of theirs.
    pub(crate) fn check_allowed(&self, decision: &Decision) -> Result<()> {
        if self.acting_assistant().is_none_or(|assistant| giver(decision) == Some(assistant)) {
            return Ok(());
        }
        Err(CourseError::Refused("only the teacher can do that".to_owned()))
    }

    /// The same for a decision that may take another back.
    pub(crate) fn check_entry_allowed(&self, decision: &Decision) -> Result<()> {
        let Decision::TakeBack { revision, .. } = decision else { return self.check_allowed(decision) };
        if self.acting_assistant().is_none() {
            return Ok(());
        }
        let state = self.state()?;
        self.check_allowed(state.entry(*revision).map_or(decision, |entry| &state.original(entry).decision))
    }
}
