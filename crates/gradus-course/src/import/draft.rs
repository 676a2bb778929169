//! Files on their way into a course.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gradus_core::Scale;
use gradus_io::{Content, FileOptions, Held, Labels, MatrixRows};

/// More loose documents than this are a class's essays, and not its reading.
const MAX_LOOSE_MATERIAL: usize = 3;

/// What becomes of an assignment's reviews that a newer file lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MissingReviews {
    /// They no longer count if the file is a new version of the one that they came from, and stay otherwise.
    #[default]
    Recognise,
    /// They all stay, even those that the file has blank or struck out.
    Keep,
    /// None of them counts any longer: the file is the whole assignment.
    Withdraw,
}

/// Files to import, and what cannot be told from them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draft {
    held: Held,
    /// Each file's name, and the part that it plays.
    pub files: Vec<(String, Content)>,
    /// The assignment that the files go into, if they hold only one, or that rows with no assignment go into. A name
    /// that the course does not have starts a new one. Default: the one that they are recognised as, or a new one.
    pub assignment: Option<String>,
    /// The same for each assignment that the files name, by that name. It outranks `assignment`.
    pub assignment_names: BTreeMap<String, String>,
    /// What the files' grades are on. Default: the files' own, the assignment's, or one that is inferred and announced.
    ///
    /// For files that have only the teacher's grades, it is the teacher's scale, and the peers' stays.
    pub scale: Option<Scale>,
    /// What the teacher's grades are on, where that differs from the peers' scale.
    pub teacher_scale: Option<Scale>,
    /// Which column is which, in every file: our name for it, and its header.
    pub columns: Vec<(String, String)>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// Who is down the side of a matrix.
    pub matrix_rows: Option<MatrixRows>,
    /// The sheet with the reviews, in a workbook that has several.
    pub sheet: Option<String>,
    /// Each file's own sheet, columns and members, by its name. They outrank `columns`, `matrix_rows` and `sheet`.
    pub file_options: BTreeMap<String, FileOptions>,
    /// What becomes of earlier reviews that the files lack.
    pub missing_reviews: MissingReviews,
    /// An example is removed, with its grades, when anything else is imported.
    pub is_example: bool,
}

impl Draft {
    /// Adds a file, with a guess at its part. A name that is taken gets a number.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        let mut unique_name = name.to_owned();
        let mut copy = 1;
        while self.files.iter().any(|(taken, _)| *taken == unique_name) {
            copy += 1;
            unique_name = format!("({copy}) {name}");
        }
        self.held.insert(&unique_name, bytes);
        let content = self.held.guess(Path::new(&unique_name));
        self.files.push((unique_name, content));

        let is_many = |content: Content| self.paths(&[content]).len() > MAX_LOOSE_MATERIAL;
        if is_many(Content::Material) || is_many(Content::Essays) {
            for (_, content) in self.files.iter_mut().filter(|(_, content)| *content == Content::Material) {
                *content = Content::Essays;
            }
        }
    }

    /// Adds the first file, whose part is known.
    pub(crate) fn add_as(&mut self, name: &str, bytes: Vec<u8>, content: Content) {
        self.held.insert(name, bytes);
        self.files.push((name.to_owned(), content));
    }

    /// The files' bytes, which can list a file's sheets, headers and members.
    pub fn held(&self) -> &Held {
        &self.held
    }

    /// Whether it brings essays or their material, and not peer reviews.
    pub fn is_of_essays(&self) -> bool {
        self.has(&[Content::Essays, Content::ScoredEssays, Content::Material])
    }

    pub(crate) fn has(&self, parts: &[Content]) -> bool {
        !self.paths(parts).is_empty()
    }

    /// The files that play one of these parts.
    pub(crate) fn paths(&self, parts: &[Content]) -> Vec<PathBuf> {
        let files = self.files.iter().filter(|(_, content)| parts.contains(content));
        // A name that was not added must not reach the disk.
        files.map(|(name, _)| PathBuf::from(name)).filter(|path| self.held.get(path).is_some()).collect()
    }

    /// What is said of one file: its own options, and the draft's where it has none.
    pub(crate) fn options_of(&self, name: &str) -> FileOptions {
        let mut options = self.file_options.get(name).cloned().unwrap_or_default();
        if options.columns.is_empty() {
            options.columns.clone_from(&self.columns);
        }
        options.matrix_rows = options.matrix_rows.or(self.matrix_rows);
        options.sheet = options.sheet.or_else(|| self.sheet.clone());
        options
    }
}
