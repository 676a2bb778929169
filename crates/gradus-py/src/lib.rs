//! `gradus._native`: the libraries, as the Python package calls them.
//!
//! It turns arguments into the libraries' types, and their tables into columns. The Python code beside it makes frames,
//! warnings and exceptions of those. `python/gradus/_native.pyi` declares everything here.

mod class;
mod columns;
mod draws;
mod essays;
mod failure;
mod input;
mod message;
mod options;
mod program;
mod results;
mod simulation;
mod worker;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::class::Class;
    #[pymodule_export]
    use crate::essays::Essays;
    #[pymodule_export]
    use crate::failure::{Failed, Refused};
    #[pymodule_export]
    use crate::input::HeldFile;
    #[pymodule_export]
    use crate::message::Message;
    #[pymodule_export]
    use crate::program::{answer_as_reader, isolate_readers, run_command};
    #[pymodule_export]
    use crate::results::Results;
    #[pymodule_export]
    use crate::simulation::simulate;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
