//! Reverse-mode autodiff. A model is recorded once, as a graph of vector operations, and replayed for each gradient.
//!
//! A node's *adjoint* is the derivative of the log-density with respect to the node's value.
//!
//! Each layer imports only those before it:
//! 1. Storage: `layout`.
//! 2. Arithmetic and its derivatives: `elementwise`, `sparse`, `structured`, `node`, `terms`.
//! 3. Recording: `name`, `constraint`, `tape`, `builder`.
//! 4. What a model is written in: `var`, `matrix`, `statements`, `parameters`, `densities`.
//! 5. Replay: `model`.

mod builder;
mod constraint;
mod densities;
mod elementwise;
mod layout;
mod matrix;
mod model;
mod name;
mod node;
mod parameters;
mod sparse;
mod statements;
mod structured;
mod tape;
mod terms;
mod var;

pub use builder::Builder;
pub use matrix::Matrix;
pub use model::{Model, Workspace};
pub use name::Name;
pub use var::{Operand, Var};
