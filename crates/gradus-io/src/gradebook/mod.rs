//! Fills grades into a platform's own gradebook file, and leaves every other byte as it is.

mod feedback;
mod fill;
mod grade;
mod layout;
mod rewrite;
mod students;
mod worksheet;
mod writer;

pub use self::fill::{FilledGradebook, Gradebook};
pub use self::grade::GradebookGrade;
pub(crate) use self::layout::{is_gradebook, is_worksheet};
