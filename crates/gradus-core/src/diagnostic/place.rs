//! Where in the input something stands.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A file, and perhaps a row of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Place {
    /// As it was given. A clone shares the path.
    pub file: Arc<Path>,
    /// As a spreadsheet shows it, from 1.
    pub row: Option<u32>,
}

impl Place {
    /// A whole file, with `None`, or one of its rows.
    pub fn new(file: impl Into<Arc<Path>>, row: impl Into<Option<u32>>) -> Self {
        Self { file: file.into(), row: row.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        match self.row {
            Some(row) => write!(f, ", row {row}"),
            None => Ok(()),
        }
    }
}
