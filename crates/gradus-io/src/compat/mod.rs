//! Earlier names and forms of this crate's items, as thin layers over today's.

pub(crate) mod problem;

mod class;
mod essays;
mod export;

pub use self::class::{Imported, Loaded, Published};
pub use self::essays::{EssayText, LoadedEssays};
pub use self::export::{Export, Filled};
pub use self::problem::Problem;

/// Takes off the noise of floating point, so that 7.3 is not written as 7.300000000000001.
#[deprecated(note = "use `gradus_core::rounding::tidy`")]
pub fn tidy(value: f64) -> f64 {
    gradus_core::rounding::tidy(value)
}
