//! What a caller can say of a file, where its content does not tell.

use std::collections::BTreeMap;

use crate::labels::Labels;

/// The part that a file plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Peer reviews, as a table or an export.
    Reviews,
    /// The teacher's grades.
    Grades,
    /// Each assignment's scale.
    Scales,
    /// Everyone in the course.
    Roster,
    /// Essays, as a table, a zip or one document.
    Essays,
    /// A table of essays, some or all with the teacher's grade.
    ScoredEssays,
    /// What essays are written about.
    Material,
    /// Criteria, with their ranges and weights.
    Rubric,
    /// Penalties, bonuses, zeros and excusals.
    Adjustments,
}

/// The direction of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixRows {
    /// A row holds the grades that someone gave.
    Graders,
    /// A row holds the grades that someone got.
    Authors,
}

/// How to read one file. It outranks what is said of all the files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FileOptions {
    /// The sheet to read, in a workbook with several.
    pub sheet: Option<String>,
    /// Which column is which: our name for it, such as `grader`, and its header in the file. For reviews, see
    /// [`ColumnRole::CHOICES`](crate::ColumnRole::CHOICES) and [`MappedColumn::key`](crate::MappedColumn::key).
    pub columns: Vec<(String, String)>,
    /// Who is down the side of a matrix.
    pub matrix_rows: Option<MatrixRows>,
    /// For a zip or a folder: [`Content::Essays`] or [`Content::Material`] for each member that is not what the rest
    /// are, by its name in [`Held::members`](crate::Held::members).
    pub members: BTreeMap<String, Content>,
}

/// All that is said of one file: its own options, and the common ones where it has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub sheet: Option<String>,
    pub columns: Vec<(String, String)>,
    pub matrix_rows: Option<MatrixRows>,
    pub labels: Option<Labels>,
    /// Whether a roster, an allocation or what is known of people can join one kind of id to another.
    pub has_roster: bool,
}

impl ReadOptions {
    /// These common options, under those of one file.
    pub fn overridden_by(mut self, own: Option<&FileOptions>) -> Self {
        let Some(own) = own else { return self };
        self.sheet = own.sheet.clone().or(self.sheet);
        self.matrix_rows = own.matrix_rows.or(self.matrix_rows);
        if !own.columns.is_empty() {
            self.columns.clone_from(&own.columns);
        }
        self
    }
}
