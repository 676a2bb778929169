//! Reading the log, and one student's history.

use gradus_grade::Query;
use gradus_store::{Action, Decision, Entry, GradeKind, HistoryRow, Revision};

use crate::change::{self, GradeChange};
use crate::course::Course;
use crate::error::Result;
use crate::state::State;
use crate::take_back::{has_later_grade, is_divisible, subject};

/// One decision, as the log shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEntry {
    /// Its number, which [`Course::plan_take_back`] takes.
    pub revision: Revision,
    /// In UTC, as `2026-03-14 09:30:00`.
    pub time: String,
    /// Who decided.
    pub who: String,
    /// What they did.
    pub action: Action,
    /// The assignment's present name, or its last one if it is gone. Empty for a decision about the whole course.
    pub assignment: String,
    /// The submission's id. Empty for a decision about a whole assignment.
    pub submission: String,
    /// What to call that submission: by its authors' names, where they are known.
    pub title: String,
    /// The typed grade or the step before, on the scale of that time.
    pub was: Option<f64>,
    /// The typed grade or the step after, on the scale of that time.
    pub now: Option<f64>,
    /// What was done, where the other fields do not say it.
    pub summary: String,
    /// Why, in the teacher's words.
    pub reason: String,
    /// The decision that this one takes back or restores.
    pub takes_back: Option<Revision>,
    /// Whether it has been taken back as a whole.
    pub is_taken_back: bool,
    /// Whether it is in force, and the course has what is needed to take it back.
    pub can_take_back: bool,
}

impl LogEntry {
    fn new(state: &State, entry: &Entry) -> Self {
        let line = &entry.line;
        let work = subject(state, entry);
        let key = work.map(|work| work.assignment).or(state.original(entry).decision.assignment());
        let assignment = key.and_then(|key| state.by_key(key));
        let is_in_force = state.is_in_force(entry.revision);
        Self {
            revision: entry.revision,
            time: entry.time.clone(),
            who: line.who.clone(),
            action: line.action,
            assignment: assignment.map_or(&line.assignment, |assignment| &assignment.heading.name).clone(),
            submission: line.submission.clone(),
            title: work.and_then(|work| state.title(work)).unwrap_or_else(|| line.submission.clone()),
            was: line.was,
            now: line.now,
            summary: line.summary.clone(),
            reason: line.reason.clone(),
            takes_back: match entry.decision {
                Decision::TakeBack { revision, .. } => Some(revision),
                _ => None,
            },
            is_taken_back: !is_in_force,
            can_take_back: is_in_force && entry.decision.is_reversible(),
        }
    }

    fn searched_text(&self) -> String {
        let Self { time, who, action, assignment, submission, title, summary, reason, .. } = self;
        format!("{time} {who} {} {assignment} {submission} {title} {summary} {reason}", action.name())
    }
}

/// One line of a student's history.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// The decision: who, when and why.
    pub decision: LogEntry,
    /// What it did to this student's grade.
    pub change: GradeChange,
    /// For a publication, the explanation that the student was given. Format 1 kept none.
    pub explanation: Option<String>,
    /// Whether it has been taken back, as a whole or for this student.
    pub is_taken_back: bool,
    /// Whether [`Course::plan_take_back_for`] can take it back for this student alone.
    pub can_take_back: bool,
}

impl HistoryEntry {
    /// `is_superseded` says that a later decision in force has changed the same kind of grade.
    fn new(state: &State, entry: &Entry, row: &HistoryRow, is_superseded: bool) -> Self {
        let decision = LogEntry::new(state, entry);
        let is_in_force = state.is_in_force_for(entry.revision, &row.work);
        let original = state.original(entry);
        let stands = match &original.decision {
            Decision::Grade { work, .. } => !has_later_grade(state, original.revision, work),
            _ => subject(state, entry).is_some() || (is_divisible(&entry.decision) && !is_superseded),
        };
        Self {
            can_take_back: decision.can_take_back && is_in_force && stands && !is_conversion(row),
            is_taken_back: !is_in_force,
            explanation: published_explanation(entry, row),
            change: GradeChange::new(row, &[state]),
            decision,
        }
    }
}

/// Whether a row only moves a grade to another scale, which is done for a whole assignment or not at all.
fn is_conversion(row: &HistoryRow) -> bool {
    row.was.zip(row.now).is_some_and(|(was, now)| was.scale != now.scale)
}

fn published_explanation(entry: &Entry, row: &HistoryRow) -> Option<String> {
    let Decision::Publish { publication, .. } = &entry.decision else { return None };
    let (_, published) = publication.grades.iter().find(|(work, _)| *work == row.work)?;
    published.explanation.as_deref().map(str::to_owned)
}

impl Course {
    /// The decisions that match a query, the latest first. An empty query matches all.
    ///
    /// It searches the time, the names, the action, the summary and the reason.
    pub fn search_log(&self, query: &Query) -> Result<Vec<LogEntry>> {
        let state = self.state()?;
        let entries = state.entries().rev().map(|entry| LogEntry::new(&state, entry));
        Ok(entries.filter(|entry| query.is_empty() || query.matches(&entry.searched_text())).collect())
    }

    /// The decision of one revision.
    pub fn log_entry(&self, revision: Revision) -> Result<Option<LogEntry>> {
        let state = self.state()?;
        Ok(state.entry(revision).map(|entry| LogEntry::new(&state, entry)))
    }

    /// What the decision of one revision did to students' grades, the largest change first.
    pub fn changes_in(&self, revision: Revision) -> Result<Vec<GradeChange>> {
        let rows = self.store().history_of_revision(revision)?;
        Ok(change::largest_first(&rows, &[&*self.state()?]))
    }

    /// Every change to one submission's grade, whatever made it, the latest first.
    pub fn history(&self, assignment: &str, submission: &str) -> Result<Vec<HistoryEntry>> {
        // The rows are read first, so that the state knows every revision among them.
        let rows = self.store().history_of_submission(submission)?;
        let state = self.state()?;
        let work = state.require_work(assignment, submission)?;

        let mut history = Vec::new();
        let mut superseded_kinds: Vec<GradeKind> = Vec::new();
        for (revision, row) in rows.iter().rev().filter(|(_, row)| state.is_same_work(&row.work, &work)) {
            let Some(entry) = state.entry(*revision) else { continue };
            history.push(HistoryEntry::new(&state, entry, row, superseded_kinds.contains(&row.kind)));
            let sets_grade = is_divisible(&entry.decision) || matches!(entry.decision, Decision::Grade { .. });
            if sets_grade && !is_conversion(row) && state.is_in_force_for(*revision, &work) {
                superseded_kinds.push(row.kind);
            }
        }
        Ok(history)
    }
}
