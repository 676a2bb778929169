#![doc = include_str!("../README.md")]

mod evaluation;
mod graded;
mod methods;
mod tables;

pub use evaluation::Evaluation;
pub use graded::{Graded, Options};
pub use methods::Method;
