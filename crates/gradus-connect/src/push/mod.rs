//! Writing to a platform: read, show the changes, write, and read back.

mod allocation;
mod need;
mod plan;
mod report;
mod send;

pub use self::allocation::{AllocationPlan, AllocationRow};
pub use self::plan::{OutgoingGrade, PushPlan, PushRow};
pub use self::report::{Report, Status};

/// A push gives up after this many rounds in a row that were cut off before anything was answered.
const MAX_FRUITLESS_ROUNDS: u32 = 3;
/// How often something that the site has answered, and not stored, is sent in all.
const MAX_TRIES: u32 = 3;
