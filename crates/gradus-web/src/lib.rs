#![doc = include_str!("../README.md")]

mod access;
mod assets;
mod cache;
mod change_list;
mod claims;
mod decisions;
mod display;
mod encoder_download;
mod http_error;
mod jobs;
mod layout;
mod notice;
mod paged_list;
mod pages;
mod proposal;
mod refit;
mod request;
mod routes;
mod server;
mod settings;
mod sorting;
mod start;
mod state;
mod step;
mod sync;
mod tokens;
mod upload;
mod url;
mod wording;

pub use server::{ServeError, Server};
pub use settings::Settings;
pub use start::StartPage;
