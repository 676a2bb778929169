//! What the caller gives of an essay assignment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gradus_core::Scale;
use gradus_core::records::{Id, Person};

use crate::file::Held;
use crate::labels::Labels;
use crate::options::{FileOptions, ReadOptions};

/// The files of one essay assignment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EssaySources {
    /// Tables of `id,text`; folders or zips of documents; or documents.
    pub essays: Vec<PathBuf>,
    /// Tables of `id,text,grade`. Without a text, the id is that of one of the essays.
    pub scored: Vec<PathBuf>,
    /// Documents, or folders or zips of them.
    pub material: Vec<PathBuf>,
    /// A document with a model answer, or with the points that earn marks.
    pub model_answer: Option<PathBuf>,
    /// A table of `id,grade` with someone else's marks, on any scale. Several marks of one essay are averaged.
    pub opinion: Option<PathBuf>,
    /// Which column is which: `id`, `text`, `grade` or `opinion`, and its header in the file.
    pub columns: Vec<(String, String)>,
    /// Each file's own sheet, columns and members. They outrank `columns`.
    pub file_options: BTreeMap<PathBuf, FileOptions>,
    /// Grades are checked against it, and percentages and labels are put on it.
    pub scale: Option<Scale>,
    /// Grades that are words or letters.
    pub labels: Option<Labels>,
    /// People who are known from elsewhere, by their ids. Work under the name or address of one gets that id.
    pub known_people: BTreeMap<Id, Person>,
    /// Those of the files that are in memory.
    pub held: Held,
}

impl EssaySources {
    pub(super) fn options_for(&self, path: &Path) -> ReadOptions {
        let columns = self.columns.iter().filter(|(name, _)| name != "opinion").cloned().collect();
        ReadOptions { columns, ..ReadOptions::default() }.overridden_by(self.file_options.get(path))
    }
}
