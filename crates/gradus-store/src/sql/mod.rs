//! The tables of format 2. Each module writes and reads one group of them.

pub(crate) mod columns;
mod decisions;
pub(crate) mod history;
pub(crate) mod imports;
mod lists;
pub(crate) mod log;
mod parts;
pub(crate) mod schema;
mod submissions;
