//! The tables `submissions`, `attachments`, `adjustments`, `authors`, `reviews` and `points`.

use std::collections::HashMap;
use std::sync::Arc;

use gradus_core::diagnostic::Place;
use gradus_core::records::{Assignment, Points, Review, StaffGrade, Submission, Work};
use rusqlite::{Connection, Row, params};

use super::columns::{self, Interner, execute, for_each_row};
use crate::error::Result;

/// The values of the column `role`.
const PEER: &str = "peer";
const SELF: &str = "self";
const STAFF: &str = "staff";
/// The values of an attachment's `kind`.
const FILE: &str = "file";
const LINK: &str = "link";

/// One row of `reviews` with its points: a student's review or a grade of the staff's.
struct ReviewColumns<'a> {
    role: &'static str,
    grader: Option<&'a str>,
    grade: Option<f64>,
    comment: Option<&'a str>,
    time: Option<i64>,
    place: Option<&'a Place>,
    points: &'a [Points],
}

impl<'a> ReviewColumns<'a> {
    fn of_review(review: &'a Review) -> Self {
        Self {
            role: if review.is_self_review { SELF } else { PEER },
            grader: Some(&review.grader),
            grade: review.grade,
            comment: review.comment.as_deref(),
            time: review.time,
            place: review.place.as_ref(),
            points: &review.points,
        }
    }

    fn of_staff_grade(staff_grade: &'a StaffGrade) -> Self {
        Self {
            role: STAFF,
            grader: staff_grade.grader.as_deref(),
            grade: Some(staff_grade.grade),
            comment: staff_grade.comment.as_deref(),
            time: staff_grade.time,
            place: staff_grade.place.as_ref(),
            points: &staff_grade.points,
        }
    }

    fn insert(&self, connection: &Connection, part: i64, submission: &str) -> Result<()> {
        let file = self.place.map(|place| place.file.to_string_lossy());
        let row = self.place.and_then(|place| place.row);
        execute(
            connection,
            "INSERT INTO reviews (part, submission, role, grader, grade, comment, time, file, row) \
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![part, submission, self.role, self.grader, self.grade, self.comment, self.time, file, row],
        )?;
        let review = connection.last_insert_rowid();
        for Points { criterion, points, comment, .. } in self.points {
            let statement = "INSERT INTO points (review, criterion, points, comment) VALUES (?, ?, ?, ?)";
            execute(connection, statement, params![review, criterion, points, comment])?;
        }
        Ok(())
    }
}

pub(super) fn insert(connection: &Connection, part: i64, id: &str, submission: &Submission) -> Result<()> {
    let work = submission.work.as_ref();
    execute(
        connection,
        "INSERT INTO submissions (part, submission, title, text, unread, participants) VALUES (?, ?, ?, ?, ?, ?)",
        params![
            part,
            id,
            work.and_then(|work| work.title.as_deref()),
            work.map(|work| &work.text),
            work.and_then(|work| work.unread.as_deref()),
            work.map(|work| work.participants.join(" ")),
        ],
    )?;
    for (kind, names) in work.iter().flat_map(|work| [(FILE, &work.files), (LINK, &work.links)]) {
        for name in names {
            let statement = "INSERT INTO attachments (part, submission, kind, name) VALUES (?, ?, ?, ?)";
            execute(connection, statement, params![part, id, kind, name])?;
        }
    }
    for adjustment in &submission.adjustments {
        let statement = "INSERT INTO adjustments (part, submission, change, note) VALUES (?, ?, ?, ?)";
        execute(connection, statement, params![part, id, adjustment.change.to_string(), adjustment.note])?;
    }
    for author in &submission.authors {
        let statement = "INSERT INTO authors (part, submission, person) VALUES (?, ?, ?)";
        execute(connection, statement, params![part, id, author])?;
    }
    for review in &submission.reviews {
        ReviewColumns::of_review(review).insert(connection, part, id)?;
    }
    match &submission.staff_grade {
        Some(staff_grade) => ReviewColumns::of_staff_grade(staff_grade).insert(connection, part, id),
        None => Ok(()),
    }
}

/// Reads a part's submissions, with their work and their reviews.
pub(super) fn read_into(
    records: &mut Assignment,
    connection: &Connection,
    part: i64,
    interner: &mut Interner,
) -> Result<()> {
    for_each_row(connection, "SELECT * FROM submissions WHERE part = ?", [part], |row| {
        let id = interner.text(row.get("submission")?);
        records.submission_mut(id).work = read_work(row)?;
        Ok(())
    })?;
    for_each_row(connection, "SELECT * FROM attachments WHERE part = ? ORDER BY rowid", [part], |row| {
        let work = records.submission_mut(interner.text(row.get("submission")?)).work.get_or_insert_default();
        let names = if row.get::<_, String>("kind")? == LINK { &mut work.links } else { &mut work.files };
        names.push(row.get("name")?);
        Ok(())
    })?;
    for_each_row(connection, "SELECT * FROM adjustments WHERE part = ? ORDER BY rowid", [part], |row| {
        let submission = records.submission_mut(interner.text(row.get("submission")?));
        submission.adjustments = [&submission.adjustments[..], &[columns::adjustment(row, "note")?]].concat().into();
        Ok(())
    })?;
    for_each_row(connection, "SELECT * FROM authors WHERE part = ?", [part], |row| {
        let id = interner.text(row.get("submission")?);
        records.submission_mut(id).add_author(interner.text(row.get("person")?));
        Ok(())
    })?;

    let mut points_by_review = read_points(connection, part, interner)?;
    for_each_row(connection, "SELECT * FROM reviews WHERE part = ? ORDER BY review", [part], |row| {
        let submission = records.submission_mut(interner.text(row.get("submission")?));
        let points = points_by_review.remove(&row.get("review")?).unwrap_or_default();
        let role: String = row.get("role")?;
        if role == STAFF {
            submission.staff_grade = Some(Box::new(read_staff_grade(row, points, interner)?));
        } else {
            let mut review = read_review(row, points, interner)?;
            review.is_self_review = role == SELF;
            submission.set_review(review);
        }
        Ok(())
    })
}

fn read_work(row: &Row<'_>) -> Result<Option<Work>> {
    let Some(text) = row.get::<_, Option<Arc<str>>>("text")? else { return Ok(None) };
    let mut work = Work::new(text);
    work.title = row.get("title")?;
    work.unread = row.get("unread")?;
    work.participants = row.get::<_, String>("participants")?.split_whitespace().map(str::to_owned).collect();
    Ok(Some(work))
}

fn read_points(connection: &Connection, part: i64, interner: &mut Interner) -> Result<HashMap<i64, Vec<Points>>> {
    // A term has half a million of these rows, so their columns are taken by position.
    let query = "SELECT review, criterion, points.points, points.comment FROM reviews JOIN points USING (review) \
                 WHERE part = ? ORDER BY reviews.review, points.rowid";
    let mut points_by_review: HashMap<i64, Vec<Points>> = HashMap::new();
    for_each_row(connection, query, [part], |row| {
        let mut points = Points::new(interner.text(row.get(1)?), row.get(2)?);
        points.comment = row.get(3)?;
        points_by_review.entry(row.get(0)?).or_default().push(points);
        Ok(())
    })?;
    Ok(points_by_review)
}

fn read_review(row: &Row<'_>, points: Vec<Points>, interner: &mut Interner) -> Result<Review> {
    let mut review = Review::new(interner.text(row.get("grader")?), row.get("grade")?);
    review.points = points.into();
    review.comment = row.get("comment")?;
    review.time = row.get("time")?;
    review.place = interner.place(row)?;
    Ok(review)
}

fn read_staff_grade(row: &Row<'_>, points: Vec<Points>, interner: &mut Interner) -> Result<StaffGrade> {
    let mut staff_grade = StaffGrade::new(row.get("grade")?);
    staff_grade.grader = row.get("grader")?;
    staff_grade.points = points.into();
    staff_grade.comment = row.get("comment")?;
    staff_grade.time = row.get("time")?;
    staff_grade.place = interner.place(row)?;
    Ok(staff_grade)
}
