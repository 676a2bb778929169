//! Who changed what when, and what one decision did to the grades.

use askama::Template;
use axum::response::Response;
use gradus_course::{Course, LogEntry};
use gradus_grade::Query;

use super::empty;
use crate::change_list::{ChangeRow, change_list};
use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::{decisions, display};

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage<'a> {
    layout: &'a Layout,
    list: PagedList<LogRow>,
}

#[derive(Template)]
#[template(path = "decision.html")]
struct DecisionPage<'a> {
    layout: &'a Layout,
    row: LogRow,
    changes: PagedList<ChangeRow>,
}

struct LogRow {
    entry: LogEntry,
    /// What was done, after the name of who did it.
    description: String,
}

impl LogRow {
    fn new(course: &Course, entry: LogEntry) -> HttpResult<Self> {
        Ok(Self { description: decisions::describe(course, &entry)?, entry })
    }

    /// The assignment, and the student if it is about one.
    fn work(&self) -> String {
        let LogEntry { assignment, title, .. } = &self.entry;
        if title.is_empty() { assignment.clone() } else { format!("{assignment} / {title}") }
    }

    fn searched_text(&self) -> String {
        let LogEntry { time, who, action, submission, reason, .. } = &self.entry;
        format!("{time} {who} {} {submission} {} {} {reason}", self.work(), action.name(), self.description)
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Log), Wait::Unnoticed)?;
    let rows = rows_up_to(&state.course(), request.number("to").unwrap_or(i64::MAX))?;
    if rows.is_empty() {
        return empty::show(layout);
    }
    let status = |row: &LogRow| f64::from(row.entry.is_taken_back).into();
    let list = PagedList::builder(MAIN_LIST, layout.list_url("log", request), LogRow::searched_text)
        .column(Column::new("time", "When, in UTC", |row: &LogRow| (row.entry.revision as f64).into()))
        .column(Column::new("who", "Who", |row: &LogRow| row.entry.who.as_str().into()))
        .column(Column::new("work", "Work", |row: &LogRow| row.work().as_str().into()))
        .column(Column::new("what", "What", |row: &LogRow| row.description.as_str().into()))
        .column(Column::new("status", "Status", status))
        .default_sort("-time")
        .build(request, rows);
    render(&LogPage { layout, list })
}

fn rows_up_to(course: &Course, last_revision: i64) -> HttpResult<Vec<LogRow>> {
    let entries = course.search_log(&Query::default())?.into_iter();
    entries.filter(|entry| entry.revision <= last_revision).map(|entry| LogRow::new(course, entry)).collect()
}

/// One decision, with every grade that it changed.
pub fn show_one(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Log), Wait::Unnoticed)?;
    let revision = request.number("change")?;
    let course = state.course();
    let row = LogRow::new(&course, decisions::find_entry(&course, revision)?)?;
    let changes = course.changes_in(revision)?;
    drop(course);
    render(&DecisionPage { layout, row, changes: change_list(layout, request, request.url("decision"), &changes) })
}
