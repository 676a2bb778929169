//! The command and its page, run as a teacher runs them.

mod commands;
mod essays;
mod exports;
mod formats;
mod gradebooks;
mod grading;
mod irregular;
mod lists;
mod page;
mod page_assistants;
mod page_drafts;
mod page_forms;
mod page_history;
mod page_names;
mod page_settings;
mod page_term;
mod page_trust;
mod page_undo;
mod page_whole_term;
mod promises;
mod report;
mod reverse_proxy;
mod serve;
mod support;
mod term;
mod term_tables;
