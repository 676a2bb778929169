//! A pull or a push: its progress, and then its preview or what it has done.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use gradus_connect::{Progress, Status};
use gradus_core::Diagnostic;
use gradus_core::diagnostic::Severity;
use gradus_course::{Pull, Push, PushLine};

use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::jobs::Finding;
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::url::Url;
use crate::wording::{self, Controls};

/// A page waits this long for its job to end. Chosen by hand: it is also how often the progress is shown anew.
const WAIT: Duration = Duration::from_millis(700);

/// A longer list of a pull's changes starts folded. Chosen by hand, to fit a screen.
const MAX_OPEN_CHANGES: usize = 20;

#[derive(Template)]
#[template(path = "platform/progress.html")]
struct ProgressPage<'a> {
    layout: &'a Layout,
    url: Url,
    origin: &'a Url,
    progress: Option<Progress>,
    problem: Option<String>,
}

#[derive(Template)]
#[template(path = "platform/pulled.html")]
struct PulledPage<'a> {
    layout: &'a Layout,
    pulls: &'a [Pull],
}

#[derive(Template)]
#[template(path = "platform/push.html")]
struct PushPage<'a> {
    layout: &'a Layout,
    push: &'a Push,
    /// The action and the fields that ask for the same push.
    again: Url,
    /// Whether the teacher has confirmed another preview than this.
    is_outdated: bool,
    count: usize,
    /// The count with its noun, as in `40 grades`.
    things: String,
    problem: Option<String>,
    warnings: Vec<String>,
    list: PagedList<&'a PushLine>,
}

fn worded(layout: &Layout, diagnostics: &[Diagnostic], is_skipped: bool) -> Vec<String> {
    let of_kind = diagnostics.iter().filter(|diagnostic| (diagnostic.severity == Severity::Skipped) == is_skipped);
    of_kind
        .map(|diagnostic| wording::diagnostic_with_names(diagnostic, Controls::Tabs, layout.results().records()))
        .collect()
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let forgotten = || HttpError::not_found("this pull or push is no longer kept. The log says what it did");
    let job = state.jobs.get(request.text("job")).ok_or_else(forgotten)?;
    let status = job.status_within(WAIT);
    let is_of_grades = job.origin.page == "push" && job.origin.value("reviews").is_none();
    let layout = &state.layout(request, Some(if is_of_grades { Tab::Publish } else { Tab::Files }), Wait::Unnoticed)?;
    let again = job.origin.clone().without("confirmed");

    let problem = match status.outcome.as_deref() {
        Some(Ok(Finding::Pulled(pulls))) => return render(&PulledPage { layout, pulls }),
        Some(Ok(Finding::Pushed(push))) => {
            return render(&PushPage {
                layout,
                push,
                again,
                is_outdated: job.origin.value("confirmed").is_some() && !push.is_approved,
                count: push.changes().count(),
                things: display::counted(&push.changes().count(), if push.is_allocation { "review" } else { "grade" }),
                problem: push.failure.clone().map(|failure| HttpError::from(failure).message),
                warnings: worded(layout, &push.diagnostics, false),
                list: line_list(request, push),
            });
        }
        Some(Err(error)) => Some(HttpError::from(error.clone()).message),
        None => None,
    };
    render(&ProgressPage { layout, url: request.url("job"), origin: &again, progress: status.progress, problem })
}

/// What the teacher must act on comes first.
fn line_list<'a>(request: &Request, push: &'a Push) -> PagedList<&'a PushLine> {
    let searched_text = |line: &&PushLine| format!("{} {} {} {}", line.name, line.student, line.title, outcome(line));
    let mut list = PagedList::builder(MAIN_LIST, request.url("job"), searched_text).column(Column::new(
        "student",
        "Student",
        |line: &&PushLine| line.name.as_str().into(),
    ));
    if push.is_allocation {
        list = list.column(Column::new("work", "Reviews", |line: &&PushLine| line.title.as_str().into()));
    } else {
        list = list
            .column(Column::new("before", "Before", |line: &&PushLine| line.was.into()).class("number"))
            .column(Column::new("after", "After", |line: &&PushLine| line.now.into()).class("number"));
    }
    let lines = push.failed().chain(push.left()).chain(push.changes()).collect();
    list.column(Column::new("what", "What happens", |line: &&PushLine| outcome(line).as_str().into()))
        .build(request, lines)
}

fn outcome(line: &PushLine) -> String {
    match &line.status {
        Status::Sent => "Written, and read back".to_owned(),
        Status::Left(reason) => format!("Left as it is: {reason}"),
        Status::Failed(reason) => format!("Failed: {reason}"),
        _ => "To be written".to_owned(),
    }
}

fn is_changed(pull: &Pull) -> bool {
    pull.is_changed
}
