#![doc = include_str!("../README.md")]

mod allocation;
mod assignment;
mod breakdown;
mod error;
mod essays;
mod evaluation;
mod grading;
mod method;
mod moves;
mod names;
mod outcome;
mod peers;
mod progress;
mod results;
mod search;
mod settings;
mod verdict;

pub use allocation::{AllocatedReview, Allocation, Student};
pub use assignment::{AssignmentResult, Basis, HeldOutCase, PeerReview, Queued, SubmissionRef};
pub use breakdown::{Breakdown, Part, PartKind, ReviewEffect};
pub use error::GradeError;
pub use evaluation::{Evaluation, ModelScore};
pub use grading::{grade, grade_class, regrade};
pub use method::Method;
pub use moves::Move;
pub use outcome::{Flag, FlagKind, Grade, Source, SubmissionResult};
pub use peers::PeerFit;
pub use results::{GivenReview, Grader, Results};
pub use search::{Query, search_key, sort_key};
pub use settings::Settings;
pub use verdict::Verdict;
