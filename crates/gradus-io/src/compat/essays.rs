//! A reading of essays as plain lists.

use gradus_core::records::{Id, ScoredExample, Submission};

use super::problem::{Problem, Remarks};
use crate::error::InputError;
use crate::essays::EssaySources;

/// One student's essay.
#[deprecated(note = "use `gradus_core::records::Submission`")]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EssayText {
    /// Whose it is.
    pub id: String,
    /// What could be read of it.
    pub text: String,
    /// Which of its files could not be read, and why.
    pub unread: Option<String>,
    /// The teacher's grade.
    pub grade: Option<f64>,
}

/// The essays, and an account of what was not read.
#[deprecated(note = "use `Reading`")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadedEssays {
    /// Those to be graded, in the order of their ids. The teacher may have graded some.
    pub essays: Vec<EssayText>,
    /// The scored essays that are not among them, in the order of their ids.
    pub others: Vec<EssayText>,
    /// All the material, with an empty line between files.
    pub material: String,
    /// The rows and files that were not used, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each column was taken for.
    pub notes: Vec<String>,
}

fn of_submission((id, submission): (&Id, &Submission)) -> EssayText {
    let work = submission.work.clone().unwrap_or_default();
    let grade = submission.staff_grade.as_ref().map(|staff| staff.grade);
    EssayText { id: id.to_string(), text: work.text.to_string(), unread: work.unread, grade }
}

fn of_example(example: &ScoredExample) -> EssayText {
    EssayText { id: example.id.to_string(), text: example.text.to_string(), unread: None, grade: Some(example.grade) }
}

impl EssaySources {
    /// Reads and checks the files. A document that cannot be read is listed, and stops nothing.
    #[deprecated(note = "use `read`")]
    pub fn load(&self) -> Result<LoadedEssays, InputError> {
        let reading = self.read()?;
        let assignment = reading.records.assignments.into_values().next().unwrap_or_default();
        let Remarks { skipped, warnings, notes } = Remarks::of(&reading.diagnostics);
        Ok(LoadedEssays {
            essays: assignment.submissions.iter().map(of_submission).collect(),
            others: assignment.examples.iter().map(of_example).collect(),
            material: assignment.material.join("\n\n"),
            skipped,
            warnings,
            notes,
        })
    }
}
