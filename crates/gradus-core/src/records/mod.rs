//! The one typed record of a class: who is in it, what they handed in, and what it was given.
//!
//! Every reader makes [`Records`], a course keeps them, and grading starts from them. They hold all that came in, of
//! which a model sees only the numbers: [`Records::class`] picks those out.

mod assignment;
mod doubts;
mod person;
mod submission;
mod whole;

pub use self::assignment::{Assignment, Criterion, GroupConflict, ScoredExample};
pub use self::person::{Id, Person};
pub use self::submission::{Exception, Points, PublishedGrade, Review, StaffGrade, Submission, Work};
pub use self::whole::Records;
