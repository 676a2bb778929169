//! The tables `connections`, `pulls` and `deliveries`.

use gradus_core::records::{Delivery, Id};
use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{execute, from_word, query_all, to_word};
use crate::decision::{PlatformLink, Revision};
use crate::error::Result;

pub(super) fn insert_link(connection: &Connection, revision: Revision, link: &PlatformLink) -> Result<()> {
    execute(
        connection,
        "INSERT INTO connections (revision, platform, site, course, course_name) VALUES (?, ?, ?, ?, ?)",
        params![revision, link.platform, link.site, link.course, link.course_name],
    )
}

pub(super) fn read_link(connection: &Connection, revision: Revision) -> Result<PlatformLink> {
    Ok(connection.query_row("SELECT * FROM connections WHERE revision = ?", [revision], |row| {
        Ok(PlatformLink {
            platform: row.get("platform")?,
            site: row.get("site")?,
            course: row.get("course")?,
            course_name: row.get("course_name")?,
        })
    })?)
}

pub(super) fn insert_source(connection: &Connection, revision: Revision, source: &str) -> Result<()> {
    execute(connection, "INSERT INTO pulls (revision, source) VALUES (?, ?)", params![revision, source])
}

pub(super) fn read_source(connection: &Connection, revision: Revision) -> Result<Option<String>> {
    let query = "SELECT source FROM pulls WHERE revision = ?";
    Ok(connection.query_row(query, [revision], |row| row.get("source")).optional()?)
}

pub(crate) fn insert_delivery(connection: &Connection, source: &str, delivery: &Delivery) -> Result<()> {
    let Delivery { stage, user, submission, grade, unrounded, out_of, feedback, .. } = delivery;
    execute(
        connection,
        "INSERT INTO deliveries (time, source, stage, user, submission, grade, unrounded, out_of, feedback) \
         VALUES (datetime(), ?, ?, ?, ?, ?, ?, ?, ?)",
        params![source, to_word(stage)?, user, submission, grade, unrounded, out_of, feedback],
    )
}

pub(crate) fn read_deliveries(connection: &Connection, source: &str) -> Result<Vec<Delivery>> {
    query_all(connection, "SELECT * FROM deliveries WHERE source = ? ORDER BY rowid", [source], |row| {
        let user: Id = row.get("user")?;
        let submission: Id = row.get("submission")?;
        let mut delivery = Delivery::new(from_word(row.get("stage")?)?, user, submission, row.get("out_of")?);
        delivery.grade = row.get("grade")?;
        delivery.unrounded = row.get("unrounded")?;
        delivery.feedback = row.get("feedback")?;
        Ok(delivery)
    })
}
