//! The No-U-Turn sampler.
//!
//! `sampler` runs a `chain` on each thread. A chain tunes itself (`adapt`) and makes each draw from a `tree` of
//! leapfrog steps (`hamiltonian`). The draws are kept whole (`posterior`) or as moments (`running`).

mod adapt;
mod chain;
mod hamiltonian;
mod launch;
mod moments;
mod posterior;
mod running;
mod sampler;
mod settings;
mod stan_csv;
mod tree;

pub use launch::{ChainState, Launch, Progress};
pub use posterior::Posterior;
pub use running::RunningSummary;
pub use settings::Nuts;
pub use tree::Transition;
