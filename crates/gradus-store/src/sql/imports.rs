//! The tables `imports`, `contents`, `files`, `diagnostics` and `people`.

use gradus_core::Diagnostic;
use gradus_core::records::{Id, Person};
use rusqlite::{Connection, OptionalExtension, params};

use super::columns::{Interner, execute, from_json, from_word, query_all, to_json, to_word};
use super::{parts, platform};
use crate::decision::Revision;
use crate::error::Result;
use crate::import::{Digest, Import, ImportedFile};

pub(super) fn insert_contents(connection: &Connection, bytes: &[u8]) -> Result<()> {
    let statement = "INSERT INTO contents (digest, bytes) VALUES (?, ?) ON CONFLICT DO NOTHING";
    execute(connection, statement, params![Digest::of(bytes).0, bytes])
}

pub(crate) fn read_contents(connection: &Connection, digest: Digest) -> Result<Option<Vec<u8>>> {
    let query = "SELECT bytes FROM contents WHERE digest = ?";
    Ok(connection.query_row(query, [digest.0], |row| row.get("bytes")).optional()?)
}

pub(crate) fn has_contents(connection: &Connection, digest: Digest) -> Result<bool> {
    Ok(connection.prepare_cached("SELECT 1 FROM contents WHERE digest = ?")?.exists([digest.0])?)
}

pub(super) fn insert(connection: &Connection, revision: Revision, import: &Import) -> Result<()> {
    execute(
        connection,
        "INSERT INTO imports (revision, number, is_example, summary) VALUES (?, ?, ?, ?)",
        params![revision, import.number, import.is_example, import.summary],
    )?;
    if let Some(source) = &import.source {
        platform::insert_source(connection, revision, source)?;
    }
    for file in &import.files {
        execute(
            connection,
            "INSERT INTO files (revision, name, digest, settings) VALUES (?, ?, ?, ?)",
            params![revision, file.name, file.digest.0, to_json(&file.settings)?],
        )?;
    }
    for diagnostic in &import.diagnostics {
        insert_diagnostic(connection, revision, diagnostic)?;
    }
    for (id, person) in &import.people {
        execute(
            connection,
            "INSERT INTO people (revision, id, name, address, other_ids) VALUES (?, ?, ?, ?, ?)",
            params![revision, id, person.name, person.address, to_json(&person.other_ids)?],
        )?;
    }
    for assignment in &import.assignments {
        parts::insert(connection, revision, assignment)?;
    }
    Ok(())
}

fn insert_diagnostic(connection: &Connection, revision: Revision, diagnostic: &Diagnostic) -> Result<()> {
    let place = diagnostic.place.as_ref();
    execute(
        connection,
        "INSERT INTO diagnostics (revision, severity, kind, file, row, message, advice, remedy) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            revision,
            to_word(diagnostic.severity)?,
            to_word(diagnostic.kind)?,
            place.map(|place| place.file.to_string_lossy()),
            place.and_then(|place| place.row),
            diagnostic.message,
            diagnostic.advice,
            diagnostic.remedy.as_ref().map(to_json).transpose()?,
        ],
    )
}

pub(super) fn read(connection: &Connection, revision: Revision) -> Result<Import> {
    let mut interner = Interner::default();
    let mut import = connection.query_row("SELECT * FROM imports WHERE revision = ?", [revision], |row| {
        Ok(Import {
            number: row.get("number")?,
            is_example: row.get("is_example")?,
            summary: row.get("summary")?,
            ..Import::default()
        })
    })?;
    import.source = platform::read_source(connection, revision)?;
    import.files = read_files(connection, revision)?;
    import.diagnostics = read_diagnostics(connection, revision, &mut interner)?;
    import.people = read_people(connection, revision, &mut interner)?.into_iter().collect();
    import.assignments = parts::read_all(connection, revision, &mut interner)?;
    Ok(import)
}

fn read_files(connection: &Connection, revision: Revision) -> Result<Vec<ImportedFile>> {
    query_all(connection, "SELECT * FROM files WHERE revision = ? ORDER BY rowid", [revision], |row| {
        Ok(ImportedFile {
            name: row.get("name")?,
            digest: Digest(row.get("digest")?),
            settings: from_json(row.get("settings")?)?,
        })
    })
}

fn read_diagnostics(connection: &Connection, revision: Revision, interner: &mut Interner) -> Result<Vec<Diagnostic>> {
    query_all(connection, "SELECT * FROM diagnostics WHERE revision = ? ORDER BY rowid", [revision], |row| {
        let severity = from_word(row.get("severity")?)?;
        let kind = from_word(row.get("kind")?)?;
        let message: String = row.get("message")?;
        let remedy: Option<String> = row.get("remedy")?;
        let mut diagnostic = Diagnostic::new(severity, kind, message).at(interner.place(row)?);
        diagnostic.advice = row.get("advice")?;
        // A later version may know more remedies, and the message stands without one.
        diagnostic.remedy = remedy.and_then(|remedy| from_json(remedy).ok());
        Ok(diagnostic)
    })
}

fn read_people(connection: &Connection, revision: Revision, interner: &mut Interner) -> Result<Vec<(Id, Person)>> {
    query_all(connection, "SELECT * FROM people WHERE revision = ?", [revision], |row| {
        let mut person = Person::default();
        person.name = row.get("name")?;
        person.address = row.get("address")?;
        person.other_ids = from_json(row.get("other_ids")?)?;
        Ok((interner.text(row.get("id")?), person))
    })
}
