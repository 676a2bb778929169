#![doc = include_str!("../README.md")]

mod assign;
mod course;
mod essays;
mod evaluation;
mod explain;
mod graded;
mod handouts;
mod methods;
mod outcome;
mod report;
mod tables;

pub use assign::Allocation;
pub use course::{Assignment, Change, Course, CourseError, Draft, GraderRecord, Import, Line, Preview, Standing};
pub use essays::GradedEssays;
pub use evaluation::Evaluation;
pub use explain::Reader;
pub use graded::{Graded, Options};
pub use methods::Method;
