//! A course on disk, as a teacher uses it over a term.

mod assignments;
#[allow(deprecated)]
mod earlier_api;
mod exceptions;
mod format_1;
mod history_property;
mod imports;
mod platform;
mod publishing;
mod scales;
mod strikes;
mod support;
mod take_back;
