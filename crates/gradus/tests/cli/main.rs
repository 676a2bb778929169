//! The command and its page, run as a teacher runs them.

mod commands;
mod essays;
mod exports;
mod formats;
mod gradebooks;
mod grading;
mod irregular;
mod lists;
mod page;
mod promises;
mod report;
mod serve;
mod support;
mod term;

/// The names by which the tests of the commands import [`support::Sandbox`].
mod desk {
    pub use crate::support::{MODELS, Output as Done, Row, Sandbox as Desk, number, rows};
}
