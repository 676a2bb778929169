//! Models that are recorded as a graph: their values, gradients, constraints and errors.

mod constraints;
mod densities;
mod errors;
mod families;
mod gradients;
mod support;
