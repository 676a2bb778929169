//! The results as tables. Their columns are a promise: a new one only ever comes last.

pub mod essay_tables;
mod grades;
mod name_column;
mod reviewing;
mod term;

pub use self::grades::{grades_table, grading_sheet, parts_table, queue_table};
pub use self::reviewing::{agreement_table, allocation_table, evaluation_table, graders_table, predictions_table};
pub use self::term::{
    comments_table, criteria_table, gradebook_totals, review_lists, reviewing_table, staff_table, totals_table,
};
