#![doc = include_str!("../README.md")]

mod charts;
#[allow(deprecated)]
mod compat;
mod error;
mod essay_view;
mod explain;
mod feedback;
mod figures;
mod gradebook;
mod handouts;
mod html;
pub mod plot;
mod selection;
mod sentences;
mod tables;

pub use charts::{grade_plots, grader_plot};
#[allow(deprecated)]
pub use compat::{ClassReport, EssayReport, Given};
pub use error::ReportError;
pub use essay_view::{EssayView, Passage, class_coverage};
pub use explain::{Audience, Explanation, explanation};
pub use feedback::{commented_reviews, comments, gradebook_feedback, review_text, reviewing_explanation};
pub use gradebook::gradebook_grades;
pub use handouts::{handouts, handouts_of};
pub use html::html_report;
pub use selection::Selection;
pub use sentences::{criteria_findings, forecast, headline, outlook, scorer_description, verdict, would_move};
pub use tables::{
    agreement_table, allocation_table, comments_table, criteria_table, essay_tables, evaluation_table,
    gradebook_totals, graders_table, grades_table, grading_sheet, parts_table, predictions_table, queue_table,
    review_lists, reviewing_table, staff_table, totals_table,
};
