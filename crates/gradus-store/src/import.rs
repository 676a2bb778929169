//! Files that came into a course together, and what was read from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use gradus_core::records::{Assignment, Id, Person};
use gradus_core::{Diagnostic, Scales};
use sha2::{Digest as _, Sha256};

/// Stands for an assignment for good. Its name does not: that can change, or pass to another assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssignmentKey(pub i64);

/// The SHA-256 of a file, under which its bytes are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub(crate) [u8; 32]);

impl Digest {
    /// The digest of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

/// One file of an import.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportedFile {
    /// As the teacher gave it.
    pub name: String,
    /// What [`Store::file`](crate::Store::file) takes.
    pub digest: Digest,
    /// What the teacher said of the file, such as its part and its sheet, so that it can be read again.
    pub settings: serde_json::Value,
}

impl ImportedFile {
    /// A file with the settings that it was read with.
    pub fn new(name: impl Into<String>, digest: Digest, settings: serde_json::Value) -> Self {
        Self { name: name.into(), digest, settings }
    }
}

/// What an import brings to one assignment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportedAssignment {
    /// The assignment that it goes into.
    pub key: AssignmentKey,
    /// What that assignment was called then.
    pub name: String,
    /// What the files call it. Empty if they give no name.
    pub name_in_files: String,
    /// The scales that the assignment has from now on, if the import sets them.
    pub new_scales: Option<Scales>,
    /// What was read, on the scales that it was read on. A step and published grades are not kept: they are decisions.
    pub records: Arc<Assignment>,
    /// The submissions whose earlier imported grade of the staff's no longer counts.
    pub withdrawn_staff_grades: Vec<Id>,
}

impl ImportedAssignment {
    /// Records for an assignment, which change neither its scales nor earlier grades of the staff's.
    pub fn new(key: AssignmentKey, name: impl Into<String>, records: impl Into<Arc<Assignment>>) -> Self {
        Self {
            key,
            name: name.into(),
            name_in_files: String::new(),
            new_scales: None,
            records: records.into(),
            withdrawn_staff_grades: Vec::new(),
        }
    }
}

/// Files that were imported together, and their records.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// Imports are numbered from 1.
    pub number: i64,
    /// Whether it is an invented class to try things on.
    pub is_example: bool,
    /// The platform's id for the assignment, if it was pulled from one. It then replaces the earlier pulls of that.
    pub source: Option<String>,
    /// What the files hold, in a few words.
    pub summary: String,
    /// In the order in which they were given.
    pub files: Vec<ImportedFile>,
    /// The skipped rows, warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
    /// Those of whom the files say more than the id.
    pub people: BTreeMap<Id, Person>,
    /// What goes into each assignment.
    pub assignments: Vec<ImportedAssignment>,
}
