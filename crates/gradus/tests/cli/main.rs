//! The command, run as a teacher runs it.

mod commands;
mod desk;
mod exports;
mod formats;
mod gradebooks;
mod irregular;
mod promises;
mod report;
mod term;
