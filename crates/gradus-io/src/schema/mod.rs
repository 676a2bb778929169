//! Tables with named columns: finds the header, under our names or everyday ones.

mod header;
mod names;
mod reader;

pub(crate) use self::header::Schema;
pub(crate) use self::names::{
    ADDRESS, ASSIGNMENT, COMMENT, CRITERION, GRADE, GRADER, NAME, RESULT_COLUMNS, SUBMISSION, TOTALS, stem,
};
