//! Striking out reviews, so that they no longer count.

use gradus_core::records::{Id, Submission};
use gradus_store::{Action, Decision, NewEntry, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;
use crate::state::State;

/// A decision that keeps some of one grader's reviews from counting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strike {
    /// What [`Course::plan_take_back`] takes to restore them all, and [`Course::plan_take_back_for`] to restore one.
    pub revision: Revision,
    /// The reviews that are still struck out, each as its assignment's name and its submission's id.
    pub reviews: Vec<(String, Id)>,
}

impl Course {
    /// Plans to strike out one review. It stays struck out if a corrected file changes its mark.
    ///
    /// # Errors
    /// [`CourseError::Conflict`] if no such review counts now.
    pub fn plan_strike_review(&self, grader: &str, assignment: &str, submission: &str) -> Result<Plan> {
        let state = self.state()?;
        let work = state.require_work(assignment, submission)?;
        if !state.require(assignment)?.submission(submission).is_some_and(|record| counts_review_by(&record, grader)) {
            return Err(nothing_to_strike(&state, grader));
        }
        let mut line = self.log_line(Action::Struck, assignment);
        submission.clone_into(&mut line.submission);
        line.summary = format!("the review by {}", state.people().display_name(grader));
        Plan::of(&state, NewEntry::new(line, Decision::Strike { grader: grader.into(), works: vec![work] }))
    }

    /// Plans to strike out every review by a grader that counts now. Reviews that come later will count.
    ///
    /// # Errors
    /// [`CourseError::Conflict`] if there is none.
    pub fn plan_strike_grader(&self, grader: &str) -> Result<Plan> {
        let state = self.state()?;
        let mut works = Vec::new();
        for assignment in state.assignments() {
            let records = assignment.records();
            let reviewed = records.submissions.iter().filter(|(_, record)| counts_review_by(record, grader));
            works.extend(reviewed.filter_map(|(id, _)| assignment.work_key(id)));
        }
        if works.is_empty() {
            return Err(nothing_to_strike(&state, grader));
        }
        let mut line = self.log_line(Action::Struck, "");
        line.summary = format!("all reviews by {}", state.people().display_name(grader));
        Plan::of(&state, NewEntry::new(line, Decision::Strike { grader: grader.into(), works }))
    }

    /// The decisions that keep a grader's reviews from counting, the earliest first.
    pub fn strikes(&self, grader: &str) -> Result<Vec<Strike>> {
        let state = self.state()?;
        let mut strikes = Vec::new();
        for entry in state.entries() {
            let Decision::Strike { grader: struck_grader, works } = &entry.decision else { continue };
            if **struck_grader != *grader {
                continue;
            }
            let mut reviews = Vec::new();
            for work in works.iter().filter(|work| state.is_in_force_for(entry.revision, work)) {
                let name = state.by_key(work.assignment).map(|assignment| assignment.heading.name.clone());
                reviews.extend(name.map(|name| (name, work.submission.clone())));
            }
            if !reviews.is_empty() {
                strikes.push(Strike { revision: entry.revision, reviews });
            }
        }
        Ok(strikes)
    }
}

fn counts_review_by(submission: &Submission, grader: &str) -> bool {
    submission.review_by(grader).is_some_and(|review| review.grade.is_some())
}

fn nothing_to_strike(state: &State, grader: &str) -> CourseError {
    let name = state.people().display_name(grader);
    CourseError::Conflict(format!("no such review by {name} counts: it may have been struck out in another tab"))
}
