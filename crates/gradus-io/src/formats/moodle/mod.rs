//! Moodle's workshops: from a backup, or from the grades report as a page, as pasted cells or from the web service.

mod backup;
mod page;
mod pasted;
mod report;
mod service;
mod users;
mod xml;

pub(super) use self::backup::{read_backup, read_workshop_file};
pub(super) use self::page::parse_page;
pub(super) use self::pasted::parse_pasted;
pub(super) use self::report::Reports;
pub(super) use self::service::parse_service_answer;
