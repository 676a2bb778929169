//! Reverse-mode autodiff. A model is recorded once, as a graph of vector operations, and replayed for each gradient.

mod builder;
mod densities;
mod elementwise;
mod layout;
mod matrix;
mod model;
mod node;
mod parameters;
mod sparse;
mod structured;
mod terms;
mod var;

pub use builder::Builder;
pub use matrix::Matrix;
pub use model::{Model, Workspace};
pub use parameters::Name;
pub use var::{Operand, Var};
