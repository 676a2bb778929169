//! The tables `decisions`, `published` and `struck`.

use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::records::PublishedGrade;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::columns::{self, execute, from_word, query_all, to_word};
use super::imports;
use crate::decision::{Decision, Publication, Revision, ScaledGrade, WorkKey};
use crate::error::{Result, StoreError};
use crate::import::AssignmentKey;

/// The column `kind`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Import,
    Grade,
    Exception,
    Strike,
    Publish,
    SetStep,
    SetScales,
    Rename,
    Join,
    RemoveAssignment,
    TakeBack,
    #[default]
    Unrecorded,
}

/// One row of `decisions`.
#[derive(Default)]
struct Columns<'a> {
    kind: Kind,
    assignment: Option<AssignmentKey>,
    submission: Option<&'a str>,
    grader: Option<&'a str>,
    grade: Option<f64>,
    step: Option<f64>,
    peer_scale: Option<Scale>,
    teacher_scale: Option<Scale>,
    name: Option<&'a str>,
    joined_into: Option<AssignmentKey>,
    taken_back: Option<Revision>,
}

impl<'a> Columns<'a> {
    fn new(kind: Kind, assignment: impl Into<Option<AssignmentKey>>) -> Self {
        Self { kind, assignment: assignment.into(), ..Self::default() }
    }

    fn of(decision: &'a Decision) -> Self {
        match decision {
            Decision::Import(_) => Self::new(Kind::Import, None),
            Decision::Grade { work, grade, is_exception } => Self {
                submission: Some(&work.submission),
                grade: Some(grade.value),
                teacher_scale: Some(grade.scale),
                ..Self::new(if *is_exception { Kind::Exception } else { Kind::Grade }, work.assignment)
            },
            Decision::Strike { grader, .. } => Self { grader: Some(grader), ..Self::new(Kind::Strike, None) },
            Decision::Publish { assignment, publication } => Self {
                step: publication.step,
                teacher_scale: Some(publication.scale),
                ..Self::new(Kind::Publish, *assignment)
            },
            Decision::SetStep { assignment, step } => Self { step: *step, ..Self::new(Kind::SetStep, *assignment) },
            Decision::SetScales { assignment, scales } => Self {
                peer_scale: Some(scales.peer),
                teacher_scale: Some(scales.teacher),
                ..Self::new(Kind::SetScales, *assignment)
            },
            Decision::Rename { assignment, name } => Self { name: Some(name), ..Self::new(Kind::Rename, *assignment) },
            Decision::Join { assignment, into } => {
                Self { joined_into: Some(*into), ..Self::new(Kind::Join, *assignment) }
            }
            Decision::RemoveAssignment { assignment } => Self::new(Kind::RemoveAssignment, *assignment),
            Decision::TakeBack { revision, only } => Self {
                submission: only.as_ref().map(|work| &*work.submission),
                taken_back: Some(*revision),
                ..Self::new(Kind::TakeBack, only.as_ref().map(|work| work.assignment))
            },
            Decision::Unrecorded => Self::new(Kind::Unrecorded, None),
        }
    }
}

pub(super) fn insert(connection: &Connection, revision: Revision, decision: &Decision) -> Result<()> {
    let columns = Columns::of(decision);
    execute(
        connection,
        "INSERT INTO decisions (revision, kind, assignment, submission, grader, grade, step, min, max, teacher_min, \
         teacher_max, name, joined_into, taken_back) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            revision,
            to_word(columns.kind)?,
            columns.assignment.map(|key| key.0),
            columns.submission,
            columns.grader,
            columns.grade,
            columns.step,
            columns.peer_scale.map(Scale::min),
            columns.peer_scale.map(Scale::max),
            columns.teacher_scale.map(Scale::min),
            columns.teacher_scale.map(Scale::max),
            columns.name,
            columns.joined_into.map(|key| key.0),
            columns.taken_back,
        ],
    )?;
    match decision {
        Decision::Import(import) => imports::insert(connection, revision, import),
        Decision::Publish { publication, .. } => insert_published(connection, revision, publication),
        Decision::Strike { works, .. } => insert_struck(connection, revision, works),
        _ => Ok(()),
    }
}

fn insert_struck(connection: &Connection, revision: Revision, works: &[WorkKey]) -> Result<()> {
    for work in works {
        let statement = "INSERT INTO struck (revision, assignment, submission) VALUES (?, ?, ?)";
        execute(connection, statement, params![revision, work.assignment.0, &*work.submission])?;
    }
    Ok(())
}

fn insert_published(connection: &Connection, revision: Revision, publication: &Publication) -> Result<()> {
    for (work, published) in &publication.grades {
        let (low, high) = published.interval.unzip();
        let explanation = published.explanation.as_deref();
        execute(
            connection,
            "INSERT INTO published (revision, assignment, submission, grade, low, high, explanation) \
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![revision, work.assignment.0, &*work.submission, published.grade, low, high, explanation],
        )?;
    }
    Ok(())
}

/// Reads a row of `decisions`, whose `submission` the query calls `decided_submission`.
pub(super) fn read(connection: &Connection, row: &Row<'_>) -> Result<Decision> {
    let revision: Revision = row.get("revision")?;
    let lacks = |what: &str| StoreError::damaged(format_args!("decision {revision} has no {what}"));
    let key = row.get::<_, Option<i64>>("assignment")?.map(AssignmentKey);
    let submission: Option<String> = row.get("decided_submission")?;
    let work = key.zip(submission).map(|(assignment, id)| WorkKey { assignment, submission: id.into() });
    let assignment = || key.ok_or_else(|| lacks("assignment"));
    let teacher_scale = || columns::scale(row, "teacher_")?.ok_or_else(|| lacks("scale"));

    Ok(match from_word(row.get("kind")?)? {
        Kind::Import => Decision::Import(Arc::new(imports::read(connection, revision)?)),
        kind @ (Kind::Grade | Kind::Exception) => Decision::Grade {
            work: work.ok_or_else(|| lacks("submission"))?,
            grade: ScaledGrade { value: row.get("grade")?, scale: teacher_scale()? },
            is_exception: matches!(kind, Kind::Exception),
        },
        Kind::Strike => {
            let query = "SELECT * FROM struck WHERE revision = ? ORDER BY rowid";
            let works = query_all(connection, query, [revision], columns::work)?;
            Decision::Strike { grader: row.get("grader")?, works }
        }
        Kind::Publish => {
            let grades = read_published(connection, revision)?;
            let publication = Publication::new(teacher_scale()?, row.get("step")?, grades);
            Decision::Publish { assignment: assignment()?, publication: Arc::new(publication) }
        }
        Kind::SetStep => Decision::SetStep { assignment: key, step: row.get("step")? },
        Kind::SetScales => Decision::SetScales {
            assignment: assignment()?,
            scales: columns::scales(row, "")?.ok_or_else(|| lacks("scales"))?,
        },
        Kind::Rename => Decision::Rename { assignment: assignment()?, name: row.get("name")? },
        Kind::Join => Decision::Join { assignment: assignment()?, into: AssignmentKey(row.get("joined_into")?) },
        Kind::RemoveAssignment => Decision::RemoveAssignment { assignment: assignment()? },
        Kind::TakeBack => Decision::TakeBack { revision: row.get("taken_back")?, only: work },
        Kind::Unrecorded => Decision::Unrecorded,
    })
}

fn read_published(connection: &Connection, revision: Revision) -> Result<Vec<(WorkKey, PublishedGrade)>> {
    query_all(connection, "SELECT * FROM published WHERE revision = ? ORDER BY rowid", [revision], |row| {
        let low: Option<f64> = row.get("low")?;
        let high: Option<f64> = row.get("high")?;
        let mut published = PublishedGrade::new(row.get("grade")?, low.zip(high));
        published.explanation = row.get("explanation")?;
        Ok((columns::work(row)?, published))
    })
}
