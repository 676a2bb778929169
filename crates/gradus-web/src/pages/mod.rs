//! One module for each page, with the actions of its forms. `grade_form` is a part that two pages share.

pub mod allocation;
pub mod assignment;
pub mod attachment;
pub mod class;
pub mod comments;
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
pub mod platform;
pub mod publish;
pub mod queue;
pub mod scoring;
pub mod staff;
pub mod student;
pub mod take_back;
pub mod totals;
mod turn;
mod typed;
