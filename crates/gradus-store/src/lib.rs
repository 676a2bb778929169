#![doc = include_str!("../README.md")]

mod decision;
mod entry;
mod error;
mod import;
mod migration;
mod sql;
mod store;

pub use decision::{Decision, GradeDetails, PlatformLink, Publication, Revision, ScaledGrade, WorkKey};
pub use entry::{Action, Entry, GradeKind, HistoryRow, LogLine, NewEntry, PastGrade};
pub use error::StoreError;
pub use import::{AssignmentKey, Digest, Import, ImportedAssignment, ImportedFile};
pub use store::Store;
