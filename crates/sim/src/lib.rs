#![doc = include_str!("../README.md")]

mod allocation;
mod ancestral;
mod error;
mod essays;
mod half_accurate;
mod invented;
mod phrases;
mod population;
mod reveal;
mod rounding;
mod troubled;

pub use allocation::Design;
pub use ancestral::{BivariatePopulation, PaasPopulation, Pg1Population};
pub use error::Error;
pub use essays::Essays;
pub use half_accurate::Reading;
pub use invented::{Invented, TrueGrader};
pub use population::Population;
pub use reveal::{Chooser, Errors, Step};
pub use troubled::Trouble;
