#![doc = include_str!("../README.md")]

mod consensus;
mod constants;
mod fit;
mod groups;
mod link;
mod model;
mod predictors;
mod settings;
mod shifts;
mod terms;

#[doc(hidden)]
pub use constants::Constants;
pub use fit::LinkedFit;
pub use gradus_core;
pub use model::Linked;
pub use settings::LinkedSettings;
