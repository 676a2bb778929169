#![doc = include_str!("../README.md")]

mod block;
mod density;
pub mod diagnostics;
pub mod distributions;
mod error;
mod graph;
mod mode;
mod nuts;

pub use density::LogDensity;
pub use error::Error;
pub use graph::{Builder, Matrix, Model, Name, Operand, Var, Workspace};
pub use mode::Mode;
pub use nuts::{ChainState, Launch, Nuts, Posterior, Progress, RunningSummary, Transition};
