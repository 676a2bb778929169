//! Files in, and files out.

mod downloads;
#[allow(deprecated)]
mod earlier_api;
mod forms;
mod gradebook;
mod kept;
mod misreads;
mod options;
mod platforms;
mod rosters;
mod support;
mod tables;
