//! Canvas's peer reviews, which it has no export for: from its API, or from a script that calls it.

mod api;
mod rubric;
mod ubc;

pub(super) use self::api::ApiFiles;
pub(super) use self::ubc::UbcFiles;
