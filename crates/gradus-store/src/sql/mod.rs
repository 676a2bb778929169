//! The tables of the present format. Each module writes and reads one group of them.

pub(crate) mod columns;
mod decisions;
pub(crate) mod history;
pub(crate) mod imports;
mod lists;
pub(crate) mod log;
mod parts;
pub(crate) mod platform;
pub(crate) mod schema;
mod submissions;
