//! What the tests share: a folder to run the command in, a running server, and a browser.
//!
//! ```ignore
//! let sandbox = Sandbox::empty();
//! let server = Server::with_example(&sandbox);
//!
//! // Without a browser: send a page's form, as a browser with no JavaScript would.
//! let saved = server.submit(&server.get("queue"), "grade", &[("grade", "7")]);
//! saved.assert_has(&["Saved 7"]);
//!
//! // With one. Mark the test `#[ignore]`, since it needs Chromium.
//! let browser = Browser::start(&sandbox);
//! browser.open(&server.url("queue"));
//! browser.press(&format!("7{ENTER}"));
//! browser.assert_shows(&["Saved 7"]);
//! ```
//!
//! A [`Proxy`] between the two holds or loses requests, so that no test depends on timing.

mod browser;
pub mod class;
mod http;
mod process;
mod proxy;
mod sandbox;
mod server;
mod webdriver;

pub use browser::{BACKSPACE, Browser, CTRL_Y, CTRL_Z, DOWN, ENTER};
pub use http::{Reply, agent};
pub use process::{Process, wait_for};
pub use proxy::{Network, Proxy};
pub use sandbox::{MODELS, Output, Row, Sandbox, number, rows};
pub use server::Server;
pub use webdriver::chromium_flags;
