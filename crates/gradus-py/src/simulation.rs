//! An invented class.

use gradus_io::{Table, class_table, teacher_table};
use pyo3::prelude::*;
use sim::{Design, Invented, Population};

use crate::columns::Columns;
use crate::failure::Failure;
use crate::options::choose;
use crate::worker::without_gil;

#[derive(IntoPyObject)]
pub struct Simulated {
    reviews: Columns,
    /// Every true grade.
    truth: Columns,
    graders: Columns,
}

#[pyfunction]
pub fn simulate(py: Python<'_>, students: usize, reviews: usize, population: &str, seed: u64) -> PyResult<Simulated> {
    let population = choose("population", population, Population::ALL)?;
    let design = Design::new(students, reviews).map_err(Failure::input)?;
    without_gil(py, move || {
        let invented = population.invent(design, seed).map_err(Failure::input)?;
        Ok(Simulated {
            reviews: class_table(invented.class()).into(),
            truth: teacher_table(invented.class(), usize::MAX, |id| invented.truth(id)).into(),
            graders: true_graders_table(&invented).into(),
        })
    })
}

/// `grader,bias,spread,correlation`. The bias and the spread are in points.
fn true_graders_table(invented: &Invented) -> Table<'_> {
    let roster = invented.class().roster();
    let rows = roster.graders().filter_map(|id| {
        let grader = invented.true_grader(id)?;
        Some([roster.grader_name(id).into(), grader.bias.into(), grader.spread.into(), grader.correlation.into()])
    });
    Table::new(["grader", "bias", "spread", "correlation"], rows)
}
