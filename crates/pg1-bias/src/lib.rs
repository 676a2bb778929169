#![doc = include_str!("../README.md")]

mod density;
mod fit;
mod gaussian;
mod marks;
mod settings;

pub use fit::{Pg1Draws, Pg1Fit};
pub use settings::{Method, Pg1, Pg1Settings};
pub use {bayes_core, gradus_core};
