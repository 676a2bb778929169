//! The command, run as a teacher runs it.

mod commands;
mod desk;
mod irregular;
mod promises;
