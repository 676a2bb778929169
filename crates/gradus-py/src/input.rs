//! Frames and paths, as the files that the readers take. So a frame is checked by the same rules as a file.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use gradus_io::Held;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};

use crate::failure::Failure;

/// 2⁵³. From here on, a float stands for several whole numbers.
const FIRST_INEXACT_INTEGER: f64 = 9_007_199_254_740_992.0;

/// A frame or a text, as a file in memory.
#[pyclass(frozen, module = "gradus._native")]
pub struct HeldFile {
    name: PathBuf,
    bytes: Arc<[u8]>,
}

#[pymethods]
impl HeldFile {
    /// A CSV file of equally long columns, in which `None` is an empty cell.
    #[staticmethod]
    fn of_columns(name: PathBuf, header: Vec<String>, columns: Vec<Bound<'_, PyList>>) -> PyResult<Self> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(&header).map_err(Failure::other)?;
        for row in 0..columns.first().map_or(0, |column| column.len()) {
            for column in &columns {
                writer.write_field(cell_text(&column.get_item(row)?)?.as_bytes()).map_err(Failure::other)?;
            }
            writer.write_record(None::<&[u8]>).map_err(Failure::other)?;
        }
        Ok(Self { name, bytes: writer.into_inner().map_err(Failure::other)?.into() })
    }

    /// A text file.
    #[staticmethod]
    fn of_text(name: PathBuf, text: &str) -> Self {
        Self { name, bytes: text.as_bytes().into() }
    }
}

fn cell_text<'a>(cell: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, str>> {
    if cell.is_none() {
        return Ok("".into());
    }
    if let Ok(text) = cell.cast::<PyString>() {
        return text.to_cow();
    }
    if let Ok(number) = cell.cast::<PyFloat>() {
        return Ok(float_text(number.value()).into());
    }
    Ok(cell.str()?.to_cow()?.into_owned().into())
}

/// One blank makes pandas hold a column of whole numbers as floats, and the id 7.0 must still be 7.
///
/// A float that has lost digits is written as a spreadsheet writes it, which the readers refuse as an id.
fn float_text(number: f64) -> String {
    if number.abs() < FIRST_INEXACT_INTEGER { number.to_string() } else { format!("{number:E}").replace('E', "E+") }
}

/// What the user gave for one file.
#[derive(FromPyObject)]
pub enum Source {
    Held(Py<HeldFile>),
    Path(PathBuf),
}

impl Source {
    /// The path that a reader finds it under, once it is among the `held` files.
    pub fn into_path(self, held: &mut Held) -> PathBuf {
        match self {
            Self::Path(path) => path,
            Self::Held(file) => {
                let HeldFile { name, bytes } = file.get();
                held.insert(name, Arc::clone(bytes));
                name.clone()
            }
        }
    }
}
