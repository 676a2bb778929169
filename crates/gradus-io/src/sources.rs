//! What the caller gives, and what comes back.

use std::path::PathBuf;

use gradus_core::{Class, Scale, SubmissionId};

use crate::{Held, Labels, Problem, Published, Table};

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
    /// Whether self-reviews count as peer reviews.
    pub count_self_reviews: bool,
    /// Everyone in the course. With a `group` column, each group has one submission.
    pub roster: Option<PathBuf>,
    /// An earlier table of grades that students have seen.
    pub published: Option<PathBuf>,
    /// Which column is which: our name for it, such as `grader`, and its header in the file.
    pub columns: Vec<(String, String)>,
    /// Who is down the side of a matrix.
    pub matrix_rows: Option<MatrixRows>,
    /// The sheet that holds the reviews, in a workbook with several.
    pub sheet: Option<String>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// Whether a file that names no assignment is one of its own, called as the file is.
    pub name_by_file: bool,
    /// Those of the files that are in memory.
    pub held: Held,
}

/// The direction of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixRows {
    /// A row holds the grades that someone gave.
    Graders,
    /// A row holds the grades that someone got.
    Authors,
}

/// A class, and an account of every row that is not in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The class.
    pub class: Class,
    /// The rows that gave it a grade.
    pub used: usize,
    /// The other rows, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
    /// The grades that students have seen, in the order of the submissions.
    pub published: Vec<(SubmissionId, Published)>,
    /// The scale that was inferred for assignments that had none.
    pub assumed_scale: Option<Scale>,
}

/// The reviews that some files hold, and an account of the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// `assignment,submission,grader,grade,role,author,time,criteria`
    pub table: Table<'static>,
    /// The rows that are not in it, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
}

impl Sources {
    /// Our names for the columns of a table of reviews.
    pub const COLUMNS: [&str; 7] = ["assignment", "submission", "grader", "grade", "author", "role", "time"];

    /// These files of reviews, and nothing else yet.
    pub fn new(reviews: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { reviews: reviews.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}
