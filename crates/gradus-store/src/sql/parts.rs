//! What one import brings to one assignment, apart from the submissions: the table `parts` and its small tables.

use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::records::{AllocatedReview, Assignment, Criterion, ScoredExample};
use rusqlite::{Connection, Row, params};

use super::columns::{self, Interner, execute, query_all};
use super::submissions;
use crate::decision::Revision;
use crate::error::Result;
use crate::import::{AssignmentKey, ImportedAssignment};

pub(super) fn insert(connection: &Connection, revision: Revision, imported: &ImportedAssignment) -> Result<()> {
    let records = &imported.records;
    execute(
        connection,
        "INSERT INTO parts (revision, assignment, assignment_name, name_in_files, min, max, teacher_min, teacher_max, \
         new_min, new_max, new_teacher_min, new_teacher_max, is_scale_assumed, has_essays, is_summed_by_rubric) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            revision,
            imported.key.0,
            imported.name,
            imported.name_in_files,
            records.scales.map(|scales| scales.peer.min()),
            records.scales.map(|scales| scales.peer.max()),
            records.scales.map(|scales| scales.teacher.min()),
            records.scales.map(|scales| scales.teacher.max()),
            imported.new_scales.map(|scales| scales.peer.min()),
            imported.new_scales.map(|scales| scales.peer.max()),
            imported.new_scales.map(|scales| scales.teacher.min()),
            imported.new_scales.map(|scales| scales.teacher.max()),
            records.is_scale_assumed,
            records.has_essays,
            records.is_summed_by_rubric,
        ],
    )?;
    let part = connection.last_insert_rowid();
    for submission in &imported.withdrawn_staff_grades {
        let statement = "INSERT INTO withdrawn_staff_grades (part, submission) VALUES (?, ?)";
        execute(connection, statement, params![part, submission])?;
    }
    insert_records(connection, part, records)
}

fn insert_records(connection: &Connection, part: i64, records: &Assignment) -> Result<()> {
    for Criterion { name, scale, weight, .. } in &records.rubric {
        let statement = "INSERT INTO criteria (part, name, min, max, weight) VALUES (?, ?, ?, ?, ?)";
        execute(connection, statement, params![part, name, scale.map(Scale::min), scale.map(Scale::max), weight])?;
    }
    for (person, group) in &records.groups {
        let statement = "INSERT INTO members (part, person, group_id) VALUES (?, ?, ?)";
        execute(connection, statement, params![part, person, group])?;
    }
    for AllocatedReview { submission, grader, code, .. } in &records.allocation {
        let statement = "INSERT INTO allocated (part, submission, grader, code) VALUES (?, ?, ?, ?)";
        execute(connection, statement, params![part, submission, grader, code])?;
    }
    for text in &records.material {
        execute(connection, "INSERT INTO materials (part, text) VALUES (?, ?)", params![part, text])?;
    }
    for ScoredExample { id, text, grade, .. } in &records.examples {
        let statement = "INSERT INTO examples (part, id, text, grade) VALUES (?, ?, ?, ?)";
        execute(connection, statement, params![part, id, text, grade])?;
    }
    for (id, submission) in &records.submissions {
        submissions::insert(connection, part, id, submission)?;
    }
    Ok(())
}

pub(super) fn read_all(
    connection: &Connection,
    revision: Revision,
    interner: &mut Interner,
) -> Result<Vec<ImportedAssignment>> {
    query_all(connection, "SELECT * FROM parts WHERE revision = ? ORDER BY part", [revision], |row| {
        let part: i64 = row.get("part")?;
        let query = "SELECT submission FROM withdrawn_staff_grades WHERE part = ? ORDER BY rowid";
        Ok(ImportedAssignment {
            key: AssignmentKey(row.get("assignment")?),
            name: row.get("assignment_name")?,
            name_in_files: row.get("name_in_files")?,
            new_scales: columns::scales(row, "new_")?,
            records: Arc::new(read_records(connection, row, interner)?),
            withdrawn_staff_grades: query_all(connection, query, [part], |row| Ok(row.get("submission")?))?,
        })
    })
}

fn read_records(connection: &Connection, part_row: &Row<'_>, interner: &mut Interner) -> Result<Assignment> {
    let part: i64 = part_row.get("part")?;
    let rows_of = |table: &str| format!("SELECT * FROM {table} WHERE part = ? ORDER BY rowid");

    let mut records = Assignment::default();
    records.scales = columns::scales(part_row, "")?;
    records.is_scale_assumed = part_row.get("is_scale_assumed")?;
    records.has_essays = part_row.get("has_essays")?;
    records.is_summed_by_rubric = part_row.get("is_summed_by_rubric")?;
    records.allocation = query_all(connection, &rows_of("allocated"), [part], |row| {
        let [submission, grader, code] = ["submission", "grader", "code"].map(|column| row.get::<_, String>(column));
        Ok(AllocatedReview::new(interner.text(submission?), interner.text(grader?), interner.text(code?)))
    })?;
    records.rubric = query_all(connection, &rows_of("criteria"), [part], |row| {
        let mut criterion = Criterion::new(interner.text(row.get("name")?));
        criterion.scale = columns::scale(row, "")?;
        criterion.weight = row.get("weight")?;
        Ok(criterion)
    })?;
    let members = query_all(connection, &rows_of("members"), [part], |row| {
        Ok((interner.text(row.get("person")?), interner.text(row.get("group_id")?)))
    })?;
    records.groups = members.into_iter().collect();
    records.material = query_all(connection, &rows_of("materials"), [part], |row| Ok(row.get("text")?))?;
    records.examples = query_all(connection, &rows_of("examples"), [part], |row| {
        let id: String = row.get("id")?;
        let text: String = row.get("text")?;
        Ok(ScoredExample::new(id, text, row.get("grade")?))
    })?;
    submissions::read_into(&mut records, connection, part, interner)?;
    Ok(records)
}
