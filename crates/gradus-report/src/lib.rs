#![doc = include_str!("../README.md")]

mod charts;
#[allow(deprecated)]
mod compat;
mod error;
mod essay_view;
mod explain;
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
pub use gradebook::gradebook_grades;
pub use handouts::{handouts, handouts_of};
pub use html::html_report;
pub use selection::Selection;
pub use sentences::{forecast, headline, outlook, scorer_description, verdict, would_move};
pub use tables::{
    allocation_table, essay_tables, evaluation_table, graders_table, grades_table, grading_sheet, parts_table,
    queue_table,
};
