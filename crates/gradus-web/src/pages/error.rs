//! The page for an error that has no form to be shown with.

use askama::Template;
use axum::response::Response;

use crate::http_error::HttpResult;
use crate::layout::{Layout, render};
use crate::request::Request;
use crate::state::{AppState, Wait};

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    layout: Layout,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    // The failed request may name an assignment that is not there, and the course itself may be unreadable.
    let mut plain_request = Request::default();
    plain_request.assistant.clone_from(&request.assistant);
    let mut layout = state.layout(&plain_request, None, Wait::Unnoticed).unwrap_or_default();
    layout.notice = request.failure.clone();
    render(&ErrorPage { layout })
}
