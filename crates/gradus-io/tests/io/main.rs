//! Files in, and files out.

#[allow(deprecated)]
mod earlier_api;
mod gradebook;
mod kept;
mod options;
mod support;
mod tables;
