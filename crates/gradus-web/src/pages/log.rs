//! Who changed what when.

use askama::Template;
use axum::response::Response;
use gradus_course::Change;

use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};

const CHANGES_PER_PAGE: u32 = 100;

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage {
    layout: Layout,
    changes: Vec<Change>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Log), Wait::Unnoticed)?;
    let last_revision = request.number("to").unwrap_or(i64::MAX);
    let changes = state.course().log(last_revision, CHANGES_PER_PAGE)?;
    render(&LogPage { layout, changes })
}
