//! Assignments that are graded from peer reviews. They are fitted together, so that a grader's record carries over.

mod fit;
mod input;
pub(crate) mod warnings;

pub use self::fit::PeerFit;
pub(crate) use self::input::{records_of, updated_class};
