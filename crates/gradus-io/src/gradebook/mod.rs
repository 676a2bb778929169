//! Fills grades into a platform's own gradebook file, and leaves every other byte as it is.

mod fill;
mod grade;
mod layout;
mod rewrite;
mod students;

pub use self::fill::{FilledGradebook, Gradebook};
pub use self::grade::GradebookGrade;
