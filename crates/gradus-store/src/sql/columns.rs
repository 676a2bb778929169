//! Running statements, and the values that take several columns or a spelling of their own.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::Place;
use gradus_core::records::Adjustment;
use gradus_core::{Scale, Scales};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::decision::WorkKey;
use crate::error::{Result, StoreError};
use crate::import::AssignmentKey;

pub(crate) fn execute(connection: &Connection, statement: &str, parameters: impl Params) -> Result<()> {
    connection.prepare_cached(statement)?.execute(parameters)?;
    Ok(())
}

pub(crate) fn for_each_row(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    mut visit: impl FnMut(&Row<'_>) -> Result<()>,
) -> Result<()> {
    let mut statement = connection.prepare_cached(query)?;
    let mut rows = statement.query(parameters)?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}

pub(crate) fn query_all<T>(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    mut read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut values = Vec::new();
    for_each_row(connection, query, parameters, |row| {
        values.push(read(row)?);
        Ok(())
    })?;
    Ok(values)
}

/// The work in the columns `assignment` and `submission`.
pub(crate) fn work(row: &Row<'_>) -> Result<WorkKey> {
    Ok(WorkKey { assignment: AssignmentKey(row.get("assignment")?), submission: row.get("submission")? })
}

/// The adjustment in the column `change`, with its note in `note_column`.
pub(crate) fn adjustment(row: &Row<'_>, note_column: &str) -> Result<Adjustment> {
    let change = row.get::<_, String>("change")?.parse().map_err(StoreError::damaged)?;
    Ok(Adjustment::new(change, &row.get::<_, Option<String>>(note_column)?.unwrap_or_default()))
}

/// The scale in the columns `{prefix}min` and `{prefix}max`, unless they are null.
pub(crate) fn scale(row: &Row<'_>, prefix: &str) -> Result<Option<Scale>> {
    let min: Option<f64> = row.get(format!("{prefix}min").as_str())?;
    let max: Option<f64> = row.get(format!("{prefix}max").as_str())?;
    let Some((min, max)) = min.zip(max) else { return Ok(None) };
    Scale::new(min, max).map(Some).map_err(StoreError::damaged)
}

/// The peers' scale after `prefix`, and the teacher's after `{prefix}teacher_`.
pub(crate) fn scales(row: &Row<'_>, prefix: &str) -> Result<Option<Scales>> {
    let peer = scale(row, prefix)?;
    let teacher = scale(row, &format!("{prefix}teacher_"))?;
    Ok(peer.zip(teacher).map(|(peer, teacher)| Scales::new(peer, teacher)))
}

/// The serialised name of an enum's variant that has no fields.
pub(crate) fn to_word(variant: impl Serialize) -> Result<String> {
    serde_json::to_value(variant).and_then(serde_json::from_value).map_err(StoreError::damaged)
}

/// The inverse of [`to_word`].
pub(crate) fn from_word<T: DeserializeOwned>(word: String) -> Result<T> {
    serde_json::from_value(word.into()).map_err(StoreError::damaged)
}

pub(crate) fn to_json(value: impl Serialize) -> Result<String> {
    serde_json::to_string(&value).map_err(StoreError::damaged)
}

pub(crate) fn from_json<T: DeserializeOwned>(json: String) -> Result<T> {
    serde_json::from_str(&json).map_err(StoreError::damaged)
}

/// Shares one copy of each id and file name among all the rows that have it.
#[derive(Default)]
pub(crate) struct Interner {
    texts: HashSet<Arc<str>>,
    last_file: Option<Arc<Path>>,
}

impl Interner {
    pub fn text(&mut self, text: String) -> Arc<str> {
        if let Some(known) = self.texts.get(text.as_str()) {
            return Arc::clone(known);
        }
        let shared: Arc<str> = text.into();
        self.texts.insert(Arc::clone(&shared));
        shared
    }

    /// The place in the columns `file` and `row`.
    pub fn place(&mut self, row: &Row<'_>) -> Result<Option<Place>> {
        let Some(name) = row.get::<_, Option<String>>("file")? else { return Ok(None) };
        let same_file = self.last_file.take().filter(|file| file.as_os_str() == name.as_str());
        let file = same_file.unwrap_or_else(|| Path::new(&name).into());
        self.last_file = Some(Arc::clone(&file));
        Ok(Some(Place::new(file, row.get::<_, Option<u32>>("row")?)))
    }
}
