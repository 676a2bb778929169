//! Diagnostics, with their remedies as Python's arguments.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Remedy, Severity};
use pyo3::prelude::*;

/// One diagnostic.
#[pyclass(frozen, get_all, module = "gradus._native")]
pub struct Message {
    severity: &'static str,
    /// The file, or the name of the frame.
    source: Option<String>,
    row: Option<u32>,
    /// What happened and what to do, without the place.
    text: String,
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.place.as_ref();
        Self {
            severity: match diagnostic.severity {
                Severity::Note => "note",
                Severity::Skipped => "skipped",
                Severity::Error => "error",
                _ => "warning",
            },
            source: place.map(|place| place.file.display().to_string()),
            row: place.and_then(|place| place.row),
            text: diagnostic.worded_without_place(as_argument),
        }
    }
}

pub fn messages<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Message> {
    diagnostics.into_iter().map(Message::from).collect()
}

/// What to pass.
fn as_argument(remedy: &Remedy) -> String {
    let words = match remedy {
        Remedy::GiveScale => "give scale=(min, max)",
        Remedy::GiveSeparateScales => "give gradus.read both scale= and teacher_scale=, or scales=",
        Remedy::GiveLabels => "give the words' points with labels= of gradus.read or gradus.grade_essays",
        Remedy::GiveLetters => "give letters=",
        Remedy::GiveGroups => "for group work, give gradus.read a roster= with a `group` column",
        Remedy::GiveTeachersGrades => "give a teacher's grades as teacher=",
        Remedy::ChooseColumn(column) => {
            return format!("rename the column, or read it with columns={{\"{column}\": HEADER}}");
        }
        Remedy::ChooseRole(header) => {
            return format!(
                "say which with columns={{\"points\": {header:?}}} or {{\"ignore\": {header:?}}} of gradus.read"
            );
        }
        Remedy::GiveRoster => "give gradus.read a roster= with both names and addresses",
        Remedy::ChooseSheet => "name the sheet with sheet= of gradus.read",
        Remedy::ChooseMatrixRows => "give gradus.read rows=\"graders\" or rows=\"authors\"",
        Remedy::ChooseAssignment => "name one with assignment=",
        Remedy::ChooseModel(model) => return format!("model=\"{model}\" brings it in"),
        Remedy::SeparateFiles => "give gradus.read name_by_file=True",
        Remedy::GradeNext => "gradus.next lists such work first",
        Remedy::CompareModels => "compare it by gradus.evaluate",
        Remedy::GiveOpinion => "it does better with opinion=",
        Remedy::GiveEncoder => "give its name or its folder as encoder=",
        Remedy::ChooseDefaultScorer => "use method=\"auto\"",
        other => return other.to_string(),
    };
    words.to_owned()
}
