//! The lists that some decisions have: the tables `struck`, `published`, `typed_points` and `weights`.

use gradus_core::records::{Points, PublishedGrade};
use rusqlite::{Connection, params};

use super::columns::{self, execute, query_all};
use crate::decision::{Publication, Revision, WorkKey};
use crate::error::Result;
use crate::import::AssignmentKey;

pub(super) fn insert_struck(connection: &Connection, revision: Revision, works: &[WorkKey]) -> Result<()> {
    for work in works {
        let statement = "INSERT INTO struck (revision, assignment, submission) VALUES (?, ?, ?)";
        execute(connection, statement, params![revision, work.assignment.0, &*work.submission])?;
    }
    Ok(())
}

pub(super) fn insert_published(connection: &Connection, revision: Revision, publication: &Publication) -> Result<()> {
    for (work, published) in &publication.grades {
        let (low, high) = published.interval.unzip();
        let explanation = published.explanation.as_deref();
        execute(
            connection,
            "INSERT INTO published (revision, assignment, submission, grade, low, high, explanation, before_adjustment, \
             is_bare_zero, unmoderated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                revision,
                work.assignment.0,
                &*work.submission,
                published.grade,
                low,
                high,
                explanation,
                published.before,
                published.is_bare_zero,
                published.unmoderated
            ],
        )?;
    }
    Ok(())
}

pub(super) fn read_published(connection: &Connection, revision: Revision) -> Result<Vec<(WorkKey, PublishedGrade)>> {
    query_all(connection, "SELECT * FROM published WHERE revision = ? ORDER BY rowid", [revision], |row| {
        let low: Option<f64> = row.get("low")?;
        let high: Option<f64> = row.get("high")?;
        let mut published = PublishedGrade::new(row.get("grade")?, low.zip(high));
        published.explanation = row.get("explanation")?;
        published.before = row.get("before_adjustment")?;
        published.is_bare_zero = row.get("is_bare_zero")?;
        published.unmoderated = row.get("unmoderated")?;
        Ok((columns::work(row)?, published))
    })
}

pub(super) fn read_struck(connection: &Connection, revision: Revision) -> Result<Vec<WorkKey>> {
    query_all(connection, "SELECT * FROM struck WHERE revision = ? ORDER BY rowid", [revision], columns::work)
}

pub(super) fn insert_points(connection: &Connection, revision: Revision, all: &[Points]) -> Result<()> {
    for Points { criterion, points, .. } in all {
        let statement = "INSERT INTO typed_points (revision, criterion, points) VALUES (?, ?, ?)";
        execute(connection, statement, params![revision, criterion, points])?;
    }
    Ok(())
}

pub(super) fn read_points(connection: &Connection, revision: Revision) -> Result<Vec<Points>> {
    query_all(connection, "SELECT * FROM typed_points WHERE revision = ? ORDER BY rowid", [revision], |row| {
        Ok(Points::new(row.get::<_, String>("criterion")?, row.get("points")?))
    })
}

pub(super) fn insert_weights(
    connection: &Connection,
    revision: Revision,
    weights: &[(AssignmentKey, f64)],
) -> Result<()> {
    for (key, weight) in weights {
        let statement = "INSERT INTO weights (revision, assignment, weight) VALUES (?, ?, ?)";
        execute(connection, statement, params![revision, key.0, weight])?;
    }
    Ok(())
}

pub(super) fn read_weights(connection: &Connection, revision: Revision) -> Result<Vec<(AssignmentKey, f64)>> {
    query_all(connection, "SELECT * FROM weights WHERE revision = ? ORDER BY rowid", [revision], |row| {
        Ok((AssignmentKey(row.get("assignment")?), row.get("weight")?))
    })
}
