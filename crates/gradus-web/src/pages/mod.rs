//! One module for each page, with the actions of its forms. `grade_form` is a part that two pages share.

pub mod assignment;
pub mod class;
pub mod download;
pub mod draft;
mod empty;
pub mod error;
pub mod files;
mod grade_form;
pub mod gradebook;
pub mod grader;
pub mod graders;
pub mod log;
pub mod publish;
pub mod queue;
pub mod student;
pub mod take_back;
