//! A Canvas and a Moodle on loopback, for tests and benchmarks.
//!
//! Each has the traps of the real one: pages, throttles, errors with the status 200, writes that store nothing, and
//! comments that double. Neither shares any code with `gradus-connect`. A [`Fault`] can be set on any request.
//!
//! ```
//! let canvas = gradus_mock::Mock::canvas(12);
//! canvas.site().task_mut("Lab report").work_mut(1001).is_excused = true;
//! assert!(canvas.address().starts_with("http://127.0.0.1:"));
//! ```

mod canvas;
mod class;
mod http;
mod moodle;
mod server;
mod site;

pub use class::{ESSAY, PEER_REVIEWED, top_share};
pub use http::Request;
pub use server::{Fault, Mock};
pub use site::{Assessment, Comment, Site, Task, Work};

/// The id of the one course.
pub const COURSE: u64 = 7;
/// The id of the token's user.
pub const TEACHER: u64 = 3;
/// The only token that is accepted.
pub const TOKEN: &str = "7~invented0token0for0the0tests0only";
/// The teacher's name and password on Moodle.
pub const LOGIN: (&str, &str) = ("teacher", "an invented p&ssword");
