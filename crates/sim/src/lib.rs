#![doc = include_str!("../README.md")]

mod allocation;
mod ancestral;
mod essays;
mod half_accurate;
mod invented;
mod reveal;
mod troubled;

pub use allocation::Design;
pub use ancestral::{BivariatePopulation, PaasPopulation, Pg1Population};
pub use essays::Essays;
pub use half_accurate::Reading;
pub use invented::{Error, Invented};
pub use reveal::{Chooser, Errors, Step};
pub use troubled::Trouble;
