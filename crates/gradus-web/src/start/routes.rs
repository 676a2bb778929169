//! The start page's handlers. It has no script, and its forms lead on to the courses' own ports.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Request as RawRequest, State};
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use super::StartState;
use super::courses::MAX_NAME_CHARS;
use crate::access::with_security_headers;
use crate::assets::with_assets;
use crate::http_error::HttpResult;
use crate::layout::render;
use crate::request::Request;

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; form-action http://127.0.0.1:* 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";

type Handler = fn(&StartState, &Request) -> HttpResult<Response>;

#[derive(Template)]
#[template(path = "start/courses.html")]
struct CoursesPage<'a> {
    courses: Vec<String>,
    folder: String,
    error: Option<String>,
    /// What was typed into a form that failed.
    request: &'a Request,
}

#[derive(Template)]
#[template(path = "start/quit.html")]
struct QuitPage {
    has_quit: bool,
}

pub(super) fn router(state: &Arc<StartState>) -> Router {
    let serve = |handler: Handler| {
        let state = Arc::clone(state);
        move |raw: RawRequest| handle(state, raw, handler)
    };
    with_assets(Router::new())
        .route("/{token}/", get(serve(show)))
        .route("/{token}/new", post(serve(create)).get(serve(show)))
        .route("/{token}/open", post(serve(open)).get(serve(show)))
        .route("/{token}/quit", post(serve(quit)).get(serve(ask_to_quit)))
        .layer(middleware::from_fn_with_state(Arc::clone(state), check))
}

async fn check(State(state): State<Arc<StartState>>, request: RawRequest, next: Next) -> Response {
    let mut response = if state.guard.is_teachers(&request) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This address is out of date. Start gradus again.").into_response()
    };
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    with_security_headers(response)
}

/// A failure is shown above the list of courses.
async fn handle(state: Arc<StartState>, raw: RawRequest, handler: Handler) -> Response {
    let mut request = Request::default();
    let reading = request.read(raw).await;
    let respond = move || {
        reading.and_then(|()| handler(&state, &request)).unwrap_or_else(|error| {
            let courses = state.courses.list().unwrap_or_default();
            let page = render_courses(&state, &request, courses, Some(error.message));
            (error.status, page.unwrap_or_default()).into_response()
        })
    };
    let response = tokio::task::spawn_blocking(respond).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn render_courses(
    state: &StartState,
    request: &Request,
    courses: Vec<String>,
    error: Option<String>,
) -> HttpResult<Response> {
    render(&CoursesPage { courses, folder: state.courses.folder.display().to_string(), error, request })
}

fn show(state: &StartState, request: &Request) -> HttpResult<Response> {
    render_courses(state, request, state.courses.list()?, None)
}

fn create(state: &StartState, request: &Request) -> HttpResult<Response> {
    Ok(Redirect::to(&state.courses.create(request.text("name"))?).into_response())
}

fn open(state: &StartState, request: &Request) -> HttpResult<Response> {
    // A listed name is taken as it is, since a folder's name can end in a space.
    let place = request.values("course").pop().unwrap_or_else(|| request.text("path"));
    Ok(Redirect::to(&state.courses.open(place)?).into_response())
}

fn ask_to_quit(_: &StartState, _: &Request) -> HttpResult<Response> {
    render(&QuitPage { has_quit: false })
}

fn quit(state: &StartState, _: &Request) -> HttpResult<Response> {
    state.quit.notify_one();
    render(&QuitPage { has_quit: true })
}
