//! What the caller gives, and what comes back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gradus_core::records::{AllocatedReview, Criterion, Id, Person};
use gradus_core::{Diagnostic, Records, Scale, Scales};

use crate::file::Held;
use crate::labels::Labels;
use crate::options::{FileOptions, MatrixRows, ReadOptions};

/// The files that make up a class, and what cannot be told from them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sources {
    /// Plain tables of reviews, or course platforms' exports. Each is recognised by its content.
    pub reviews: Vec<PathBuf>,
    /// Tables of `assignment,submission,grade`. They outrank teacher's rows among the reviews.
    pub teacher: Vec<PathBuf>,
    /// A table of `assignment,min,max,teacher_min,teacher_max`.
    pub scales: Option<PathBuf>,
    /// The scale of assignments that have no row in that table. Without it the export's own is taken, or else one is
    /// inferred and announced.
    pub scale: Option<Scale>,
    /// The teacher's scale in the assignments that have no row in that table, where it differs from the peers'.
    pub teacher_scale: Option<Scale>,
    /// Scales that are known from elsewhere, by assignment, with the empty name for rows that name none. They are used
    /// where nothing above and no export states one.
    pub fallback_scales: BTreeMap<String, Scales>,
    /// Whether self-reviews count as peer reviews, in a class that is loaded at once.
    pub count_self_reviews: bool,
    /// Everyone in the course. With a `group` column, each group has one submission.
    pub roster: Option<PathBuf>,
    /// People who are known from elsewhere, by their ids. One whom the files call by name or address gets that id.
    pub known_people: BTreeMap<Id, Person>,
    /// A table of `criterion,min,max`, and optionally `assignment` and `weight`. Its weighted sum is the grade.
    pub rubric: Option<PathBuf>,
    /// Such rubrics that are known from elsewhere, by assignment. The table outranks them.
    pub known_rubrics: BTreeMap<String, Vec<Criterion>>,
    /// A table of `submission,grader,code`. Reviews may then name work by its code, and only allocated ones count.
    pub allocation: Option<PathBuf>,
    /// The same, if it is known from elsewhere.
    pub known_allocation: Vec<AllocatedReview>,
    /// A table of `assignment,submission,change`, and optionally `note`.
    pub adjustments: Option<PathBuf>,
    /// A table of `assignment,submission,grader,hide`, with a mark under `hide` for each comment to keep from students.
    pub hidden_comments: Option<PathBuf>,
    /// An earlier table of grades that students have seen.
    pub published: Option<PathBuf>,
    /// Which column is which: our name for it, such as `grader`, and its header in the file.
    pub columns: Vec<(String, String)>,
    /// Who is down the side of a matrix.
    pub matrix_rows: Option<MatrixRows>,
    /// The sheet that holds the reviews, in a workbook with several.
    pub sheet: Option<String>,
    /// Each file's own sheet and columns, which outrank the three fields above.
    pub file_options: BTreeMap<PathBuf, FileOptions>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// Whether a file that names no assignment is one of its own, called as the file is.
    pub name_by_file: bool,
    /// Those of the files that are in memory.
    pub held: Held,
}

/// What some files hold, and an account of every row that is not in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The people, assignments, submissions and reviews.
    pub records: Records,
    /// What each file was taken for, each row that was not used with the reason, and what looks like a slip.
    pub diagnostics: Vec<Diagnostic>,
    /// How many rows gave the records a grade.
    pub used: usize,
}

impl Sources {
    /// Our names for the main columns of a plain table of reviews. [`ColumnRole::CHOICES`](crate::ColumnRole::CHOICES)
    /// has all that can be chosen.
    pub const COLUMNS: [&str; 7] = ["assignment", "submission", "grader", "grade", "author", "role", "time"];

    /// These files of reviews, and nothing else yet.
    pub fn new(reviews: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { reviews: reviews.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// How to read a file of reviews.
    pub(crate) fn options_for_reviews(&self, path: &Path) -> ReadOptions {
        let common = ReadOptions { sheet: self.sheet.clone(), matrix_rows: self.matrix_rows, ..self.common_options() };
        common.overridden_by(self.file_options.get(path))
    }

    /// How to read a table of the teacher's grades.
    pub(crate) fn options_for_grades(&self, path: &Path) -> ReadOptions {
        self.common_options().overridden_by(self.file_options.get(path))
    }

    /// How to read a roster or a table of scales, whose columns are not those of the reviews.
    pub(crate) fn options_for_table(&self, path: &Path) -> ReadOptions {
        ReadOptions::default().overridden_by(self.file_options.get(path))
    }

    fn common_options(&self) -> ReadOptions {
        let has_codes = self.allocation.is_some() || !self.known_allocation.is_empty();
        let has_roster =
            has_codes || self.roster.is_some() || self.known_people.values().any(|person| person.address.is_some());
        ReadOptions { columns: self.columns.clone(), labels: self.labels.clone(), has_roster, ..ReadOptions::default() }
    }
}
