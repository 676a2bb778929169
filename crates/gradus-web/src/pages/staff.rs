//! The assistants' links, how each of the staff marks, and one standard for all.

use askama::Template;
use axum::response::Response;
use gradus_course::Assistant;

use super::grader::describe_moves;
use crate::access::new_token;
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::proposal::Proposal;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;

#[derive(Template)]
#[template(path = "staff.html")]
struct StaffPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    assistants: Vec<Assistant>,
    /// The marker whose standard holds. Empty if none does.
    standard: &'a str,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Settings), Wait::UntilFitted)?;
    let assistants = state.course().assistants()?;
    let standard = layout.results().records().standard.as_deref().unwrap_or_default();
    render(&StaffPage { layout, request, assistants, standard })
}

/// Makes a link, and shows it this once.
pub fn invite(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let token = new_token().map_err(HttpError::internal)?;
    let name = request.text("name");
    let revision = state.course().invite(name, &token, request.optional("second").is_some())?;
    let text = format!("Send {name} this link, which is shown only now: {}", state.guard.link(&token));
    state.redirect_after_step(Url::new("staff"), text, revision, StepKind::New)
}

/// The field `standard` is a marker's name, or blank for none.
pub fn propose_standard(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let layout = state.layout(request, Some(Tab::Settings), Wait::UntilFitted)?;
    let standard = request.optional("standard");
    let plan = state.course().plan_moderation(standard)?;
    let mut explanation =
        vec!["Each marker's own grade is kept, and a published grade stays until you publish again.".to_owned()];
    let margins = layout.results().markers().iter().map(|marker| marker.interval.1 - marker.offset);
    if let Some(margin) = margins.reduce(f64::max).filter(|_| standard.is_some()) {
        let margin = display::percent(&margin);
        explanation
            .push(format!("An offset may be off by {margin} of the scale. More grades by each make them surer."));
    }
    if !request.is_change() {
        explanation.extend(describe_moves(layout.results(), &layout.current_snapshot()?.results_after(&plan)?));
    }
    let (question, outcome) = match standard {
        Some(name) => (
            format!("Move all the staff's grades to the standard of {name}?"),
            format!("The standard of {name} holds."),
        ),
        None => (
            "Leave the staff's grades as they were given?".to_owned(),
            "The staff's grades are as they were given.".to_owned(),
        ),
    };
    Ok(Proposal {
        plan,
        tab: Tab::Settings,
        question,
        explanation,
        button: "Change the standard".to_owned(),
        cancel_url: Url::new("staff"),
        next_url: Url::new("staff"),
        outcome,
        step_kind: StepKind::New,
    })
}
