#![doc = include_str!("../README.md")]

mod consensus;
mod discount;
mod fit;
mod link;
mod predictors;
mod settings;

pub use fit::LinkedFit;
pub use gradus_core;
pub use settings::{Linked, LinkedSettings};
