//! The assignments and imports of a course of format 1, as records.

use std::collections::BTreeMap;
use std::sync::Arc;

use gradus_core::diagnostic::Kind;
use gradus_core::records::{Assignment, Points, Review, StaffGrade, Submission, Work};
use gradus_core::{Diagnostic, Scale, Scales};
use rusqlite::{Connection, Row, params};

use crate::error::{Result, StoreError};
use crate::import::{AssignmentKey, Digest, Import, ImportedAssignment, ImportedFile};
use crate::sql::columns::{self, for_each_row, query_all};

/// Format 1 put this before the remark on a row that was not used.
const SKIPPED_PREFIX: &str = "skipped: ";

/// The assignments of a course of format 1, which went by their names alone.
#[derive(Default)]
pub(super) struct Assignments {
    keys: BTreeMap<String, AssignmentKey>,
    /// Format 1 read every grade on its assignment's latest scales. One whose imports were removed has none.
    latest_scales: BTreeMap<String, Scales>,
}

impl Assignments {
    pub fn read(connection: &Connection) -> Result<Self> {
        let mut assignments = Self::default();
        for_each_row(connection, "SELECT * FROM scales ORDER BY id", [], |row| {
            let name: String = row.get("assignment")?;
            // Keys are given out in the order in which the assignments first came.
            let next = AssignmentKey(assignments.keys.len() as i64 + 1);
            assignments.keys.entry(name.clone()).or_insert(next);
            assignments.latest_scales.insert(name, read_scales(row)?);
            Ok(())
        })?;
        Ok(assignments)
    }

    /// A name whose imports were all removed gets a negative key, so that no later assignment inherits its history.
    pub fn key(&mut self, name: &str) -> AssignmentKey {
        let unused = AssignmentKey(-(self.keys.len() as i64 + 1));
        *self.keys.entry(name.to_owned()).or_insert(unused)
    }

    pub fn teacher_scale(&self, name: &str) -> Option<Scale> {
        self.latest_scales.get(name).map(|scales| scales.teacher)
    }
}

fn read_scales(row: &Row<'_>) -> Result<Scales> {
    columns::scales(row, "")?.ok_or_else(|| StoreError::damaged("an assignment has no scale"))
}

/// The imports that have not been removed, by number.
pub(super) fn read(connection: &Connection, assignments: &mut Assignments) -> Result<BTreeMap<i64, Import>> {
    let imports = query_all(connection, "SELECT * FROM imports", [], |row| {
        let number: i64 = row.get("id")?;
        Ok(Import {
            source: None,
            number,
            is_example: row.get("is_example")?,
            summary: row.get("summary")?,
            files: read_files(connection, number)?,
            diagnostics: read_remarks(connection, number)?,
            people: BTreeMap::new(),
            assignments: read_parts(connection, number, assignments)?,
        })
    })?;
    Ok(imports.into_iter().map(|import| (import.number, import)).collect())
}

fn read_files(connection: &Connection, import: i64) -> Result<Vec<ImportedFile>> {
    query_all(connection, "SELECT * FROM files WHERE import = ? ORDER BY rowid", [import], |row| {
        let name: String = row.get("name")?;
        Ok(ImportedFile::new(name, Digest(row.get("digest")?), serde_json::Value::Null))
    })
}

fn read_remarks(connection: &Connection, import: i64) -> Result<Vec<Diagnostic>> {
    query_all(connection, "SELECT text FROM remarks WHERE import = ? ORDER BY rowid", [import], |row| {
        let text: String = row.get("text")?;
        Ok(match text.strip_prefix(SKIPPED_PREFIX) {
            Some(reason) => Diagnostic::skipped(Kind::Other, reason),
            None => Diagnostic::warning(Kind::Other, text),
        })
    })
}

fn read_parts(connection: &Connection, import: i64, assignments: &mut Assignments) -> Result<Vec<ImportedAssignment>> {
    query_all(connection, "SELECT * FROM scales WHERE import = ? ORDER BY id", [import], |row| {
        let name: String = row.get("assignment")?;
        let mut records = read_records(connection, import, &name)?;
        records.scales = assignments.latest_scales.get(&name).copied();
        let mut part = ImportedAssignment::new(assignments.key(&name), name.as_str(), records);
        part.new_scales = Some(read_scales(row)?);
        // Format 1 matched a file's name for an assignment to the course's.
        part.name_in_files = name;
        Ok(part)
    })
}

fn read_records(connection: &Connection, import: i64, name: &str) -> Result<Assignment> {
    let mut records = Assignment::default();
    let query = "SELECT *, unixepoch(time) AS seconds FROM reviews WHERE import = ? AND assignment = ? ORDER BY id";
    for_each_row(connection, query, params![import, name], |row| {
        let id: Arc<str> = row.get("submission")?;
        add_review(records.submission_mut(id), row)
    })?;

    let query = "SELECT * FROM essays WHERE import = ? AND assignment = ? ORDER BY id";
    for_each_row(connection, query, params![import, name], |row| {
        let id: Arc<str> = row.get("submission")?;
        let mut work = Work::new(row.get::<_, Arc<str>>("text")?);
        work.unread = row.get("unread")?;
        records.submission_mut(id).work = Some(work);
        records.has_essays = true;
        Ok(())
    })?;

    let query = "SELECT text FROM materials WHERE import = ? AND assignment = ? ORDER BY rowid";
    records.material = query_all(connection, query, params![import, name], |row| Ok(row.get("text")?))?;
    Ok(records)
}

fn add_review(submission: &mut Submission, row: &Row<'_>) -> Result<()> {
    let authors: String = row.get("author")?;
    for author in authors.split(';').filter(|author| !author.is_empty()) {
        submission.add_author(author.into());
    }
    // A row with no grade says only that the submission exists.
    let Some(grade) = row.get("grade")? else { return Ok(()) };
    let role: String = row.get("role")?;
    let points = Points::from_summary(&row.get::<_, String>("criteria")?);
    let time = row.get("seconds")?;
    if role == "teacher" {
        let mut staff_grade = StaffGrade::new(grade);
        staff_grade.points = points.into();
        staff_grade.time = time;
        submission.staff_grade = Some(Box::new(staff_grade));
    } else {
        let mut review = Review::new(row.get::<_, Arc<str>>("grader")?, Some(grade));
        review.is_self_review = role == "self";
        review.points = points.into();
        review.time = time;
        submission.set_review(review);
    }
    Ok(())
}
