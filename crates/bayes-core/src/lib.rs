#![doc = include_str!("../README.md")]

mod block;
mod density;
pub mod diagnostics;
pub mod distributions;
mod error;
mod graph;
mod laplace;
pub mod loo;
mod mode;
mod nuts;
mod predictive;
mod special;

pub use density::{LogDensity, Unreported};
pub use error::{DensityError, Error};
pub use graph::{Builder, Count, Dist, Matrix, Model, Name, Operand, PairFactors, Rows, Var, Workspace};
pub use laplace::Laplace;
pub use mode::Mode;
pub use nuts::{ChainState, Launch, MassMatrix, Nuts, Posterior, Progress, RunningSummary, Transition, Variable};
