//! The teacher's report: one HTML file with nothing to fetch.

mod gather;
pub(crate) mod listing;
pub(crate) mod page;
pub(crate) mod rows;
mod trust_graph;

pub use self::gather::html_report;
