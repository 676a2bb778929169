//! One module a tab.

pub mod class;
pub mod draft;
pub mod files;
pub mod graders;
pub mod log;
pub mod publish;
pub mod queue;
pub mod student;
