//! Whether draws can be trusted: rank-normalised R-hat, bulk and tail effective sample size, Monte Carlo error.
//!
//! The definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as ArviZ computes them.

mod ess;
mod health;
mod problem;
mod ranks;
mod summary;

pub use health::Health;
pub(crate) use health::{Mixing, Trajectories};
pub use problem::{Place, Problem};
pub(crate) use summary::Summariser;
pub use summary::Summary;
