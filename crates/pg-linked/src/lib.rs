#![doc = include_str!("../README.md")]

mod consensus;
mod fit;
mod link;
mod model;
mod predictors;
mod settings;
mod shifts;
mod terms;

pub use fit::LinkedFit;
pub use gradus_core;
pub use model::Linked;
pub use settings::LinkedSettings;
