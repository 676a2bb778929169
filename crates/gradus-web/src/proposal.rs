//! A change that is shown before it is made, and then made only if it is still what was shown.
//!
//! One route serves both: GET shows the preview, whose form posts the same fields with the plan's fingerprint.

use askama::Template;
use axum::response::Response;
use gradus_course::Plan;

use crate::change_list::{ChangeRow, change_list};
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;
use crate::wording::{self, Controls};

/// Works out the change that a request asks for. It changes nothing.
pub(crate) type Proposer = fn(&AppState, &Request) -> HttpResult<Proposal>;

/// A plan, with the words around it.
pub(crate) struct Proposal {
    pub plan: Plan,
    /// The tab that the preview belongs to.
    pub tab: Tab,
    /// The preview's heading.
    pub question: String,
    /// What the teacher should know beside the list of grades, a paragraph each.
    pub explanation: Vec<String>,
    /// The words on the button that confirms.
    pub button: String,
    /// The page that the teacher came from.
    pub cancel_url: Url,
    /// The page that is shown afterwards.
    pub next_url: Url,
    /// The notice on that page.
    pub outcome: String,
    pub step_kind: StepKind,
}

#[derive(Template)]
#[template(path = "proposal.html")]
struct PreviewPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    proposal: &'a Proposal,
    /// The route and the fields that ask for this change.
    url: Url,
    changes: PagedList<ChangeRow>,
    warnings: Vec<String>,
}

/// Shows what the proposal would do, with a form that posts to `route`.
pub(crate) fn preview(
    state: &AppState,
    request: &Request,
    route: &'static str,
    proposal: &Proposal,
) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(proposal.tab), Wait::Unnoticed)?;
    let url = request.url(route).without("note").without("accept");
    let diagnostics = proposal.plan.diagnostics().iter();
    render(&PreviewPage {
        layout,
        request,
        proposal,
        changes: change_list(layout, request, url.clone(), proposal.plan.changes()),
        url,
        warnings: diagnostics.map(|diagnostic| wording::diagnostic(diagnostic, Controls::Tabs)).collect(),
    })
}

/// Makes the change, and leads to the page after it.
pub(crate) fn confirm(state: &AppState, request: &Request, proposal: Proposal) -> HttpResult<Response> {
    check_previewed(request, &proposal.plan)?;
    if proposal.plan.objection().is_some() && request.fingerprint().is_some() && request.optional("accept").is_none() {
        return Err(HttpError::invalid("nothing was changed: read the warning, and tick its box to go on"));
    }
    if proposal.plan.is_empty() {
        return Ok(state.redirect_with_notice(proposal.next_url, "There was nothing to change.".to_owned()));
    }
    let revision = state.course_for(request).apply(&proposal.plan, request.text("note"))?;
    let url = if names_missing_student(state, &proposal.next_url)? { Url::new("log") } else { proposal.next_url };
    state.redirect_after_step(url, proposal.outcome, revision, proposal.step_kind)
}

/// Fails if the request has the fingerprint of another plan. A request with none asks for no preview.
pub(crate) fn check_previewed(request: &Request, plan: &Plan) -> HttpResult<()> {
    match request.fingerprint() {
        Some(previewed) if previewed != plan.fingerprint() => Err(HttpError::outdated_preview()),
        _ => Ok(()),
    }
}

/// A submission can leave the course with the decision that brought it.
fn names_missing_student(state: &AppState, url: &Url) -> HttpResult<bool> {
    let Some((assignment, submission)) = url.value("a").zip(url.value("s")) else { return Ok(false) };
    Ok(state.course().submission(assignment, submission)?.is_none())
}
