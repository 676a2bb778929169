//! The scorer on invented essays.

mod agreement;
mod content;
mod corpus;
mod coverage;
mod encoder;
mod input;
mod nonsense;
mod opinion;
mod saved;
mod screening;
