//! One entry of a course: a decision, its line in the log, and what it did to each student's grade.

use std::sync::Arc;

use gradus_core::Scale;
use serde::{Deserialize, Serialize};

use crate::decision::{Decision, Revision, WorkKey};

/// The verb of a line in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// Added files.
    Imported,
    /// Typed a grade.
    Graded,
    /// Gave a second mark.
    Marked,
    /// Gave a penalty, a bonus, a zero or an excusal.
    Adjusted,
    /// Kept a comment from a student.
    Hid,
    /// Let a student see a comment again.
    Showed,
    /// Chose the staff's standard.
    Moderated,
    /// Said how the assignments add up.
    Weighted,
    /// Made a link for an assistant.
    Invited,
    /// Struck out reviews.
    Struck,
    /// Showed students their grades.
    Published,
    /// Set a rounding step.
    Rounded,
    /// Changed an assignment's scales.
    Rescaled,
    /// Gave an assignment another name.
    Renamed,
    /// Made one assignment of two.
    Joined,
    /// Put an import or an assignment out of the course.
    Removed,
    /// Tied the course to a platform.
    Connected,
    /// Ended that tie.
    Disconnected,
    /// Sent something to the platform.
    Pushed,
    /// Gave the essay scorer a model answer or an encoder, or took one away.
    Instructed,
    /// Took a decision back.
    Undid,
    /// Restored a decision that had been taken back.
    Redid,
}

impl Action {
    /// The verb in lower case, as the file has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Imported => "imported",
            Self::Graded => "graded",
            Self::Marked => "marked",
            Self::Adjusted => "adjusted",
            Self::Hid => "hid",
            Self::Showed => "showed",
            Self::Moderated => "moderated",
            Self::Weighted => "weighted",
            Self::Invited => "invited",
            Self::Struck => "struck",
            Self::Published => "published",
            Self::Rounded => "rounded",
            Self::Rescaled => "rescaled",
            Self::Renamed => "renamed",
            Self::Joined => "joined",
            Self::Removed => "removed",
            Self::Connected => "connected",
            Self::Disconnected => "disconnected",
            Self::Pushed => "pushed",
            Self::Instructed => "instructed",
            Self::Undid => "undid",
            Self::Redid => "redid",
        }
    }
}

/// A decision as people read it, with the names and numbers of that time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogLine {
    /// Who decided.
    pub who: String,
    /// What they did.
    pub action: Action,
    /// The assignment's name. Empty for a decision about the whole course.
    pub assignment: String,
    /// The submission's id. Empty for a decision about a whole assignment.
    pub submission: String,
    /// The typed grade or the step before.
    pub was: Option<f64>,
    /// The typed grade or the step after.
    pub now: Option<f64>,
    /// What was done, where the other fields do not say it.
    pub summary: String,
    /// Why, in the teacher's words.
    pub reason: String,
}

impl LogLine {
    /// A line about the whole course, with no more said yet.
    pub fn new(who: impl Into<String>, action: Action) -> Self {
        Self {
            who: who.into(),
            action,
            assignment: String::new(),
            submission: String::new(),
            was: None,
            now: None,
            summary: String::new(),
            reason: String::new(),
        }
    }
}

/// Which of the things that a course keeps of a submission's grade is meant. The model's grade is not kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GradeKind {
    /// The teacher's own, typed or imported.
    Teacher,
    /// The one that the student has seen.
    Published,
    /// Its adjustments, which are words and no number.
    Adjustment,
}

/// A grade as a history has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PastGrade {
    /// In points.
    pub value: f64,
    /// The teacher's scale at the time. Format 1 lost it when the assignment was removed.
    pub scale: Option<Scale>,
}

/// What one decision did to one submission's grade.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HistoryRow {
    /// The submission.
    pub work: WorkKey,
    /// What its assignment was called.
    pub assignment: String,
    /// Which of its grades changed.
    pub kind: GradeKind,
    /// That grade before.
    pub was: Option<PastGrade>,
    /// That grade after.
    pub now: Option<PastGrade>,
    /// Where the teacher's grade changed: the grade that the student had seen, and still has.
    pub published: Option<PastGrade>,
    /// For adjustments: all that it had before, and all that it has after. Either may be empty.
    pub adjustments: Option<(String, String)>,
}

impl HistoryRow {
    /// A row with no grade before or after yet.
    pub fn new(work: WorkKey, assignment: impl Into<String>, kind: GradeKind) -> Self {
        Self { work, assignment: assignment.into(), kind, was: None, now: None, published: None, adjustments: None }
    }
}

/// An entry that is about to be appended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewEntry {
    /// For people to read.
    pub line: LogLine,
    /// For the course to follow.
    pub decision: Decision,
    /// What it does to each submission's grade.
    pub history: Vec<HistoryRow>,
    /// The bytes of an import's files.
    pub files: Vec<Arc<[u8]>>,
}

impl NewEntry {
    /// An entry that changes no grade and brings no file.
    pub fn new(line: LogLine, decision: Decision) -> Self {
        Self { line, decision, history: Vec::new(), files: Vec::new() }
    }
}

/// An entry of a course.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its number.
    pub revision: Revision,
    /// In UTC, as `2026-03-14 09:30:00`.
    pub time: String,
    /// For people to read.
    pub line: LogLine,
    /// For the course to follow.
    pub decision: Decision,
}

impl Entry {
    /// What a new entry would be at this revision, for trying it out. It has no time.
    pub fn tentative(revision: Revision, entry: &NewEntry) -> Self {
        Self { revision, time: String::new(), line: entry.line.clone(), decision: entry.decision.clone() }
    }
}
