//! Adding files to a course.
//!
//! A [`Draft`] is read twice. The first reading, with no check against a scale, shows which assignment each part of it
//! belongs to. The second is on that assignment's scales, and is compared with what the assignment has.

mod allocating;
mod difference;
mod draft;
mod echoes;
mod listing;
mod part;
mod planning;
mod preview;
mod reading;
mod recall;
mod recognition;
mod target;
mod term_tables;
mod work_files;

pub use self::allocating::ReviewPlan;
pub use self::difference::{Difference, ReviewChange};
pub use self::draft::{Draft, MissingReviews};
pub use self::listing::Import;
pub(crate) use self::planning::adds_anything;
pub(crate) use self::preview::summary;
pub use self::preview::{ImportPlan, PlannedAssignment, SampleRow};
pub(crate) use self::recognition::Candidate;
pub use self::target::{Match, Target};
