//! The parts of an assignment's answers that are used. A field with no default must be there, if only as null.

use serde::Deserialize;

use crate::json::{Flag, Key, Number, Text};
use crate::moodle::files::File;

#[derive(Deserialize)]
pub(super) struct Courses {
    pub courses: Vec<Assignments<Settings>>,
}

/// An assignment with nothing to list is left out, with a warning.
#[derive(Deserialize)]
pub(super) struct Assignments<T> {
    pub assignments: Vec<T>,
    #[serde(default)]
    pub warnings: Vec<Warning>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Warning {
    pub warningcode: Text,
}

#[derive(Deserialize)]
pub(super) struct Settings {
    pub id: Key,
    pub name: String,
    /// The highest grade or, if it is negative, a scale of words.
    pub grade: Number,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    pub cmid: Option<Key>,
    pub nosubmissions: Flag,
    pub teamsubmission: Flag,
    pub blindmarking: Flag,
    pub revealidentities: Flag,
    pub markingworkflow: Flag,
}

#[derive(Deserialize)]
pub(super) struct Submissions {
    pub submissions: Vec<Submission>,
}

#[derive(Deserialize)]
pub(super) struct Submission {
    pub id: Key,
    /// 0 for a group's.
    pub userid: Key,
    pub status: String,
    pub groupid: Option<Key>,
    #[serde(default)]
    pub attemptnumber: Number,
    #[serde(default)]
    pub gradingstatus: Text,
    #[serde(default)]
    pub plugins: Vec<Plugin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Plugin {
    #[serde(rename = "type")]
    pub kind: Text,
    pub editorfields: Vec<EditorField>,
    pub fileareas: Vec<FileArea>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EditorField {
    pub text: Text,
    pub format: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FileArea {
    pub files: Vec<File>,
}

#[derive(Deserialize)]
pub(super) struct Grades {
    pub grades: Vec<Grade>,
}

#[derive(Deserialize)]
pub(super) struct Grade {
    pub userid: Key,
    /// -1 is none.
    pub grade: Number,
    pub grader: Option<Key>,
    #[serde(default)]
    pub attemptnumber: Number,
}

#[derive(Deserialize)]
pub(super) struct SubmissionStatus {
    pub feedback: Option<Feedback>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Feedback {
    pub plugins: Vec<Plugin>,
}
