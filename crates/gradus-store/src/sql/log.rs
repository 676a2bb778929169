//! The table `log`, and through it whole entries.

use rusqlite::{Connection, Row, params};

use super::columns::{execute, from_word, query_all};
use super::{decisions, history, imports};
use crate::decision::Revision;
use crate::entry::{Entry, LogLine, NewEntry};
use crate::error::Result;

pub(crate) fn last_revision(connection: &Connection) -> Result<Revision> {
    let mut statement = connection.prepare_cached("SELECT coalesce(max(revision), 0) FROM log")?;
    Ok(statement.query_row([], |row| row.get(0))?)
}

/// Writes an entry to all of its tables. Without a time, it gets the present one.
pub(crate) fn insert(connection: &Connection, revision: Revision, time: Option<&str>, entry: &NewEntry) -> Result<()> {
    let LogLine { who, action, assignment, submission, was, now, summary, reason } = &entry.line;
    execute(
        connection,
        "INSERT INTO log (revision, time, who, action, assignment_name, submission, was, now, summary, reason) \
         VALUES (?, coalesce(?, datetime()), ?, ?, ?, ?, ?, ?, ?, ?)",
        params![revision, time, who, action.name(), assignment, submission, was, now, summary, reason],
    )?;
    decisions::insert(connection, revision, &entry.decision)?;
    for row in &entry.history {
        history::insert(connection, revision, row)?;
    }
    for bytes in &entry.files {
        imports::insert_contents(connection, bytes)?;
    }
    Ok(())
}

pub(crate) fn entries_after(connection: &Connection, revision: Revision) -> Result<Vec<Entry>> {
    let query = "SELECT log.*, kind, assignment, decisions.submission AS decided_submission, grader, grade, step, \
                 min, max, teacher_min, teacher_max, name, joined_into, taken_back, change, comment, digest, \
                 reviewing_share, reviews_each \
                 FROM log JOIN decisions USING (revision) WHERE revision > ? ORDER BY revision";
    query_all(connection, query, [revision], |row| {
        Ok(Entry {
            revision: row.get("revision")?,
            time: row.get("time")?,
            line: read_line(row)?,
            decision: decisions::read(connection, row)?,
        })
    })
}

fn read_line(row: &Row<'_>) -> Result<LogLine> {
    Ok(LogLine {
        who: row.get("who")?,
        action: from_word(row.get("action")?)?,
        assignment: row.get("assignment_name")?,
        submission: row.get("submission")?,
        was: row.get("was")?,
        now: row.get("now")?,
        summary: row.get("summary")?,
        reason: row.get("reason")?,
    })
}
