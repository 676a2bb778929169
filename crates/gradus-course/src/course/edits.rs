//! The teacher's grades, publishing, and the log.

use rusqlite::params;

use super::error::Result;
use super::{Course, CourseError, Standing};

const MAX_NOTE: usize = 2000;
const GRADE: &str = "graded";
const COLUMNS: &str = "SELECT id, time, who, action, assignment, submission, was, now, note FROM log";

/// One entry of the log.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The revision that it made.
    pub id: i64,
    /// In UTC, as `2026-03-14 09:30:00`.
    pub time: String,
    /// Who made it.
    pub who: String,
    /// `graded`, `undid`, `imported`, `removed`, `published` or `rounded`.
    pub action: String,
    /// Empty if it is of the whole course.
    pub assignment: String,
    /// Empty if it is of a whole assignment.
    pub submission: String,
    /// The grade that the teacher had typed before.
    pub was: Option<f64>,
    /// The one after.
    pub now: Option<f64>,
    /// The teacher's note, or what was done.
    pub note: String,
}

impl Course {
    pub(super) fn record(
        &self,
        action: &str,
        [assignment, submission]: [&str; 2],
        [was, now]: [Option<f64>; 2],
        note: &str,
    ) -> Result<i64> {
        let insert =
            "INSERT INTO log (who, action, assignment, submission, was, now, note) VALUES (?, ?, ?, ?, ?, ?, ?)";
        self.execute(insert, params![self.who, action, assignment, submission, was, now, note])?;
        Ok(self.connection.last_insert_rowid())
    }

    fn changes(&self, condition: &str, parameters: impl rusqlite::Params) -> Result<Vec<Change>> {
        let change = |(id, time, who, action, assignment, submission, was, now, note)| Change {
            id,
            time,
            who,
            action,
            assignment,
            submission,
            was,
            now,
            note,
        };
        Ok(self.all(&format!("{COLUMNS} WHERE {condition}"), parameters)?.into_iter().map(change).collect())
    }

    /// The latest `count` changes up to a revision, the latest first.
    pub fn log(&self, up_to: i64, count: u32) -> Result<Vec<Change>> {
        self.changes("id <= ? ORDER BY id DESC LIMIT ?", params![up_to, count])
    }

    /// The changes of one submission's grade, the latest first.
    pub fn log_of(&self, assignment: &str, submission: &str) -> Result<Vec<Change>> {
        self.changes(
            "assignment = ? AND submission = ? AND submission <> '' ORDER BY id DESC",
            [assignment, submission],
        )
    }

    /// The latest grade in an assignment that has not been undone.
    pub fn undoable(&self, assignment: &str) -> Result<Option<Change>> {
        Ok(self
            .changes("assignment = ? AND action = ? AND NOT is_undone ORDER BY id DESC LIMIT 1", [assignment, GRADE])?
            .pop())
    }

    /// The grade that the teacher has typed.
    pub fn own_grade(&self, assignment: &str, submission: &str) -> Result<Option<f64>> {
        self.one("SELECT max(grade) FROM grades WHERE assignment = ? AND submission = ?", [assignment, submission])
    }

    fn put(
        &self,
        action: &str,
        work @ [assignment, submission]: [&str; 2],
        grade: Option<f64>,
        note: &str,
    ) -> Result<i64> {
        let was = self.own_grade(assignment, submission)?;
        match grade {
            Some(grade) => self.execute("REPLACE INTO grades VALUES (?, ?, ?)", params![assignment, submission, grade]),
            None => self.execute("DELETE FROM grades WHERE assignment = ? AND submission = ?", work),
        }?;
        self.record(action, work, [was, grade], note)
    }

    fn conflict(later: &Change) -> CourseError {
        let Change { submission, who, time, .. } = later;
        let what = later.now.map_or("had its grade taken back".to_owned(), |grade| format!("was given {grade}"));
        CourseError::Conflict(format!(
            "{submission} {what} by {who} at {time} UTC, perhaps in another tab, so your change was not saved"
        ))
    }

    /// Gives or changes the teacher's grade, and returns the new revision. `seen` is the revision that the teacher was
    /// looking at: if this grade has been changed since, nothing is saved.
    pub fn grade(&self, assignment: &str, submission: &str, grade: f64, note: &str, seen: i64) -> Result<i64> {
        self.changing(|| {
            let scale = self.teacher_scale(assignment)?;
            if !self.has_work(assignment, submission)? {
                return Err(CourseError::Refused(format!("{assignment} has no submission {submission}")));
            } else if !scale.contains(grade) {
                return Err(CourseError::Refused(format!("give a grade from {} to {}", scale.min(), scale.max())));
            } else if note.chars().count() > MAX_NOTE {
                return Err(CourseError::Refused(format!("a note may have {MAX_NOTE} characters: shorten it")));
            }
            match self.log_of(assignment, submission)?.first() {
                Some(later) if later.id > seen => Err(Self::conflict(later)),
                _ => self.put(GRADE, [assignment, submission], Some(grade + 0.0), note.trim()),
            }
        })
    }

    /// Takes back the grade that made this revision, unless a later one stands. Returns what was undone.
    pub fn undo(&self, revision: i64) -> Result<Change> {
        self.changing(|| {
            let found = self.changes("id = ? AND action = ? AND NOT is_undone", params![revision, GRADE])?.pop();
            let change = found.ok_or_else(|| {
                CourseError::Conflict("that has been undone already, perhaps in another tab".to_owned())
            })?;
            let standing = "assignment = ? AND submission = ? AND action = ? AND NOT is_undone AND id > ? ORDER BY id";
            if let Some(later) =
                self.changes(standing, params![change.assignment, change.submission, GRADE, revision])?.pop()
            {
                return Err(Self::conflict(&later));
            }
            self.execute("UPDATE log SET is_undone = 1 WHERE id = ?", [revision])?;
            self.put("undid", [&change.assignment, &change.submission], change.was, "")?;
            self.check()?;
            Ok(change)
        })
    }

    /// Records an assignment's grades as seen by students, after which no model moves them. With `afresh`, those that
    /// were published before become what the model gives now. Nothing is published if the course has changed since
    /// the revision `seen`, which must be that of `standing`. Returns the number of grades.
    pub fn publish(&self, standing: &Standing, assignment: &str, afresh: bool, seen: i64) -> Result<usize> {
        let lines = standing.assignment(assignment)?.unpublished(afresh);
        self.changing(|| {
            if self.revision()? != seen || standing.revision() != seen {
                return Err(CourseError::Conflict(
                    "the course has changed since this page was shown: look again, and then publish".to_owned(),
                ));
            }
            for (submission, [grade, low, high]) in &lines {
                self.execute(
                    "REPLACE INTO published VALUES (?, ?, ?, ?, ?)",
                    params![assignment, submission, grade, low, high],
                )?;
            }
            let note = format!("{} grades{}", lines.len(), if afresh { ", afresh" } else { "" });
            self.record("published", [assignment, ""], [None; 2], &note).map(|_| lines.len())
        })
    }

    /// What the models' grades are rounded to.
    pub fn step(&self) -> Result<Option<f64>> {
        self.one("SELECT max(value) FROM settings WHERE name = 'step'", [])
    }

    /// Sets it, unless it has been set since the revision `seen`. Published grades stay as they are.
    pub fn set_step(&self, step: Option<f64>, seen: i64) -> Result<()> {
        if step.is_some_and(|step| !(0.01..=1e6).contains(&step)) {
            return Err(CourseError::Refused("give a step of 0.01 or more, such as 0.5".to_owned()));
        }
        self.changing(|| {
            if !self.changes("action = 'rounded' AND id > ?", [seen])?.is_empty() {
                let message = "the rounding has been changed, perhaps in another tab, so your change was not saved";
                return Err(CourseError::Conflict(message.to_owned()));
            }
            let was = self.step()?;
            self.execute("REPLACE INTO settings VALUES ('step', ?)", [step])?;
            self.record("rounded", ["", ""], [was, step], "").map(drop)
        })
    }
}
