//! Opening a course's file, and what can be asked of it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use gradus_core::records::Delivery;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use crate::decision::Revision;
use crate::entry::{Entry, HistoryRow, NewEntry};
use crate::error::{Result, StoreError};
use crate::import::Digest;
use crate::migration;
use crate::sql::schema::{self, APPLICATION_ID, FORMAT};
use crate::sql::{history, imports, log, platform};

const FILE_NAME: &str = "course.sqlite";
/// How long to wait for another program that is writing to the file.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// Room for every statement of this crate, so that none is prepared twice.
const CACHED_STATEMENTS: usize = 64;

/// What an SQLite file turns out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Empty,
    Course { format: u32 },
    SomethingElse,
}

/// One course's file. Entries can be appended and read, and never changed.
#[derive(Debug)]
pub struct Store {
    connection: Connection,
    folder: PathBuf,
}

impl Store {
    /// Whether this is a course's folder.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).is_file()
    }

    /// Opens a course that exists, and migrates it if it is of an earlier format.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(folder, OpenFlags::empty())
    }

    /// Opens a course as [`open`](Self::open) does, or starts an empty one.
    pub fn create(folder: &Path) -> Result<Self> {
        if folder.exists() && !folder.is_dir() {
            return Err(StoreError::NoFolder(folder.to_owned()));
        }
        let mut builder = std::fs::DirBuilder::new();
        // Grades are for the teacher's eyes.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        Self::connect(folder, OpenFlags::SQLITE_OPEN_CREATE)
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        let file = folder.join(FILE_NAME);
        let connection = Connection::open_with_flags(&file, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(LOCK_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let store = Self { connection, folder: folder.to_owned() };

        let found = store.inspect()?;
        if found == Found::SomethingElse {
            return Err(StoreError::NoCourse(file));
        }
        // The default journal is gone after each change, so a copy of the one file is a whole backup.
        store.connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA")?;
        match found {
            Found::Course { format: FORMAT } => {}
            Found::Course { format: 1 } => migration::from_format_1(&store.connection, &file)?,
            Found::Course { format: 2 } => store.migrate_format_2()?,
            Found::Course { format } if format > FORMAT => return Err(StoreError::Newer { file, format }),
            Found::Empty if flags.contains(OpenFlags::SQLITE_OPEN_CREATE) => store.create_tables()?,
            _ => return Err(StoreError::NoCourse(file)),
        }
        Ok(store)
    }

    fn inspect(&self) -> Result<Found> {
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects \
                     FROM pragma_application_id, pragma_user_version";
        let found = self.connection.query_row(query, [], |row| {
            let application_id: i64 = row.get("application_id")?;
            let format: i64 = row.get("user_version")?;
            let objects: i64 = row.get("objects")?;
            Ok(match (application_id, u32::try_from(format)) {
                (APPLICATION_ID, Ok(format)) => Found::Course { format },
                (0, Ok(0)) if objects == 0 => Found::Empty,
                _ => Found::SomethingElse,
            })
        });
        found.or_else(|error| match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Ok(Found::SomethingElse),
            _ => Err(error.into()),
        })
    }

    fn create_tables(&self) -> Result<()> {
        // Another program may have made them while this one waited for the lock.
        self.transaction(|| if self.inspect()? == Found::Empty { schema::create(&self.connection) } else { Ok(()) })
    }

    fn migrate_format_2(&self) -> Result<()> {
        self.transaction(|| {
            let is_migrated_by_another = self.inspect()? != Found::Course { format: 2 };
            if is_migrated_by_another { Ok(()) } else { schema::add_format_3(&self.connection) }
        })
    }

    /// Where the course is kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The number of the last entry, whichever program appended it.
    pub fn revision(&self) -> Result<Revision> {
        log::last_revision(&self.connection)
    }

    /// Runs `work` while no other program can append, and keeps all that it appends or nothing.
    pub fn transaction<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let is_nested = !self.connection.is_autocommit();
        if is_nested {
            return work();
        }
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate).map_err(StoreError::from)?;
        let outcome = work()?;
        transaction.commit().map_err(StoreError::from)?;
        Ok(outcome)
    }

    /// Appends an entry with the present time, and returns its revision.
    pub fn append(&self, entry: &NewEntry) -> Result<Revision> {
        self.transaction(|| {
            let revision = self.revision()? + 1;
            log::insert(&self.connection, revision, None, entry)?;
            Ok(revision)
        })
    }

    /// The entries after a revision, the earliest first. Those after 0 are the whole course.
    pub fn entries_after(&self, revision: Revision) -> Result<Vec<Entry>> {
        log::entries_after(&self.connection, revision)
    }

    /// Every change to the grades of submissions with this id, in any assignment, the earliest first.
    pub fn history_of_submission(&self, submission: &str) -> Result<Vec<(Revision, HistoryRow)>> {
        history::of_submission(&self.connection, submission)
    }

    /// What one entry did to each submission's grade.
    pub fn history_of_revision(&self, revision: Revision) -> Result<Vec<HistoryRow>> {
        history::of_revision(&self.connection, revision)
    }

    /// Notes steps of sending grades to the platform's assignment `source`. The revision stays as it is.
    pub fn append_deliveries(&self, source: &str, deliveries: &[Delivery]) -> Result<()> {
        self.transaction(|| {
            deliveries.iter().try_for_each(|delivery| platform::insert_delivery(&self.connection, source, delivery))
        })
    }

    /// Every step of sending grades to the platform's assignment `source`, the earliest first.
    pub fn deliveries(&self, source: &str) -> Result<Vec<Delivery>> {
        platform::read_deliveries(&self.connection, source)
    }

    /// Whether the bytes of an imported file are kept. Format 1 kept none.
    pub fn has_file(&self, digest: Digest) -> Result<bool> {
        imports::has_contents(&self.connection, digest)
    }

    /// The bytes of an imported file, if they are kept.
    pub fn file(&self, digest: Digest) -> Result<Option<Vec<u8>>> {
        imports::read_contents(&self.connection, digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Action, Decision, LogLine};

    fn entry(reason: &str) -> NewEntry {
        let mut line = LogLine::new("teacher", Action::Rounded);
        line.reason = reason.to_owned();
        NewEntry::new(line, Decision::SetStep { assignment: None, step: Some(0.5) })
    }

    #[test]
    fn a_full_disk_is_named_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        store.append(&entry("")).unwrap();

        // SQLite reports its own limit as it reports the disk's.
        store.connection.pragma_update(None, "max_page_count", 1).unwrap();
        assert_eq!(store.append(&entry(&"é".repeat(9999))), Err(StoreError::DiskFull));
        assert_eq!(Store::open(folder.path()).unwrap().entries_after(0).unwrap().len(), 1);

        store.connection.pragma_update(None, "max_page_count", 1000).unwrap();
        assert_eq!(store.append(&entry("")), Ok(2));
    }
}
