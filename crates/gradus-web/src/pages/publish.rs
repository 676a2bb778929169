//! Rounding and publishing an assignment's grades.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Line};

use super::class::unread_flagged_count;
use super::empty;
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::url::Url;

#[derive(Template)]
#[template(path = "publish.html")]
struct PublishPage<'a> {
    layout: &'a Layout,
    assignment: &'a Assignment,
    published_count: usize,
    unpublished_count: usize,
    ungraded_count: usize,
    flagged_count: usize,
    /// The published grades that the model would now change.
    outdated: PagedList<&'a Line>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;
    let lines = &assignment.lines;
    render(&PublishPage {
        layout,
        assignment,
        published_count: lines.iter().filter(|line| line.published.is_some()).count(),
        unpublished_count: unpublished_count(assignment),
        ungraded_count: lines.iter().filter(|line| line.grade.is_none()).count(),
        flagged_count: unread_flagged_count(assignment),
        outdated: outdated_list(layout, request, lines),
    })
}

fn outdated_list<'a>(layout: &Layout, request: &Request, lines: &'a [Line]) -> PagedList<&'a Line> {
    let outdated = lines.iter().filter(|line| line.would_be.is_some()).collect();
    PagedList::builder("outdated", layout.list_url("publish", request), |line: &&Line| line.name.clone())
        .column(Column::new("submission", "Submission", |line: &&Line| line.name.as_str().into()))
        .column(Column::new("published", "Published", |line: &&Line| line.grade.into()).class("number"))
        .column(Column::new("now", "Would be", |line: &&Line| line.would_be.into()).class("number"))
        .default_sort("submission")
        .build(request, outdated)
}

/// How many grades are new or changed since they were published.
pub(super) fn unpublished_count(assignment: &Assignment) -> usize {
    assignment.lines.iter().filter(|line| line.published != line.grade).count()
}

pub fn publish(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    let standing = layout.current_standing()?;
    let replaces_published = request.optional("afresh").is_some();
    let seen = request.seen_revision()?;
    let count = state.course().publish(standing, &layout.assignment_name, replaces_published, seen)?;
    let text = format!("Published grades: {count}. No model will move them now.");
    Ok(state.redirect_with_notice(layout.url("publish"), text))
}

pub fn set_rounding(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let step = request.optional("step").map(|step| step.replace(',', ".").parse::<f64>()).transpose();
    let step = step.map_err(|_| HttpError::invalid("give a number such as 0.5, or leave it empty"))?;
    state.course().set_step(step, request.seen_revision()?)?;
    let text = match step {
        Some(step) => format!("The model's grades are rounded to {step}."),
        None => "The model's grades are not rounded.".to_owned(),
    };
    let url = Url::new("publish").with("a", request.assignment().unwrap_or_default());
    Ok(state.redirect_with_notice(url, text))
}
