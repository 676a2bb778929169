#![doc = include_str!("../README.md")]

mod account;
pub mod agreement;
mod baseline;
mod builder;
mod class;
pub mod diagnostic;
mod estimate;
pub mod evaluate;
pub mod graders;
mod grades;
mod letters;
pub mod measures;
mod model;
pub mod queue;
pub mod records;
mod roster;
pub mod rounding;
mod scale;
mod unit;
mod version;

pub use account::{Account, Hearing};
pub use baseline::{Mean, Median};
pub use builder::{ClassBuilder, ClassError};
pub use class::{Class, Review, SelfReview};
pub use diagnostic::Diagnostic;
pub use estimate::Estimate;
pub use grades::{Bias, Convergence, Grades};
pub use letters::LetterScale;
pub use model::{AnyModel, Fit, FitError, FoldResult, Model, Run, SettingError, Stream, stream};
pub use records::Records;
pub use roster::{AssignmentId, GraderId, Roster, SubmissionId};
pub use scale::{Scale, ScaleError, Scales};
pub use unit::Unit;
pub use version::FormatVersion;
