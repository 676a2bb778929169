#![doc = include_str!("../README.md")]

mod assignments;
mod change;
#[allow(deprecated)]
mod compat;
mod course;
mod downloads;
mod error;
mod essay_run;
mod grading;
mod history;
mod import;
mod plan;
mod platform;
mod publishing;
mod scoring;
mod snapshot;
mod sources;
mod staff;
mod state;
mod strikes;
mod subsets;
mod take_back;
mod term;

pub use assignments::AssignmentSummary;
pub use change::GradeChange;
#[allow(deprecated)]
pub use compat::{
    Allocation, Assignment, Change, Evaluation, Graded, GradedEssays, GraderRecord, Line, Method, Options, Preview,
    Reader, Standing,
};
pub use course::Course;
pub use downloads::{Download, download_name};
pub use error::CourseError;
pub use essay_run::EssayRun;
pub use grading::TypedGrade;
pub use gradus_store::{Action, GradeKind, PastGrade, Revision};
pub use history::{HistoryEntry, LogEntry};
pub use import::{
    Difference, Draft, Import, ImportPlan, Match, MissingReviews, PlannedAssignment, ReviewChange, ReviewPlan,
    SampleRow, Target,
};
pub use plan::Plan;
pub use platform::{AllocationChoice, Connection, Pull, PullChoice, PulledAssignment, Push, PushLine, PushRequest};
pub use publishing::PublishScope;
pub use scoring::Scoring;
pub use snapshot::Snapshot;
pub use staff::Assistant;
pub use strikes::Strike;
