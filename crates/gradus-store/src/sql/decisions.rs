//! The table `decisions`.

use std::sync::Arc;

use gradus_core::Scale;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::columns::{self, execute, from_word, to_word};
use super::lists::{
    insert_points, insert_published, insert_struck, insert_weights, read_points, read_published, read_struck,
    read_weights,
};
use super::{imports, platform};
use crate::decision::{Decision, GradeDetails, Publication, Revision, ScaledGrade, WorkKey};
use crate::error::{Result, StoreError};
use crate::import::{AssignmentKey, Digest};

/// The column `kind`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Import,
    Grade,
    Exception,
    SecondMark,
    Adjust,
    HideComment,
    ShowComment,
    Moderate,
    Weigh,
    Invite,
    InviteSecondMarker,
    Strike,
    Publish,
    SetStep,
    SetScales,
    SetScoring,
    Rename,
    Join,
    RemoveAssignment,
    Connect,
    Disconnect,
    Push,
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
    change: Option<String>,
    comment: Option<&'a str>,
    digest: Option<Digest>,
    reviewing_share: Option<f64>,
    reviews_each: Option<usize>,
}

impl<'a> Columns<'a> {
    fn new(kind: Kind, assignment: impl Into<Option<AssignmentKey>>) -> Self {
        Self { kind, assignment: assignment.into(), ..Self::default() }
    }

    fn about(kind: Kind, work: &'a WorkKey) -> Self {
        Self { submission: Some(&work.submission), ..Self::new(kind, work.assignment) }
    }

    fn of(decision: &'a Decision) -> Self {
        match decision {
            Decision::Import(_) => Self::new(Kind::Import, None),
            Decision::Grade { work, grade, is_exception, details } => Self {
                grader: details.assistant.as_deref(),
                comment: details.comment.as_deref(),
                grade: Some(grade.value),
                teacher_scale: Some(grade.scale),
                ..Self::about(if *is_exception { Kind::Exception } else { Kind::Grade }, work)
            },
            Decision::SecondMark { work, grade, assistant } => Self {
                grader: Some(assistant),
                grade: Some(grade.value),
                teacher_scale: Some(grade.scale),
                ..Self::about(Kind::SecondMark, work)
            },
            Decision::Adjust { work, adjustment, scale } => Self {
                change: Some(adjustment.change.to_string()),
                comment: adjustment.note.as_deref(),
                teacher_scale: Some(*scale),
                ..Self::about(Kind::Adjust, work)
            },
            Decision::HideComment { work, grader, is_hidden } => Self {
                grader: Some(grader),
                ..Self::about(if *is_hidden { Kind::HideComment } else { Kind::ShowComment }, work)
            },
            Decision::Moderate { standard } => Self { grader: standard.as_deref(), ..Self::new(Kind::Moderate, None) },
            Decision::Weigh { reviewing_share, reviews_each, .. } => Self {
                reviewing_share: Some(*reviewing_share),
                reviews_each: *reviews_each,
                ..Self::new(Kind::Weigh, None)
            },
            Decision::Invite { name, digest, gives_second_marks } => Self {
                grader: Some(name),
                digest: Some(*digest),
                ..Self::new(if *gives_second_marks { Kind::InviteSecondMarker } else { Kind::Invite }, None)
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
            Decision::SetScoring { assignment, model_answer, encoder } => Self {
                comment: model_answer.as_deref(),
                name: encoder.as_deref(),
                ..Self::new(Kind::SetScoring, *assignment)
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
            Decision::Connect(_) => Self::new(Kind::Connect, None),
            Decision::Disconnect => Self::new(Kind::Disconnect, None),
            Decision::Push { assignment } => Self::new(Kind::Push, *assignment),
            Decision::Unrecorded => Self::new(Kind::Unrecorded, None),
        }
    }
}

pub(super) fn insert(connection: &Connection, revision: Revision, decision: &Decision) -> Result<()> {
    let columns = Columns::of(decision);
    execute(
        connection,
        "INSERT INTO decisions (revision, kind, assignment, submission, grader, grade, step, min, max, teacher_min, \
         teacher_max, name, joined_into, taken_back, change, comment, digest, reviewing_share, reviews_each) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
            columns.change,
            columns.comment,
            columns.digest.map(|digest| digest.0),
            columns.reviewing_share,
            columns.reviews_each.map(|count| u32::try_from(count).unwrap_or(u32::MAX)),
        ],
    )?;
    match decision {
        Decision::Import(import) => imports::insert(connection, revision, import),
        Decision::Publish { publication, .. } => insert_published(connection, revision, publication),
        Decision::Strike { works, .. } => insert_struck(connection, revision, works),
        Decision::Grade { details, .. } => insert_points(connection, revision, &details.points),
        Decision::Weigh { weights, .. } => insert_weights(connection, revision, weights),
        Decision::Connect(link) => platform::insert_link(connection, revision, link),
        _ => Ok(()),
    }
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
            details: Arc::new(GradeDetails {
                assistant: row.get("grader")?,
                comment: row.get("comment")?,
                points: read_points(connection, revision)?,
            }),
        },
        Kind::SecondMark => Decision::SecondMark {
            work: work.ok_or_else(|| lacks("submission"))?,
            grade: ScaledGrade { value: row.get("grade")?, scale: teacher_scale()? },
            assistant: row.get("grader")?,
        },
        Kind::Adjust => Decision::Adjust {
            work: work.ok_or_else(|| lacks("submission"))?,
            adjustment: columns::adjustment(row, "comment")?,
            scale: teacher_scale()?,
        },
        kind @ (Kind::HideComment | Kind::ShowComment) => Decision::HideComment {
            work: work.ok_or_else(|| lacks("submission"))?,
            grader: row.get("grader")?,
            is_hidden: matches!(kind, Kind::HideComment),
        },
        Kind::Moderate => Decision::Moderate { standard: row.get("grader")? },
        Kind::Weigh => Decision::Weigh {
            weights: read_weights(connection, revision)?,
            reviewing_share: row.get("reviewing_share")?,
            reviews_each: row.get::<_, Option<u32>>("reviews_each")?.map(|count| count as usize),
        },
        kind @ (Kind::Invite | Kind::InviteSecondMarker) => Decision::Invite {
            name: row.get("grader")?,
            digest: Digest(row.get("digest")?),
            gives_second_marks: matches!(kind, Kind::InviteSecondMarker),
        },
        Kind::Strike => Decision::Strike { grader: row.get("grader")?, works: read_struck(connection, revision)? },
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
        Kind::SetScoring => Decision::SetScoring {
            assignment: assignment()?,
            model_answer: row.get("comment")?,
            encoder: row.get("name")?,
        },
        Kind::Rename => Decision::Rename { assignment: assignment()?, name: row.get("name")? },
        Kind::Join => Decision::Join { assignment: assignment()?, into: AssignmentKey(row.get("joined_into")?) },
        Kind::RemoveAssignment => Decision::RemoveAssignment { assignment: assignment()? },
        Kind::Connect => Decision::Connect(Arc::new(platform::read_link(connection, revision)?)),
        Kind::Disconnect => Decision::Disconnect,
        Kind::Push => Decision::Push { assignment: assignment()? },
        Kind::TakeBack => Decision::TakeBack { revision: row.get("taken_back")?, only: work },
        Kind::Unrecorded => Decision::Unrecorded,
    })
}
