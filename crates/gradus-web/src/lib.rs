#![doc = include_str!("../README.md")]

mod access;
mod assets;
mod cache;
mod display;
mod http_error;
mod layout;
mod messages;
mod notice;
mod paged_list;
mod pages;
mod refit;
mod request;
mod routes;
mod server;
mod settings;
mod sorting;
mod state;
mod sync;
mod url;

pub use server::{ServeError, Server};
pub use settings::Settings;
