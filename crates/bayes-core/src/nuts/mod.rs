//! The No-U-Turn sampler.
//!
//! `sampler` runs a `chain` on each thread. A chain tunes itself in `warmup`, and makes each draw from a `tree` of
//! leapfrog steps (`hamiltonian`). The draws are kept whole (`posterior`) or as moments (`running`).

mod chain;
mod diagnose;
mod hamiltonian;
mod launch;
mod metric;
mod moments;
mod posterior;
mod running;
mod sampler;
mod settings;
mod stan_csv;
mod tally;
mod tree;
mod variable;
mod warmup;

pub use launch::{ChainState, Launch, Progress};
pub use posterior::Posterior;
pub use running::RunningSummary;
pub use settings::{MassMatrix, Nuts};
pub use tree::Transition;
pub use variable::Variable;
