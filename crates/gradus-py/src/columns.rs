//! The libraries' tables, as columns that pandas takes.

use gradus_io::{Cell, Table};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A table that owns its cells. In Python it is a `dict` of columns by name.
pub struct Columns(Vec<(String, Column)>);

enum Column {
    Texts(Vec<Option<String>>),
    /// NaN stands for an empty cell.
    Numbers(Vec<f64>),
    Counts(Vec<i64>),
}

impl From<Table<'_>> for Columns {
    fn from(table: Table<'_>) -> Self {
        let column =
            |(index, &name): (usize, &&str)| (name.to_owned(), Column::new(table.rows().map(|row| &row[index])));
        Self(table.columns().iter().enumerate().map(column).collect())
    }
}

impl Column {
    /// A column of empty cells is one of numbers, as pandas would read it from the command's CSV.
    fn new<'a>(cells: impl ExactSizeIterator<Item = &'a Cell<'a>> + Clone) -> Self {
        if cells.len() == 0 || cells.clone().any(|cell| cell.text().is_some()) {
            return Self::Texts(cells.map(|cell| cell.text().map(str::to_owned)).collect());
        }
        let count = |cell: &Cell<'_>| if let Cell::Count(count) = cell { i64::try_from(*count).ok() } else { None };
        let number = |cell: &Cell<'_>| cell.number().or(count(cell).map(|count| count as f64)).unwrap_or(f64::NAN);
        match cells.clone().map(count).collect() {
            Some(counts) => Self::Counts(counts),
            None => Self::Numbers(cells.map(number).collect()),
        }
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let columns = PyDict::new(py);
        for (name, column) in self.0 {
            match column {
                Column::Texts(texts) => columns.set_item(name, texts),
                Column::Numbers(numbers) => columns.set_item(name, numbers.into_pyarray(py)),
                Column::Counts(counts) => columns.set_item(name, counts.into_pyarray(py)),
            }?;
        }
        Ok(columns)
    }
}
