//! Files that are in memory, and not on disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

/// The error for a path that cannot be opened or read.
pub(crate) fn unreadable(error: io::Error) -> Diagnostic {
    // Windows tells a folder, and a file that is open elsewhere, by no kind of error of their own.
    let may_be_in_use = cfg!(windows) && !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename);
    let advice = if may_be_in_use { "close it in any other program, and check the path" } else { "check the path" };
    Diagnostic::error(Kind::UnreadableFile, format!("cannot read it ({error})")).with_advice(advice)
}

pub(crate) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// Files in memory, such as uploads. A path that is among them is read from here, and any other from disk.
#[derive(Clone, Default)]
pub struct Held(BTreeMap<PathBuf, Arc<[u8]>>);

impl Held {
    /// Adds or replaces a file.
    pub fn insert(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) {
        self.0.insert(name.into(), bytes.into());
    }

    /// A file's bytes.
    pub fn get(&self, name: &Path) -> Option<&[u8]> {
        self.0.get(name).map(|bytes| &**bytes)
    }

    /// A file's bytes, shared and not copied.
    pub fn shared(&self, name: &Path) -> Option<Arc<[u8]>> {
        self.0.get(name).cloned()
    }

    /// Each file, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_path(), &**bytes))
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        !self.0.contains_key(path) && path.is_dir()
    }

    /// Opens a file, and gives its size too, which is 0 for a pipe.
    pub(crate) fn open(&self, path: &Path) -> io::Result<(Box<dyn Source>, u64)> {
        if let Some(bytes) = self.0.get(path) {
            return Ok((Box::new(Cursor::new(Arc::clone(bytes))), bytes.len() as u64));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok((Box::new(file), size))
    }
}

impl std::fmt::Debug for Held {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}
