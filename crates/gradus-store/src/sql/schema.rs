//! What marks a file as a course, and the making of its tables.

use rusqlite::Connection;

use super::columns::query_all;
use crate::error::Result;

/// The version of the format, in SQLite's `user_version`.
pub(crate) const FORMAT: u32 = 3;
/// The letters `grds`, in SQLite's `application_id`.
pub(crate) const APPLICATION_ID: i64 = 0x6772_6473;

/// The names of the file's own tables, the latest first.
pub(crate) fn table_names(connection: &Connection) -> Result<Vec<String>> {
    let query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid DESC";
    query_all(connection, query, [], |row| Ok(row.get("name")?))
}

/// Makes the tables in a file that has none, and marks it as a course.
pub(crate) fn create(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("schema.sql"))?;
    add_format_3(connection)
}

/// Brings the tables of format 2 to the present format. No row changes.
pub(crate) fn add_format_3(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("platform.sql"))?;
    for table in table_names(connection)? {
        for verb in ["update", "delete"] {
            connection.execute_batch(&format!(
                "CREATE TRIGGER IF NOT EXISTS never_{verb}_{table} BEFORE {verb} ON {table} \
                 BEGIN SELECT raise(ABORT, 'the rows of a course are never changed or deleted'); END"
            ))?;
        }
    }
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "user_version", FORMAT)?;
    Ok(())
}
