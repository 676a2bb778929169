//! A course on disk: one SQLite file.

mod assignment;
mod contents;
mod decisions;
mod draft;
mod edits;
mod error;
mod imports;
mod outputs;
mod standing;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Transaction, TransactionBehavior};

pub use self::assignment::{Assignment, Line};
pub use self::draft::Draft;
pub use self::edits::Change;
pub use self::error::CourseError;
use self::error::Result;
pub use self::imports::{Import, Preview};
pub use self::outputs::GraderRecord;
pub use self::standing::Standing;

const FILE: &str = "course.sqlite";
const FORMAT: u32 = 1;
/// "grds"
const APPLICATION: u32 = 0x6772_6473;
/// How long to wait for another program that has the file.
const PATIENCE: Duration = Duration::from_secs(30);

/// A course's imports, the teacher's grades, what was published, and a log of every change.
///
/// Each change is one transaction, and is on the disk when its call returns. Several programs may have it open.
#[derive(Debug)]
pub struct Course {
    connection: Connection,
    folder: PathBuf,
    who: String,
}

impl Course {
    /// Whether this is a course's folder.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Opens a course that exists.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(folder, OpenFlags::empty())
    }

    /// Opens a course, or starts an empty one.
    pub fn create(folder: &Path) -> Result<Self> {
        if folder.exists() && !folder.is_dir() {
            return Err(CourseError::Refused(format!(
                "{} is a file: give the folder that keeps the course",
                folder.display()
            )));
        }
        let mut builder = std::fs::DirBuilder::new();
        // Grades are for the teacher's eyes.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        Self::connect(folder, OpenFlags::SQLITE_OPEN_CREATE)
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        let file = folder.join(FILE);
        let connection = Connection::open_with_flags(&file, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(PATIENCE)?;
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                     FROM pragma_application_id, pragma_user_version";
        let found = connection.query_row(query, [], |row| <(i64, u32, u32)>::try_from(row)).map_err(|error| {
            let is_foreign =
                matches!(error.sqlite_error_code(), Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt));
            if is_foreign { CourseError::NoCourse(file.clone()) } else { error.into() }
        })?;
        // The default journal is gone after each change, so a copy of the one file is a whole backup.
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON")?;
        match found {
            (0, 0, 0) if flags.contains(OpenFlags::SQLITE_OPEN_CREATE) => connection.execute_batch(&format!(
                "BEGIN; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; {} COMMIT",
                include_str!("schema.sql")
            ))?,
            (id, FORMAT, _) if id == i64::from(APPLICATION) => {}
            (id, format, _) if id == i64::from(APPLICATION) && format > FORMAT => {
                return Err(CourseError::Newer { file, format });
            }
            _ => return Err(CourseError::NoCourse(file)),
        }
        Ok(Self { connection, folder: folder.to_owned(), who: "teacher".to_owned() })
    }

    /// Sets the name that the log gives to later changes.
    pub fn sign_as(&mut self, who: &str) {
        who.clone_into(&mut self.who);
    }

    /// Where it is kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// It rises with every change, by whichever program.
    pub fn revision(&self) -> Result<i64> {
        self.one("SELECT coalesce(max(id), 0) FROM log", [])
    }

    fn one<T: rusqlite::types::FromSql>(&self, query: &str, parameters: impl Params) -> Result<T> {
        Ok(self.connection.prepare_cached(query)?.query_row(parameters, |row| row.get(0))?)
    }

    /// Each row as a tuple.
    fn all<T>(&self, query: &str, parameters: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        let mut statement = self.connection.prepare_cached(query)?;
        Ok(statement.query_map(parameters, |row| T::try_from(row))?.collect::<rusqlite::Result<_>>()?)
    }

    fn execute(&self, query: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(query)?.execute(parameters)?)
    }

    /// Runs `work` on one state of the course.
    fn reading<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _lock = self.connection.unchecked_transaction()?;
        work()
    }

    /// It is rolled back unless committed.
    fn begin(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?)
    }

    /// Keeps all that `work` does, or nothing.
    fn changing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (transaction, done) = (self.begin()?, work()?);
        transaction.commit()?;
        Ok(done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_named_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let course = Course::create(folder.path()).unwrap();
        let mut draft = Draft::default();
        draft.add("week.csv", b"submission,grader,grade\na,b,7\nb,a,5\n".to_vec());
        course.import(&draft).unwrap();
        let saved = course.grade("week", "a", 6.0, "", i64::MAX).unwrap();

        // SQLite reports its own limit as it reports the disk's.
        course.one::<i64>("PRAGMA max_page_count = 1", []).unwrap();
        let error = course.grade("week", "a", 9.0, &"é".repeat(1999), saved).unwrap_err();
        assert!(matches!(error, CourseError::DiskFull) && error.to_string().contains("disk is full"), "{error}");
        let reopened = Course::open(folder.path()).unwrap();
        assert_eq!((reopened.own_grade("week", "a").unwrap(), reopened.revision().unwrap()), (Some(6.0), saved));

        course.one::<i64>("PRAGMA max_page_count = 1000", []).unwrap();
        course.grade("week", "a", 9.0, "", saved).unwrap();
    }
}
