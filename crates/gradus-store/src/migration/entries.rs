//! The log of a course of format 1, as entries. Every line keeps its number, time and words.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use gradus_core::records::PublishedGrade;
use rusqlite::{Connection, Row};

use super::imports::{self, Assignments};
use crate::decision::{Decision, Publication, Revision, ScaledGrade, WorkKey};
use crate::entry::{Action, GradeKind, HistoryRow, LogLine, NewEntry, PastGrade};
use crate::error::{Result, StoreError};
use crate::import::Import;
use crate::sql::columns::{from_word, query_all};

/// One line of the old log, on its way to being an entry.
pub(super) struct MigratedEntry {
    pub revision: Revision,
    pub time: String,
    pub entry: NewEntry,
    /// Set on a grade that was undone, and on every line of an example class that has been removed.
    is_undone: bool,
}

pub(super) fn read(connection: &Connection) -> Result<Vec<MigratedEntry>> {
    let mut assignments = Assignments::read(connection)?;
    let imports = imports::read(connection, &mut assignments)?;
    let mut entries = query_all(connection, "SELECT * FROM log ORDER BY id", [], read_line)?;
    attach_imports(&mut entries, imports)?;
    attach_grades(&mut entries, &mut assignments);
    attach_publications(&mut entries, connection, &mut assignments)?;
    Ok(entries)
}

fn read_line(row: &Row<'_>) -> Result<MigratedEntry> {
    let mut line = LogLine::new(row.get::<_, String>("who")?, from_word(row.get("action")?)?);
    line.assignment = row.get("assignment")?;
    line.submission = row.get("submission")?;
    line.was = row.get("was")?;
    line.now = row.get("now")?;
    // One column held the teacher's note on a grade, and what was done otherwise.
    if line.action == Action::Graded {
        line.reason = row.get("note")?;
    } else {
        line.summary = row.get("note")?;
    }
    let decision = match line.action {
        Action::Rounded => Decision::SetStep { assignment: None, step: line.now },
        _ => Decision::Unrecorded,
    };
    Ok(MigratedEntry {
        revision: row.get("id")?,
        time: row.get("time")?,
        entry: NewEntry::new(line, decision),
        is_undone: row.get("is_undone")?,
    })
}

/// Imports were numbered from 1 and never renumbered, so the n-th line `imported` is that of import n.
fn attach_imports(entries: &mut [MigratedEntry], mut imports: BTreeMap<i64, Import>) -> Result<()> {
    let mut staff_grades = HashMap::new();
    let import_lines = entries.iter_mut().filter(|migrated| migrated.entry.line.action == Action::Imported);
    for (migrated, number) in import_lines.zip(1..) {
        if let Some(import) = imports.remove(&number) {
            migrated.entry.history = history_of_import(&import, &mut staff_grades);
            migrated.entry.decision = Decision::Import(Arc::new(import));
        }
    }
    if imports.is_empty() { Ok(()) } else { Err(StoreError::damaged("an import is missing from the log")) }
}

/// `staff_grades` has those of the imports before, and gets this one's.
fn history_of_import(import: &Import, staff_grades: &mut HashMap<WorkKey, PastGrade>) -> Vec<HistoryRow> {
    let mut rows = Vec::new();
    for part in &import.assignments {
        let scale = part.records.scales.map(|scales| scales.teacher);
        for (id, submission) in &part.records.submissions {
            let Some(staff_grade) = &submission.staff_grade else { continue };
            let work = WorkKey { assignment: part.key, submission: Arc::clone(id) };
            let now = PastGrade { value: staff_grade.grade, scale };
            let was = staff_grades.insert(work.clone(), now);
            if was != Some(now) {
                rows.push(HistoryRow { was, now: Some(now), ..HistoryRow::new(work, &part.name, GradeKind::Teacher) });
            }
        }
    }
    rows
}

/// Format 1 could undo only the latest standing grade of a submission, so each `undid` pairs with that one.
fn attach_grades(entries: &mut [MigratedEntry], assignments: &mut Assignments) {
    let mut standing_grades: HashMap<WorkKey, Vec<usize>> = HashMap::new();
    for index in 0..entries.len() {
        let line = &entries[index].entry.line;
        if !matches!(line.action, Action::Graded | Action::Undid) {
            continue;
        }
        let work =
            WorkKey { assignment: assignments.key(&line.assignment), submission: line.submission.as_str().into() };
        let standing = standing_grades.entry(work.clone()).or_default();
        let is_live = !entries[index].is_undone;
        if line.action == Action::Graded {
            standing.push(index);
            if is_live {
                decide_grade(&mut entries[index].entry, work, assignments);
            }
        } else if let Some(undone) = standing.pop().filter(|_| is_live) {
            decide_grade(&mut entries[undone].entry, work.clone(), assignments);
            let revision = entries[undone].revision;
            let entry = &mut entries[index].entry;
            entry.decision = Decision::TakeBack { revision, only: None };
            entry.history = vec![history_of_line(&entry.line, work, assignments)];
        }
    }
}

/// A grade whose assignment was removed has lost its scale and its work, so it stays in the history alone.
fn decide_grade(entry: &mut NewEntry, work: WorkKey, assignments: &Assignments) {
    entry.history = vec![history_of_line(&entry.line, work.clone(), assignments)];
    if let Some((value, scale)) = entry.line.now.zip(assignments.teacher_scale(&entry.line.assignment)) {
        entry.decision = Decision::Grade {
            work,
            grade: ScaledGrade { value, scale },
            is_exception: false,
            details: Default::default(),
        };
    }
}

fn history_of_line(line: &LogLine, work: WorkKey, assignments: &Assignments) -> HistoryRow {
    let scale = assignments.teacher_scale(&line.assignment);
    let past = |value: f64| PastGrade { value, scale };
    let row = HistoryRow::new(work, &line.assignment, GradeKind::Teacher);
    HistoryRow { was: line.was.map(past), now: line.now.map(past), ..row }
}

/// Format 1 kept only each student's last published grade, and not which line published it. All go to the last line.
fn attach_publications(
    entries: &mut [MigratedEntry],
    connection: &Connection,
    assignments: &mut Assignments,
) -> Result<()> {
    let query = "SELECT DISTINCT assignment FROM published ORDER BY assignment";
    let names: Vec<String> = query_all(connection, query, [], |row| Ok(row.get("assignment")?))?;
    for name in names {
        let is_its_line = |line: &LogLine| line.action == Action::Published && line.assignment == name;
        let index = entries.iter().rposition(|migrated| is_its_line(&migrated.entry.line));
        let index = index.ok_or_else(|| StoreError::damaged("a publication is missing from the log"))?;
        let step = step_before(&entries[..index]);

        let key = assignments.key(&name);
        let scale = assignments.teacher_scale(&name);
        let query = "SELECT * FROM published WHERE assignment = ? ORDER BY submission";
        let grades = query_all(connection, query, [&name], |row| {
            let work = WorkKey { assignment: key, submission: row.get("submission")? };
            let interval = (row.get("low")?, row.get("high")?);
            Ok((work, PublishedGrade::new(row.get("grade")?, Some(interval))))
        })?;

        let entry = &mut entries[index].entry;
        for (work, published) in &grades {
            let now = Some(PastGrade { value: published.grade, scale });
            entry.history.push(HistoryRow { now, ..HistoryRow::new(work.clone(), &name, GradeKind::Published) });
        }
        if let Some(scale) = scale {
            let publication = Arc::new(Publication::new(scale, step, grades));
            entry.decision = Decision::Publish { assignment: key, publication };
        }
    }
    Ok(())
}

fn step_before(earlier: &[MigratedEntry]) -> Option<f64> {
    let last_rounding = earlier.iter().rfind(|migrated| migrated.entry.line.action == Action::Rounded);
    last_rounding.and_then(|migrated| migrated.entry.line.now)
}
