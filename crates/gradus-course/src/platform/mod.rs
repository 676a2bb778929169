//! A course's own platform: connecting to it, pulling from it and pushing to it.

mod allocation;
mod connection;
mod outcome;
mod pull;
mod pull_import;
mod push;
mod sources;

pub use self::allocation::AllocationChoice;
pub use self::connection::Connection;
pub use self::outcome::{Pull, Push, PushLine};
pub use self::pull::PullChoice;
pub use self::push::PushRequest;
pub use self::sources::PulledAssignment;
pub(crate) use self::sources::source_of;
