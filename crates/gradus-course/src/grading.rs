//! The grades that the teacher types.

use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::records::Points;
use gradus_store::{Action, Decision, GradeDetails, GradeKind, NewEntry, Revision, ScaledGrade, WorkKey};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// The longest comment on a grade, in characters.
const MAX_COMMENT_CHARS: usize = 20_000;

/// A grade as one of the staff gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TypedGrade {
    /// On the teacher's scale.
    pub grade: f64,
    /// Whether it is about more than the work's quality, so that no model learns from it.
    pub is_exception: bool,
    /// What the student is told. It may be empty.
    pub comment: String,
    /// The points by criterion that the grade is the sum of. Empty for a grade that is given as a total.
    pub points: Vec<Points>,
}

impl TypedGrade {
    /// An ordinary grade with no comment and no points.
    pub fn new(grade: f64) -> Self {
        Self { grade, is_exception: false, comment: String::new(), points: Vec::new() }
    }
}

impl Course {
    /// The grade that the teacher has typed. It outranks an imported one.
    pub fn own_grade(&self, assignment: &str, submission: &str) -> Result<Option<f64>> {
        let state = self.state()?;
        Ok(state.by_name(assignment).and_then(|assignment| assignment.typed_grade(submission)))
    }

    /// Gives or changes the teacher's grade, and returns the new revision. `note` says why.
    ///
    /// # Errors
    /// `seen` is the revision that the teacher was looking at. It is a [`CourseError::Conflict`] if since then this
    /// grade or its scale has changed, or the assignment's name has passed to another.
    pub fn grade(&self, assignment: &str, submission: &str, grade: f64, note: &str, seen: i64) -> Result<i64> {
        self.give_grade(assignment, submission, &TypedGrade::new(grade), note, seen)
    }

    /// Gives a grade that no model learns from, as after an appeal. No other student's grade moves.
    ///
    /// If the teacher had given another grade, the models go on learning from that one.
    ///
    /// # Errors
    /// Those of [`grade`](Self::grade).
    pub fn grade_as_exception(
        &self,
        assignment: &str,
        submission: &str,
        grade: f64,
        note: &str,
        seen: Revision,
    ) -> Result<Revision> {
        self.give_grade(
            assignment,
            submission,
            &TypedGrade { is_exception: true, ..TypedGrade::new(grade) },
            note,
            seen,
        )
    }

    /// Gives a grade with a comment, or by criterion.
    ///
    /// # Errors
    /// Those of [`grade`](Self::grade). For an assistant it is a conflict too if another has graded the work.
    pub fn give_grade(
        &self,
        assignment: &str,
        submission: &str,
        typed: &TypedGrade,
        note: &str,
        seen: Revision,
    ) -> Result<Revision> {
        let TypedGrade { grade, is_exception, .. } = *typed;
        if typed.comment.chars().count() > MAX_COMMENT_CHARS {
            return Err(CourseError::Refused(format!("a comment may have {MAX_COMMENT_CHARS} characters: shorten it")));
        }
        let mut details = GradeDetails::default();
        details.assistant = self.acting_assistant().cloned();
        details.comment = Some(typed.comment.trim()).filter(|comment| !comment.is_empty()).map(Arc::from);
        details.points.clone_from(&typed.points);

        self.decide(note, |state| {
            let work = state.require_work(assignment, submission)?;
            let current = state.require(assignment)?;
            check_same_assignment(state, assignment, seen)?;
            let scale = current.scale();
            check_grade(grade, scale)?;
            if let Some(rubric) = current.imported.summing_rubric() {
                rubric.total(&typed.points)?;
            }
            let earlier = current.submission(submission).and_then(|submission| submission.staff_grade);
            if let Some(other) =
                earlier.filter(|earlier| details.assistant.is_some() && earlier.grader != details.assistant)
            {
                let message = format!("{} has graded this work, so your grade was not saved", other.marker());
                return Err(CourseError::Conflict(message));
            }
            self.check_same_grade(state, &work, seen)?;

            // Adding zero turns −0 into 0.
            let value = grade + 0.0;
            let mut line = self.log_line(Action::Graded, assignment);
            submission.clone_into(&mut line.submission);
            line.was = current.typed_grade(submission);
            line.now = Some(value);
            if is_exception {
                line.summary = "as an exception".to_owned();
            }
            let decision =
                Decision::Grade { work, grade: ScaledGrade { value, scale }, is_exception, details: Arc::new(details) };
            Plan::of(state, NewEntry::new(line, decision))
        })
    }

    /// Fails if the teacher's grade of this work has changed since the revision `seen`.
    pub(crate) fn check_same_grade(&self, state: &State, work: &WorkKey, seen: Revision) -> Result<()> {
        let history = self.store().history_of_submission(&work.submission)?;
        let last_change =
            history.iter().rfind(|(_, row)| row.kind == GradeKind::Teacher && state.is_same_work(&row.work, work));
        let Some((revision, row)) = last_change.filter(|(revision, _)| *revision > seen) else { return Ok(()) };
        let Some(entry) = state.entry(*revision) else { return Err(CourseError::changed_meanwhile()) };

        let title = state.title(work).unwrap_or_else(|| work.submission.to_string());
        let what = row.now.map_or("had its grade taken back".to_owned(), |now| format!("was given {}", now.value));
        Err(CourseError::Conflict(format!(
            "{title} {what} by {} at {} UTC, perhaps in another tab, so your change was not saved",
            entry.line.who, entry.time
        )))
    }
}

pub(crate) fn check_grade(grade: f64, scale: Scale) -> Result<()> {
    if scale.contains(grade) {
        return Ok(());
    }
    Err(CourseError::Refused(format!("give a grade from {} to {}", scale.min(), scale.max())))
}

/// Fails if a name stood for another assignment at the revision `seen`, or for one on another scale.
pub(crate) fn check_same_assignment(state: &State, name: &str, seen: Revision) -> Result<()> {
    let only_grades_since = state
        .entries_since(seen)
        .map(|entry| &state.original(entry).decision)
        .all(|decision| decision.work().is_some() || matches!(decision, Decision::Publish { .. }));
    if only_grades_since {
        return Ok(());
    }
    let earlier_state = state.at(seen);
    let Some(then) = earlier_state.by_name(name) else { return Ok(()) };
    let now = state.require(name)?;
    let is_same = state.by_key(then.heading.key).is_some_and(|same| same.heading.key == now.heading.key);
    if !is_same {
        return Err(CourseError::Conflict(format!(
            "{name} is now another assignment, so your grade was not saved: look at the work again"
        )));
    }
    if then.scale() != now.scale() {
        return Err(CourseError::Conflict(format!(
            "the scale of {name} is now {}, so your grade was not saved: give it on that scale",
            now.scale()
        )));
    }
    Ok(())
}
