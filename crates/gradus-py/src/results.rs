//! The grades of a class, and the tables that follow from them.

use gradus_core::queue::Policy;
use gradus_grade::{SubmissionRef, Verdict};
use gradus_io::Table;
use gradus_report::{
    Audience, Selection, agreement_table, criteria_table, explanation, graders_table, grades_table, headline,
    parts_table, queue_table, staff_table, verdict,
};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::message::{Message, messages};
use crate::options::choose;
use crate::worker::without_gil;

/// A graded class.
#[pyclass(frozen, module = "gradus._native")]
pub struct Results(pub gradus_grade::Results);

#[pymethods]
impl Results {
    fn messages(&self) -> Vec<Message> {
        messages(self.0.diagnostics())
    }

    fn verdicts(&self) -> Columns {
        let assignments = self.0.assignments().iter();
        verdicts_table(assignments.map(|assignment| (assignment.name.as_str(), assignment.verdict.clone()))).into()
    }

    fn grades(&self, py: Python<'_>) -> PyResult<Columns> {
        self.table(py, |results| grades_table(results, Selection::All))
    }

    fn graders(&self, py: Python<'_>) -> PyResult<Columns> {
        self.table(py, graders_table)
    }

    fn agreement(&self, py: Python<'_>) -> PyResult<Columns> {
        self.table(py, agreement_table)
    }

    fn criteria(&self, py: Python<'_>) -> PyResult<Columns> {
        self.table(py, |results| criteria_table(results, Selection::All))
    }

    fn staff(&self, py: Python<'_>) -> PyResult<Columns> {
        self.table(py, staff_table)
    }

    fn next(&self, py: Python<'_>, count: usize, policy: &str, assignment: Option<String>) -> PyResult<Columns> {
        let policy = choose("policy", policy, Policy::ALL)?;
        let results = self.0.clone();
        without_gil(py, move || {
            let queue = match assignment {
                Some(name) => {
                    results.records().require_assignment(&name)?;
                    results.queue_in(&name, policy, count)
                }
                None => results.queue(policy, count),
            };
            Ok(queue_table(&results, &queue, &[]).into())
        })
    }

    /// The text, and the table of its parts.
    fn explain(&self, py: Python<'_>, submission: String, for_student: bool) -> PyResult<(String, Columns)> {
        let audience = if for_student { Audience::Student } else { Audience::Teacher };
        let results = self.0.clone();
        without_gil(py, move || {
            let found = results.require_work(&submission)?;
            let explain =
                |work: &SubmissionRef<'_>| explanation(&results, &work.assignment.name, &work.submission.id, audience);
            let texts: Vec<String> = found.iter().filter_map(explain).collect();
            Ok((texts.join("\n\n"), parts_table(&results, &found).into()))
        })
    }
}

impl Results {
    fn table(&self, py: Python<'_>, make: fn(&gradus_grade::Results) -> Table<'_>) -> PyResult<Columns> {
        let results = self.0.clone();
        without_gil(py, move || Ok(make(&results).into()))
    }
}

/// `assignment,verdict,text`, where the text is what the command says on standard error.
pub fn verdicts_table<'a>(verdicts: impl Iterator<Item = (&'a str, Verdict)>) -> Table<'a> {
    let rows = verdicts.map(|(assignment, outcome)| {
        let text = format!("{}. {}", headline(&outcome), verdict(&outcome));
        [assignment.into(), outcome.status().name().into(), text.into()]
    });
    Table::new(["assignment", "verdict", "text"], rows)
}
