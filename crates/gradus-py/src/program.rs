//! Python as the program `gradus`, and as its reader of heavy files.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the command, and gives its exit status. The first argument is the program's name.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| gradus::run(arguments))
}

/// From now on, reads each PDF, workbook and large web page in a process that is started so.
#[pyfunction]
pub fn isolate_readers(program: PathBuf, arguments: Vec<OsString>) {
    gradus_io::isolate_readers_in(program, arguments);
}

/// In such a process, reads the file on standard input, answers, and exits.
#[pyfunction]
pub fn answer_as_reader() {
    gradus_io::isolate_readers();
}
