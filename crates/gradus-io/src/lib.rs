#![doc = include_str!("../README.md")]

mod assemble;
mod cells;
mod essays;
mod file;
mod formats;
mod gradebook;
mod groups;
mod guess;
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

pub use cells::{typed_grade, typed_id};
pub use essays::{EssaySources, EssayText, LoadedEssays, PDF_THREAD};
pub use file::Held;
pub use gradebook::{Export, Filled, GradebookGrade};
pub use guess::Content;
pub use labels::Labels;
pub use output::{Cell, Table, tidy, write_whole, zipped};
pub use people::{Student, read_roster};
pub use problem::{InputError, Problem};
pub use results::Published;
pub use sources::{Imported, Loaded, MatrixRows, Sources};
