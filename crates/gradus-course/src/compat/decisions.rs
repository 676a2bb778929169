//! The log as plain lines, undoing a typed grade, and one step for the whole course.

use gradus_grade::Query;
use gradus_store::{Action, Decision, NewEntry};

use super::imports::as_refusal;
use crate::assignments::check_same_step;
use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::history::LogEntry;
use crate::plan::Plan;

/// The steps that [`Course::set_step`] takes.
const STEPS: std::ops::RangeInclusive<f64> = 0.01..=1e6;

/// One entry of the log.
#[deprecated(note = "use `LogEntry`")]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The revision that it made.
    pub id: i64,
    /// In UTC, as `2026-03-14 09:30:00`.
    pub time: String,
    /// Who made it.
    pub who: String,
    /// The [name](Action::name) of its action, such as `graded`, `undid` or `imported`.
    pub action: String,
    /// Empty if it is of the whole course.
    pub assignment: String,
    /// Empty if it is of a whole assignment.
    pub submission: String,
    /// The grade that the teacher had typed before.
    pub was: Option<f64>,
    /// The grade that the teacher had typed after.
    pub now: Option<f64>,
    /// The teacher's note, or what was done.
    pub note: String,
}

impl Change {
    fn of(entry: LogEntry) -> Self {
        Self {
            id: entry.revision,
            time: entry.time,
            who: entry.who,
            action: entry.action.name().to_owned(),
            assignment: entry.assignment,
            submission: entry.submission,
            was: entry.was,
            now: entry.now,
            note: if entry.summary.is_empty() { entry.reason } else { entry.summary },
        }
    }
}

fn is_standing_grade(entry: &LogEntry) -> bool {
    entry.action == Action::Graded && entry.can_take_back
}

impl Course {
    fn whole_log(&self) -> Result<impl Iterator<Item = LogEntry>> {
        Ok(self.search_log(&Query::new(""))?.into_iter())
    }

    /// The latest `count` changes up to a revision, the latest first.
    #[deprecated(note = "use `search_log`")]
    pub fn log(&self, up_to: i64, count: u32) -> Result<Vec<Change>> {
        let earlier = self.whole_log()?.filter(|entry| entry.revision <= up_to);
        Ok(earlier.take(count as usize).map(Change::of).collect())
    }

    /// The changes that are about this one submission, the latest first.
    #[deprecated(note = "use `history`, which has its imported and published grades too")]
    pub fn log_of(&self, assignment: &str, submission: &str) -> Result<Vec<Change>> {
        let is_about_it = |entry: &LogEntry| entry.assignment == assignment && entry.submission == submission;
        Ok(self.whole_log()?.filter(|entry| !submission.is_empty() && is_about_it(entry)).map(Change::of).collect())
    }

    /// The latest grade in an assignment that has not been undone.
    #[deprecated(note = "keep the revision that `grade` returns, and give it to `plan_take_back`")]
    pub fn undoable(&self, assignment: &str) -> Result<Option<Change>> {
        let state = self.state()?;
        let key = state.by_name(assignment).map(|assignment| assignment.heading.key);
        let is_here = |entry: &LogEntry| {
            let graded = state.entry(entry.revision).and_then(|entry| state.by_key(entry.decision.assignment()?));
            graded.is_some_and(|graded| Some(graded.heading.key) == key)
        };
        Ok(self.whole_log()?.find(|entry| is_standing_grade(entry) && is_here(entry)).map(Change::of))
    }

    /// Takes back the grade that made this revision, unless a later one stands. Returns what was undone.
    #[deprecated(note = "use `plan_take_back`, and then `apply`")]
    pub fn undo(&self, revision: i64) -> Result<Change> {
        let gone = || CourseError::Conflict("that has been undone already, perhaps in another tab".to_owned());
        let entry = self.log_entry(revision)?.filter(is_standing_grade).ok_or_else(gone)?;
        self.decide("", |_| self.plan_take_back(revision)).map_err(as_refusal)?;
        Ok(Change::of(entry))
    }

    /// What the model's grades are rounded to, in the assignments that have no step of their own.
    #[deprecated(note = "each assignment has its own step: see `assignments`")]
    pub fn step(&self) -> Result<Option<f64>> {
        Ok(self.state()?.course_step())
    }

    /// Sets the step of every assignment whose scale it fits, unless one has been set since the revision `seen`.
    #[deprecated(note = "use `round`, for one assignment")]
    pub fn set_step(&self, step: Option<f64>, seen: i64) -> Result<()> {
        if step.is_some_and(|step| !STEPS.contains(&step)) {
            return Err(CourseError::Refused("give a step of 0.01 or more, such as 0.5".to_owned()));
        }
        self.decide("", |state| {
            check_same_step(state, seen, |_| true)?;
            let mut line = self.log_line(Action::Rounded, "");
            line.was = state.course_step();
            line.now = step;
            Plan::of(state, NewEntry::new(line, Decision::SetStep { assignment: None, step }))
        })?;
        Ok(())
    }
}
