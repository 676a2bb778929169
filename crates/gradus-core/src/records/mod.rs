//! The one typed record of a class: who is in it, what they handed in, and what it was given.
//!
//! Every reader makes [`Records`], a course keeps them, and grading starts from them. They hold all that came in, of
//! which a model sees only the numbers: [`Records::class`] picks those out.

mod adjustment;
mod assignment;
mod delivery;
mod doubts;
mod grades;
mod person;
mod review;
mod rubric;
mod submission;
mod weighting;
mod whole;

pub use self::adjustment::{Adjustment, Change, lowest_grade};
pub use self::assignment::{AllocatedReview, Assignment, GroupConflict, ScoredExample};
pub use self::delivery::{Delivery, DeliveryStage};
pub use self::grades::{Exception, PublishedGrade, SecondMark, StaffGrade};
pub use self::person::{Id, Person};
pub use self::review::{Points, Review};
pub use self::rubric::{Criterion, Rubric};
pub use self::submission::{Submission, Work};
pub use self::weighting::Weighting;
pub use self::whole::Records;
