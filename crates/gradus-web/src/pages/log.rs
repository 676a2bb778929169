//! Who changed what when.

use askama::Template;
use axum::response::Response;
use gradus_course::Change;

use super::empty;
use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage {
    layout: Layout,
    list: PagedList<Change>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Log), Wait::Unnoticed)?;
    let last_revision = request.number("to").unwrap_or(i64::MAX);
    let changes = state.course().log(last_revision, u32::MAX)?;
    if changes.is_empty() {
        return empty::show(&layout);
    }
    let list = PagedList::builder(MAIN_LIST, layout.list_url("log", request), searched_text)
        .column(Column::new("time", "When, in UTC", |change: &Change| (change.id as f64).into()))
        .column(Column::new("who", "Who", |change: &Change| change.who.as_str().into()))
        .column(Column::new("work", "Work", |change: &Change| work(change).trim().into()))
        .column(Column::new("what", "What", |change: &Change| change.action.as_str().into()))
        .default_sort("-time")
        .build(request, changes);
    render(&LogPage { layout, list })
}

fn work(change: &Change) -> String {
    format!("{} {}", change.assignment, change.submission)
}

fn searched_text(change: &Change) -> String {
    format!("{} {} {} {} {}", change.time, change.who, work(change), change.action, change.note)
}
