#![doc = include_str!("../README.md")]

mod activity;
mod api;
mod canvas;
mod error;
mod feedback;
mod http;
mod json;
mod known;
mod ledger;
mod moodle;
mod pull;
mod push;
mod session;
mod settings;
mod site;
mod token;

pub use activity::Activity;
pub use error::ConnectError;
pub use known::Known;
pub use moodle::{moodle_login, moodle_sign_on_address};
pub use pull::Pulled;
pub use push::{AllocationPlan, AllocationRow, OutgoingGrade, PushPlan, PushRow, Report, Status};
pub use session::{PlatformCourse, Session};
pub use settings::{Progress, Settings, Watcher};
pub use site::{Platform, Site};
pub use token::Token;
