//! The tables that a term needs beside its reviews: a rubric, an allocation, adjustments, comments to hide, and folds.

pub(crate) mod adjustments;
pub(crate) mod allocation;
pub(crate) mod folds;
pub(crate) mod hidden;
pub(crate) mod rubric;
mod works;
