//! Reverse-mode autodiff. A model is recorded once, as a graph of vector operations, and replayed for each gradient.
//!
//! A node's *adjoint* is the derivative of the log-density with respect to the node's value.
//!
//! Each layer imports only those before it:
//! 1. Storage: `layout`.
//! 2. Arithmetic and its derivatives: `elementwise`, `sparse`, `runs`, `structured`, `ln_sum_exp`, `kernels`, `node`,
//!    `terms`.
//! 3. Recording: `name`, `constraint`, `checks`, `tape`, `builder`.
//! 4. What a model is written in: `var`, `matrix`, `rows`, `statements`, `parameters`, `dist`, `densities`,
//!    `multivariate`, `pair_factors`.
//! 5. Replay: `plan`, `model`, `position`, `explain`, `observations`.

mod builder;
mod checks;
mod constraint;
mod densities;
mod dist;
mod elementwise;
mod explain;
mod kernels;
mod layout;
mod ln_sum_exp;
mod matrix;
mod model;
mod multivariate;
mod name;
mod node;
mod observations;
mod pair_factors;
mod parameters;
mod plan;
mod position;
mod rows;
mod runs;
mod sparse;
mod statements;
mod structured;
mod tape;
mod terms;
mod var;

pub use builder::Builder;
pub use dist::{Count, Dist};
pub use matrix::Matrix;
pub use model::{Model, Workspace};
pub use name::Name;
pub(crate) use observations::Observations;
pub use pair_factors::PairFactors;
pub use rows::Rows;
pub use var::{Operand, Var};
