//! HTTP with a site. This is the only code that sends the token, and it sends it to the site's own origin alone.

mod client;
mod exchange;
mod message;

pub(crate) use self::client::Http;
pub(crate) use self::message::{Answer, Credential, Fields, Request};
