//! Which handler answers which URL.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Request as RawRequest};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::access::{self, ATTACHMENTS};
use crate::assets::with_assets;
use crate::http_error::{HttpError, HttpResult};
use crate::notice::Notice;
use crate::pages::{
    allocation, assignment, attachment, class, comments, download, draft, error, files, gradebook, grader, graders,
    log, platform, publish, queue, scoring, staff, student, take_back, totals,
};
use crate::proposal::{self, Proposer};
use crate::request::{MAX_UPLOAD_BYTES, Request};
use crate::state::{AppState, Wait};

type Handler = fn(&AppState, &mut Request) -> HttpResult<Response>;

/// The routes that answer GET, and change nothing.
const PAGES: &[(&str, Handler)] = &[
    ("", class::show_or_welcome),
    ("class", class::show),
    ("queue", queue::show),
    ("student", student::show),
    ("graders", graders::show),
    ("grader", grader::show),
    ("publish", publish::show),
    ("gradebook", gradebook::show),
    ("download", download::send),
    ("files", files::show),
    ("file", download::send_imported),
    ("draft", draft::show),
    ("platform", platform::show),
    ("site", platform::setup::show),
    ("job", platform::job::show),
    ("settings", assignment::show),
    ("encoder", scoring::show_download),
    ("comments", comments::show),
    ("staff", staff::show),
    ("allocation", allocation::show),
    ("totals", totals::show),
    ("log", log::show),
    ("decision", log::show_one),
    ("fitted", wait_until_fitted),
];

/// A route that answers POST. If it succeeds, it redirects to a page.
#[derive(Clone, Copy)]
struct Action {
    name: &'static str,
    run: Handler,
    /// The page with the action's form, which is shown with the error if the action fails.
    form_page: Handler,
}

const ACTIONS: &[Action] = &[
    Action { name: "grade", run: queue::grade, form_page: queue::show },
    Action { name: "undo", run: take_back::undo, form_page: take_back::show_origin },
    Action { name: "redo", run: take_back::redo, form_page: take_back::show_origin },
    Action { name: "override", run: student::grade, form_page: student::show },
    Action { name: "adjust", run: student::adjust, form_page: student::show },
    Action { name: "hide", run: comments::hide, form_page: comments::show },
    Action { name: "invite", run: staff::invite, form_page: staff::show },
    Action { name: "weigh", run: totals::weigh, form_page: totals::show },
    Action { name: "allocate", run: allocation::allocate, form_page: allocation::show },
    Action { name: "round", run: publish::set_rounding, form_page: publish::show },
    Action { name: "scoring", run: scoring::save, form_page: assignment::show },
    Action { name: "fill", run: gradebook::upload, form_page: publish::show },
    Action { name: "upload", run: files::upload, form_page: files::show },
    Action { name: "example", run: files::add_example, form_page: files::show },
    Action { name: "token", run: platform::setup::take_token, form_page: platform::setup::show },
    Action { name: "connect", run: platform::setup::connect, form_page: platform::setup::show },
    Action { name: "disconnect", run: platform::disconnect, form_page: platform::show },
    Action { name: "pull", run: platform::pull, form_page: platform::show },
    Action { name: "push", run: platform::push, form_page: platform::show },
    Action { name: "settle", run: draft::add_to_course, form_page: draft::show },
];

/// A route that previews a change for GET, and makes it for POST.
#[derive(Clone, Copy)]
struct PreviewedAction {
    name: &'static str,
    propose: Proposer,
    /// The page that leads to the preview, which is shown with the error if the change is impossible.
    form_page: Handler,
}

const PREVIEWED_ACTIONS: &[PreviewedAction] = &[
    PreviewedAction { name: "release", propose: publish::propose, form_page: publish::show },
    PreviewedAction { name: "remove", propose: files::propose_removal, form_page: files::show },
    PreviewedAction { name: "take-back", propose: take_back::propose, form_page: take_back::show_origin },
    PreviewedAction { name: "strike", propose: grader::propose_strike, form_page: grader::show },
    PreviewedAction { name: "moderate", propose: staff::propose_standard, form_page: staff::show },
    PreviewedAction { name: "rename", propose: assignment::propose_name, form_page: assignment::show },
    PreviewedAction { name: "rescale", propose: assignment::propose_scales, form_page: assignment::show },
    PreviewedAction { name: "join", propose: assignment::propose_join, form_page: assignment::show },
    PreviewedAction { name: "remove-assignment", propose: assignment::propose_removal, form_page: assignment::show },
];

/// What answers one method of one route.
#[derive(Clone, Copy)]
enum Endpoint {
    Page(Handler),
    Action(Action),
    Preview(PreviewedAction),
    Confirmation(PreviewedAction),
}

impl Endpoint {
    fn respond(self, state: &AppState, request: &mut Request) -> HttpResult<Response> {
        match self {
            Self::Page(show) => show(state, request),
            Self::Action(action) => (action.run)(state, request),
            Self::Preview(action) => {
                let proposal = (action.propose)(state, request)?;
                proposal::preview(state, request, action.name, &proposal)
            }
            Self::Confirmation(action) => {
                let proposal = (action.propose)(state, request)?;
                proposal::confirm(state, request, proposal)
            }
        }
    }

    /// The page that is one step back, on which a failure is shown.
    fn previous(self) -> Option<Self> {
        match self {
            Self::Page(_) => None,
            Self::Action(action) => Some(Self::Page(action.form_page)),
            Self::Preview(action) => Some(Self::Page(action.form_page)),
            Self::Confirmation(action) => Some(Self::Preview(action)),
        }
    }
}

pub(crate) fn router(state: &Arc<AppState>) -> Router {
    let path = |name: &str| format!("/{{token}}/{name}");
    let serve = |endpoint: Endpoint| {
        let state = Arc::clone(state);
        move |raw: RawRequest| handle(state, raw, endpoint)
    };

    let mut router = with_assets(Router::new());
    for &(name, page) in PAGES {
        router = router.route(&path(name), get(serve(Endpoint::Page(page))));
    }
    for &action in ACTIONS {
        // A page that showed a failed action has that action's URL, which may be opened again.
        let methods = post(serve(Endpoint::Action(action))).get(serve(Endpoint::Page(action.form_page)));
        router = router.route(&path(action.name), methods);
    }
    for &action in PREVIEWED_ACTIONS {
        let methods = post(serve(Endpoint::Confirmation(action))).get(serve(Endpoint::Preview(action)));
        router = router.route(&path(action.name), methods);
    }
    let attachments = Router::new()
        .route(&format!("/{ATTACHMENTS}/{{id}}/{{name}}"), get(attachment::send))
        .route_layer(middleware::from_fn_with_state(Arc::clone(state), access::check_host))
        .with_state(Arc::clone(state));
    // It is relative, since a proxy may serve the page under a path.
    let add_slash = |Path(token): Path<String>| async move { Redirect::to(&format!("./{token}/")) };
    router
        .route("/{token}", get(add_slash))
        .fallback(serve(Endpoint::Page(no_such_page)))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(state), access::check))
        .merge(attachments)
}

/// Handlers wait for the disk and for fits, so each runs on a thread of its own.
async fn handle(state: Arc<AppState>, raw: RawRequest, endpoint: Endpoint) -> Response {
    let mut request = Request::default();
    let reading = request.read(raw).await;
    let respond = move || match reading.and_then(|()| endpoint.respond(&state, &mut request)) {
        Ok(response) if response.status().is_redirection() => response,
        Ok(response) => {
            state.forget_notice(&request);
            response
        }
        Err(error) => show_error(&state, &mut request, error, endpoint),
    };
    let response = tokio::task::spawn_blocking(respond).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Shows an error on the page of the form that led to it, or else on a page of its own.
fn show_error(state: &AppState, request: &mut Request, error: HttpError, failed: Endpoint) -> Response {
    request.failure = Some(Notice::new(error.tone, error.message));
    let mut earlier_pages = std::iter::successors(failed.previous(), |page| page.previous());
    let with_form = earlier_pages.find_map(|page| page.respond(state, request).ok());
    let page = with_form.or_else(|| error::show(state, request).ok());
    (error.status, page.unwrap_or_default()).into_response()
}

/// Answers, with no content, once the grades are those of the course's present revision.
fn wait_until_fitted(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, None, Wait::UntilFitted)?;
    layout.current_snapshot()?;
    Ok(().into_response())
}

fn no_such_page(_: &AppState, _: &mut Request) -> HttpResult<Response> {
    Err(HttpError::not_found("there is no such page"))
}
