#![doc = include_str!("../README.md")]

mod density;
mod draws;
mod fit;
mod gaussian;
mod model;
mod settings;
mod sums;

pub use draws::Pg1Draws;
pub use fit::Pg1Fit;
pub use model::Pg1;
pub use settings::{Method, Pg1Settings};
pub use {bayes_core, gradus_core};
