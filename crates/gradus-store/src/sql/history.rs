//! The table `history`.

use gradus_core::Scale;
use rusqlite::{Connection, Row, params};

use super::columns::{self, execute, from_word, query_all, to_word};
use crate::decision::Revision;
use crate::entry::{HistoryRow, PastGrade};
use crate::error::Result;

pub(super) fn insert(connection: &Connection, revision: Revision, row: &HistoryRow) -> Result<()> {
    let value = |grade: Option<PastGrade>| grade.map(|grade| grade.value);
    let min = |grade: Option<PastGrade>| grade?.scale.map(Scale::min);
    let max = |grade: Option<PastGrade>| grade?.scale.map(Scale::max);
    execute(
        connection,
        "INSERT INTO history (revision, assignment, assignment_name, submission, kind, was, was_min, was_max, now, \
         now_min, now_max, published, published_min, published_max, was_adjusted, now_adjusted) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            revision,
            row.work.assignment.0,
            row.assignment,
            &*row.work.submission,
            to_word(row.kind)?,
            value(row.was),
            min(row.was),
            max(row.was),
            value(row.now),
            min(row.now),
            max(row.now),
            value(row.published),
            min(row.published),
            max(row.published),
            row.adjustments.as_ref().map(|(was, _)| was),
            row.adjustments.as_ref().map(|(_, now)| now),
        ],
    )
}

pub(crate) fn of_submission(connection: &Connection, submission: &str) -> Result<Vec<(Revision, HistoryRow)>> {
    let query = "SELECT * FROM history WHERE submission = ? ORDER BY rowid";
    query_all(connection, query, [submission], |row| Ok((row.get("revision")?, read(row)?)))
}

pub(crate) fn of_revision(connection: &Connection, revision: Revision) -> Result<Vec<HistoryRow>> {
    query_all(connection, "SELECT * FROM history WHERE revision = ? ORDER BY rowid", [revision], read)
}

fn read(row: &Row<'_>) -> Result<HistoryRow> {
    Ok(HistoryRow {
        work: columns::work(row)?,
        assignment: row.get("assignment_name")?,
        kind: from_word(row.get("kind")?)?,
        was: read_grade(row, "was")?,
        now: read_grade(row, "now")?,
        published: read_grade(row, "published")?,
        adjustments: row.get::<_, Option<String>>("was_adjusted")?.zip(row.get("now_adjusted")?),
    })
}

fn read_grade(row: &Row<'_>, column: &str) -> Result<Option<PastGrade>> {
    let Some(value) = row.get(column)? else { return Ok(None) };
    Ok(Some(PastGrade { value, scale: columns::scale(row, &format!("{column}_"))? }))
}
