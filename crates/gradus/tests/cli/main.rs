//! The command, run as a teacher runs it.

mod browser;
mod commands;
mod desk;
mod essays;
mod exports;
mod formats;
mod gradebooks;
mod irregular;
mod page;
mod promises;
mod report;
mod serve;
mod served;
mod term;
