//! A table of grades and a gradebook, given together.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::problem::Remarks;
use crate::error::InputError;
use crate::file::Held;
use crate::gradebook::{FilledGradebook, Gradebook};
use crate::output::Table;
use crate::results::read_grades;

/// What to fill in, and where.
#[deprecated(note = "use `read_grades` and `Gradebook`")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// A table of `assignment,submission,grade`, as `gradus grade` writes it.
    pub grades: PathBuf,
    /// Canvas's gradebook, Moodle's gradebook or Moodle's offline grading worksheet, as CSV.
    pub gradebook: PathBuf,
    /// Fill in this assignment alone.
    pub assignment: Option<String>,
    /// The header of its column, where that cannot be told.
    pub column: Option<String>,
    /// Whether to write the grades' `letter` column instead of their points.
    pub letters: bool,
    /// Those of the two files that are in memory.
    pub held: Held,
}

/// A gradebook with the grades in it.
#[deprecated(note = "use `FilledGradebook`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filled {
    /// The file to upload.
    pub bytes: Vec<u8>,
    /// `column,student,was,now`, for each cell that was written.
    pub changes: Table<'static>,
    /// What was left out, or what the platform will not take.
    pub warnings: Vec<String>,
}

impl From<FilledGradebook> for Filled {
    fn from(filled: FilledGradebook) -> Self {
        let without_name = filled.changes.rows().filter_map(|row| row.first_chunk().cloned());
        let changes = Table::new(["column", "student", "was", "now"], without_name);
        Self { bytes: filled.bytes, changes, warnings: Remarks::of(&filled.diagnostics).warnings }
    }
}

impl Export {
    /// These two files, and no choices.
    pub fn new(grades: impl Into<PathBuf>, gradebook: impl Into<PathBuf>) -> Self {
        Self { grades: grades.into(), gradebook: gradebook.into(), ..Self::default() }
    }

    /// Reads both files and fills in the one. It writes nothing.
    pub fn fill(&self) -> Result<Filled, InputError> {
        let (grades, diagnostics) = read_grades(&self.grades, &self.held)?;
        let mut gradebook = Gradebook::new(&self.gradebook);
        gradebook.assignment.clone_from(&self.assignment);
        gradebook.column.clone_from(&self.column);
        gradebook.letters = self.letters;
        gradebook.held.clone_from(&self.held);
        let mut filled = gradebook.fill(&grades, &BTreeMap::new())?;
        filled.diagnostics.splice(0..0, diagnostics);
        Ok(filled.into())
    }
}
