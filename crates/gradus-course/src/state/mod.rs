//! What a course's entries add up to.
//!
//! The state is a pure function of the entries, in three steps: which decisions have been taken back, which assignments
//! there are and on what scales, and what each of them holds. Taking a decision back only leaves it out of the sum.

mod check;
mod contents;
mod decided;
mod layout;
mod pulls;
mod taken_back;
mod whole;

pub(crate) use self::check::check;
pub(crate) use self::contents::AssignmentState;
pub(crate) use self::layout::brings_work;
pub(crate) use self::whole::{LiveImport, State};
