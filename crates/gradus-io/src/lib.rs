#![doc = include_str!("../README.md")]

mod assemble;
mod cells;
#[allow(deprecated)]
mod compat;
mod error;
mod essays;
mod file;
mod file_names;
mod findings;
mod formats;
mod gradebook;
mod guess;
mod html;
mod isolation;
mod labels;
mod mapping;
mod options;
mod output;
mod people;
mod results;
mod reviews_table;
mod rows;
mod scales;
mod schema;
mod sources;
mod term;
mod times;
mod usual_scales;

pub use cells::{typed_grade, typed_id};
#[allow(deprecated)]
pub use compat::{EssayText, Export, Filled, Imported, Loaded, LoadedEssays, Problem, Published, tidy};
pub use error::InputError;
pub use essays::{EssaySources, read_work};
pub use file::Held;
pub use file_names::is_portable_name;
pub use gradebook::{FilledGradebook, Gradebook, GradebookGrade};
pub use html::{editor_text, html_text, text_as_html};
pub use isolation::{PDF_THREAD, isolate_readers, isolate_readers_in};
pub use labels::Labels;
pub use mapping::{ColumnRole, MappedColumn, Mapping};
pub use options::{Content, FileOptions, MatrixRows};
pub use output::{Cell, Table, write_whole, zipped};
pub use people::{Student, read_roster};
pub use results::read_grades;
pub use reviews_table::{class_table, reviews_table, teacher_table};
pub use sources::{Reading, Sources};
pub use term::allocation::{code_key, read_allocation};
pub use term::folds::read_folds;
