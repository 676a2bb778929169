//! The scorer on invented essays.

mod agreement;
mod corpus;
mod coverage;
mod input;
mod saved;
mod screening;
