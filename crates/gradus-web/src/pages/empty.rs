//! What a tab shows while the course has nothing for it.

use askama::Template;
use axum::response::Response;

use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};

#[derive(Template)]
#[template(path = "empty.html")]
struct EmptyPage<'a> {
    layout: &'a Layout,
    tab: Tab,
}

/// Says what the layout's tab is for, and leads to adding files.
pub fn show(layout: &Layout) -> HttpResult<Response> {
    render(&EmptyPage { layout, tab: layout.tab.unwrap_or(Tab::Class) })
}
