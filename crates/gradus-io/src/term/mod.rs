//! The tables that a term needs beside its reviews: a rubric, an allocation, adjustments, and comments to hide.

pub(crate) mod adjustments;
pub(crate) mod allocation;
pub(crate) mod hidden;
pub(crate) mod rubric;
mod works;
