//! Which handler answers which URL.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request as RawRequest};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::access::{self, AccessGuard};
use crate::assets::{ASSETS, Asset};
use crate::http_error::{HttpError, HttpResult};
use crate::notice::Notice;
use crate::pages::{class, download, draft, error, files, gradebook, graders, log, publish, queue, student};
use crate::request::{MAX_UPLOAD_BYTES, Request};
use crate::state::{AppState, Wait};

type Handler = fn(&AppState, &mut Request) -> HttpResult<Response>;

/// The routes that answer GET, and change nothing.
const PAGES: &[(&str, Handler)] = &[
    ("", class::show_or_welcome),
    ("class", class::show),
    ("queue", queue::show),
    ("student", student::show),
    ("graders", graders::show_all),
    ("grader", graders::show_one),
    ("publish", publish::show),
    ("gradebook", gradebook::show),
    ("download", download::send),
    ("files", files::show),
    ("draft", draft::show),
    ("log", log::show),
    ("fitted", wait_until_fitted),
];

/// A route that answers POST. If it succeeds, it redirects to a page.
struct Action {
    name: &'static str,
    run: Handler,
    /// The page with the action's form, which is shown with the error if the action fails.
    form_page: Handler,
}

const ACTIONS: &[Action] = &[
    Action { name: "grade", run: queue::grade, form_page: queue::show },
    Action { name: "undo", run: queue::undo, form_page: queue::show },
    Action { name: "override", run: student::grade, form_page: student::show },
    Action { name: "release", run: publish::publish, form_page: publish::show },
    Action { name: "round", run: publish::set_rounding, form_page: publish::show },
    Action { name: "fill", run: gradebook::upload, form_page: publish::show },
    Action { name: "upload", run: files::upload, form_page: files::show },
    Action { name: "example", run: files::add_example, form_page: files::show },
    Action { name: "remove", run: files::remove, form_page: files::show },
    Action { name: "settle", run: draft::add_to_course, form_page: draft::show },
];

pub(crate) fn router(state: Arc<AppState>, guard: AccessGuard) -> Router {
    let root = format!("/{}/", guard.token);
    let path = |name: &str| format!("{root}{name}");
    let endpoint = |handler: Handler, form_page: Option<Handler>| {
        let state = Arc::clone(&state);
        move |raw: RawRequest| handle(state, raw, handler, form_page)
    };

    let mut router = Router::new();
    for &(name, page) in PAGES {
        router = router.route(&path(name), get(endpoint(page, None)));
    }
    for action in ACTIONS {
        // A page that showed a failed action has that action's URL, which may be opened again.
        let methods = post(endpoint(action.run, Some(action.form_page))).get(endpoint(action.form_page, None));
        router = router.route(&path(action.name), methods);
    }
    for Asset { name, content_type, text } in ASSETS {
        router = router.route(&path(name), get(move || async move { ([(CONTENT_TYPE, content_type)], text) }));
    }
    router
        .route(&format!("/{}", guard.token), get(move || async move { Redirect::to(&root) }))
        .fallback(endpoint(no_such_page, None))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(guard, access::check))
}

/// Handlers wait for the disk and for fits, so each runs on a thread of its own.
async fn handle(state: Arc<AppState>, raw: RawRequest, handler: Handler, form_page: Option<Handler>) -> Response {
    let mut request = Request::default();
    let reading = request.read(raw).await;
    let respond = move || match reading.and_then(|()| handler(&state, &mut request)) {
        Ok(response) if response.status().is_redirection() => response,
        Ok(response) => {
            state.forget_notice(&request);
            response
        }
        Err(error) => show_error(&state, &mut request, error, form_page),
    };
    let response = tokio::task::spawn_blocking(respond).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Shows an error on the page of the form that led to it, or else on a page of its own.
fn show_error(state: &AppState, request: &mut Request, error: HttpError, form_page: Option<Handler>) -> Response {
    request.failure = Some(Notice::error(error.message));
    let with_form = form_page.and_then(|show| show(state, request).ok());
    let page = with_form.or_else(|| error::show(state, request).ok());
    (error.status, page.unwrap_or_default()).into_response()
}

/// Answers, with no content, once the grades are those of the course's present revision.
fn wait_until_fitted(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, None, Wait::UntilFitted)?;
    layout.current_standing()?;
    Ok(().into_response())
}

fn no_such_page(_: &AppState, _: &mut Request) -> HttpResult<Response> {
    Err(HttpError::not_found("there is no such page"))
}
