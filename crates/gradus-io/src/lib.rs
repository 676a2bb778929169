#![doc = include_str!("../README.md")]

mod assemble;
mod cells;
mod file;
mod formats;
mod gradebook;
mod labels;
mod output;
mod people;
mod problem;
mod results;
mod rows;
mod scales;
mod schema;
mod settle;
mod slips;
mod sources;
mod times;

pub use gradebook::{Export, Filled};
pub use labels::Labels;
pub use output::{Cell, Table, tidy, write_whole};
pub use people::{Student, read_roster};
pub use problem::{InputError, Problem};
pub use results::Published;
pub use sources::{Imported, Loaded, MatrixRows, Sources};
