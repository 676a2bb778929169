//! Copies a course of format 1, and then rewrites it in one transaction.

use std::fs::File;
use std::path::Path;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tempfile::NamedTempFile;

use super::entries;
use crate::error::{Result, StoreError};
use crate::sql::{log, schema};

/// The copy, beside the course's file. Under the usual name, the earlier gradus opens it.
const COPY_NAME: &str = "course.format-1.sqlite";
/// How often to copy again, while another program keeps writing to the course.
const MAX_ATTEMPTS: usize = 5;

/// If the program is killed at any point, SQLite's journal brings the file back to format 1.
pub(crate) fn from_format_1(connection: &Connection, file: &Path) -> Result<()> {
    for _ in 0..MAX_ATTEMPTS {
        // The copy is made before the lock is taken, since on Unix closing any handle of a file drops its locks.
        let version_copied = pragma(connection, "data_version")?;
        let copy = copy_beside(file)?;

        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        let is_migrated_by_another = pragma(connection, "user_version")? != 1;
        if is_migrated_by_another {
            return Ok(());
        }
        if pragma(connection, "data_version")? == version_copied {
            copy.persist(file.with_file_name(COPY_NAME)).map_err(|failure| failure.error)?;
            rewrite(connection)?;
            transaction.commit()?;
            tracing::info!(file = %file.display(), "migrated from format 1");
            return Ok(());
        }
    }
    Err(StoreError::Other("another program keeps changing it".to_owned()))
}

fn pragma(connection: &Connection, name: &str) -> Result<i64> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

fn copy_beside(file: &Path) -> Result<NamedTempFile> {
    let mut copy = NamedTempFile::new_in(file.parent().unwrap_or(Path::new(".")))?;
    std::io::copy(&mut File::open(file)?, &mut copy)?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

fn rewrite(connection: &Connection) -> Result<()> {
    let entries = entries::read(connection)?;
    for table in schema::table_names(connection)? {
        connection.execute_batch(&format!("DROP TABLE \"{}\"", table.replace('"', "\"\"")))?;
    }
    schema::create(connection)?;
    for migrated in &entries {
        log::insert(connection, migrated.revision, Some(&migrated.time), &migrated.entry)?;
    }
    Ok(())
}
