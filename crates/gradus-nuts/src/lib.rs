#![doc = include_str!("../README.md")]

mod job;
mod sampled;

pub use job::{Job, fit_error};
pub use sampled::Sampled;
