//! Diagnostics as plain text.

use std::fmt;
use std::path::PathBuf;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, Remedy, Severity};

/// One thing about one place in the input.
#[deprecated(note = "use `gradus_core::Diagnostic`")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file as it was given.
    pub file: PathBuf,
    /// The row as a spreadsheet shows it, if the problem is in one.
    pub row: Option<u32>,
    /// What is the matter, and the remedy.
    pub message: String,
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.place.as_ref();
        Self {
            file: place.map(|place| place.file.to_path_buf()).unwrap_or_default(),
            row: place.and_then(|place| place.row),
            message: diagnostic.worded_without_place(Remedy::to_string),
        }
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self::error(Kind::Other, problem.message).at(Place::new(problem.file, problem.row))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Place::new(self.file.as_path(), self.row), self.message)
    }
}

/// Diagnostics, sorted by how much they matter.
#[derive(Default)]
pub(super) struct Remarks {
    pub skipped: Vec<Problem>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Remarks {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let mut remarks = Self::default();
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Skipped => remarks.skipped.push(diagnostic.into()),
                Severity::Note => remarks.notes.push(diagnostic.to_string()),
                _ => remarks.warnings.push(diagnostic.to_string()),
            }
        }
        remarks
    }
}
