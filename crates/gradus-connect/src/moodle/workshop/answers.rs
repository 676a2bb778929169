//! The parts of a workshop's answers that are used. A field with no default must be there, if only as null.

use serde::Deserialize;

use crate::json::{Flag, Key, Number, Text};
use crate::moodle::files::File;

#[derive(Deserialize)]
pub(super) struct Workshops {
    pub workshops: Vec<Settings>,
}

#[derive(Deserialize)]
pub(super) struct Settings {
    pub id: Key,
    pub name: String,
    pub phase: Number,
    /// The highest grade.
    pub grade: Number,
    #[serde(default)]
    pub strategy: Text,
    pub coursemodule: Option<Key>,
}

#[derive(Deserialize)]
pub(super) struct Submissions {
    pub submissions: Vec<Submission>,
    #[serde(default)]
    pub totalcount: Number,
}

#[derive(Deserialize)]
pub(super) struct Submission {
    pub id: Key,
    pub authorid: Key,
    /// In percent.
    pub gradeover: Number,
    #[serde(flatten)]
    pub details: SubmissionDetails,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SubmissionDetails {
    pub example: Flag,
    pub title: Text,
    pub content: Text,
    pub attachmentfiles: Vec<File>,
    pub gradeoverby: Option<Key>,
    pub feedbackauthor: Text,
    pub feedbackauthorformat: Number,
    pub published: Flag,
}

#[derive(Deserialize)]
pub(super) struct Assessments {
    pub assessments: Vec<Assessment>,
}

#[derive(Deserialize)]
pub(super) struct Assessment {
    pub id: Key,
    pub reviewerid: Key,
    /// In percent.
    pub grade: Number,
    #[serde(default)]
    pub weight: Number,
    #[serde(default)]
    pub timemodified: Number,
    #[serde(default)]
    pub feedbackauthor: Text,
}
