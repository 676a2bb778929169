#![doc = include_str!("../README.md")]

mod assign;
mod evaluation;
mod explain;
mod graded;
mod methods;
mod outcome;
mod report;
mod tables;

pub use assign::Allocation;
pub use evaluation::Evaluation;
pub use explain::Reader;
pub use graded::{Graded, Options};
pub use methods::Method;
