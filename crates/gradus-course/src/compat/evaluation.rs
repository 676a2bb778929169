//! The first release's comparison of the models.

use gradus_core::evaluate::Verdict;
use gradus_core::{Class, FitError, Run};
use gradus_io::Table;

use super::graded::as_first_worded;
use super::method::Options;

/// Every model against the teacher's grades that it was not shown.
#[deprecated(note = "use `gradus_grade::Evaluation` and `gradus_report::evaluation_table`")]
#[derive(Clone, Debug)]
pub struct Evaluation {
    evaluation: gradus_grade::Evaluation,
    notes: Vec<String>,
}

impl Evaluation {
    /// Cross-validates every model on the same folds. The verdict is on the model in `options`.
    pub fn new(class: &Class, options: &Options, run: &Run<'_>) -> Result<Self, FitError> {
        let evaluation = gradus_grade::Evaluation::of_class(class, &options.settings(), run)?;
        let notes = evaluation.diagnostics.iter().map(as_first_worded).collect();
        Ok(Self { evaluation, notes })
    }

    /// Whether the chosen model can be trusted.
    pub fn verdict(&self) -> Verdict {
        self.evaluation.verdict
    }

    /// Which models were left out, and why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `model,rmse,mae,coverage,n`; the errors' unit; and the change in RMSE from the mean's in percent, with its 90%
    /// interval.
    pub fn table(&self) -> Table<'static> {
        gradus_report::evaluation_table(&self.evaluation)
    }
}
