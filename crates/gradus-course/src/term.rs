//! Decisions that are not about the work's quality: adjustments, hidden comments, and how the term adds up.

use gradus_core::records::{Adjustment, Weighting};
use gradus_store::{Action, Decision, NewEntry, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::grading::check_same_assignment;
use crate::plan::Plan;

impl Course {
    /// Adds an adjustment to those that a submission has. No other grade moves.
    ///
    /// # Errors
    /// It is larger than a grade, the submission has the very same one, or the scale has changed since the revision `seen`.
    pub fn adjust(
        &self,
        assignment: &str,
        submission: &str,
        adjustment: &Adjustment,
        seen: Revision,
    ) -> Result<Revision> {
        self.decide(adjustment.note.as_deref().unwrap_or_default(), |state| {
            let work = state.require_work(assignment, submission)?;
            let current = state.require(assignment)?;
            check_same_assignment(state, assignment, seen)?;
            adjustment.change.check(current.scale())?;
            if current.adjustments(submission).contains(adjustment) {
                return Err(CourseError::Conflict(format!(
                    "it has {adjustment} already: give another note if both count"
                )));
            }
            let mut line = self.log_line(Action::Adjusted, assignment);
            submission.clone_into(&mut line.submission);
            line.summary = format!("the grade: {}", adjustment.change);
            let decision = Decision::Adjust { work, adjustment: adjustment.clone(), scale: current.scale() };
            Plan::of(state, NewEntry::new(line, decision))
        })
    }

    /// Keeps all that one grader wrote on a submission from its authors, or shows it again. The review still counts.
    pub fn hide_comment(&self, assignment: &str, submission: &str, grader: &str, is_hidden: bool) -> Result<Revision> {
        self.decide("", |state| {
            let work = state.require_work(assignment, submission)?;
            let name = state.people().display_name(grader);
            let record = state.require(assignment)?.submission(submission);
            if record.is_none_or(|record| record.review_by(grader).is_none()) {
                return Err(CourseError::Refused(format!("that work has no review by {name}")));
            }
            let mut line = self.log_line(if is_hidden { Action::Hid } else { Action::Showed }, assignment);
            submission.clone_into(&mut line.submission);
            line.summary = format!("the comment by {name}");
            Plan::of(state, NewEntry::new(line, Decision::HideComment { work, grader: grader.into(), is_hidden }))
        })
    }

    /// Plans to add the assignments up in another way. No grade changes.
    ///
    /// # Errors
    /// The weighting does not fit the course.
    pub fn plan_weighting(&self, weighting: &Weighting) -> Result<Plan> {
        let state = self.state()?;
        weighting.check(&state.assignments().map(|assignment| assignment.heading.name.as_str()).collect::<Vec<_>>())?;
        if state.records().weighting == *weighting {
            return Ok(Plan::new(&state));
        }
        let mut weights = Vec::new();
        let mut phrases = Vec::new();
        for (name, &weight) in &weighting.weights {
            weights.push((state.require(name)?.heading.key, weight));
            phrases.push(format!("{name} {weight}"));
        }
        phrases.push(format!("reviewing {}%", gradus_core::rounding::hundredths(100.0 * weighting.reviewing_share)));
        phrases.extend(weighting.reviews_each.map(|count| format!("{count} reviews each")));
        let mut line = self.log_line(Action::Weighted, "");
        line.summary = phrases.join(", ");
        let Weighting { reviewing_share, reviews_each, .. } = *weighting;
        Plan::of(&state, NewEntry::new(line, Decision::Weigh { weights, reviewing_share, reviews_each }))
    }
}
