//! Open edX's open response assessments (ORA): the data report, and the summary that may come beside it.

mod blocks;
mod report;
mod rubric;

pub(super) use self::report::Files;
