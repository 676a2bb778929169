//! The sorts of diagnostics. A course stores them by their serialised names, so a name never changes.

use serde::{Deserialize, Serialize};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// How something was understood.
    Note,
    /// A row or a file was not used.
    Skipped,
    /// Something was assumed, or looks like a slip.
    Warning,
    /// There is no result until this is mended.
    Error,
}

/// What a diagnostic is about, for code that must tell one from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A file cannot be opened, is damaged, or is of no known format.
    UnreadableFile,
    /// The input is past a limit of size or nesting.
    TooLarge,
    /// Something that is needed was not given: a file, a page, a row or a value.
    Missing,
    /// What a file, a sheet or a column was taken for.
    Interpretation,
    /// A column is missing, unread, or could be one of several.
    Column,
    /// A workbook has several sheets that could be meant.
    Sheet,
    /// A cell does not hold what its column needs.
    BadValue,
    /// A row has no grade that counts.
    NoGrade,
    /// A row repeats another, or a later one replaces it.
    Superseded,
    /// Two rows or files contradict each other.
    Contradiction,
    /// A grade is outside its scale.
    OffScale,
    /// No scale was given, so one was inferred.
    AssumedScale,
    /// A scale is missing, or does not fit the grades.
    Scale,
    /// A rounding step does not fit the scale.
    Step,
    /// It is not clear which assignment is meant, or there is no such one.
    Assignment,
    /// An id is unknown, or may stand for the same person as another, or for two.
    Identity,
    /// Students who seem to work as a group, or a group that cannot be formed.
    Group,
    /// A platform will not take a grade as it is written.
    Gradebook,
    /// A limit of the model or of the reviews, which bears on how far the grades can be trusted.
    Model,
    /// A grade of the teacher's lies so far from the model's that it may be a slip.
    Slip,
    /// A change to a course does not fit its history.
    History,
    /// A platform's token is missing, wrong or expired.
    Token,
    /// A platform does not let the teacher do this, or its settings rule it out.
    Forbidden,
    /// A platform cannot be reached, or its answer cannot be used. Trying again later may help.
    Network,
    /// Of no other kind. Remarks of a course of format 1 are all so.
    #[serde(other)]
    Other,
}
