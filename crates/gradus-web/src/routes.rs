//! Which function answers which address.

use std::sync::Arc;

use askama::Template;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use gradus_report::EssayView;

use crate::ask::{Ask, MAX_UPLOAD, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, Notice, render};
use crate::guard::{self, Guard};
use crate::pages::{class, draft, files, graders, log, publish, queue, student};

type Handler = fn(&Desk, &mut Ask) -> Outcome<Response>;

const PAGES: [(&str, Handler); 13] = [
    ("", class::show),
    ("class", class::show),
    ("queue", queue::show),
    ("student", student::show),
    ("graders", graders::all),
    ("grader", graders::one),
    ("publish", publish::show),
    ("gradebook", publish::gradebook),
    ("download", publish::download),
    ("files", files::show),
    ("draft", draft::show),
    ("log", log::show),
    ("fitted", |desk, ask| desk.frame(ask, "", Wait::Fully)?.current().map(|_| ().into_response())),
];

/// Each with the page that says why it failed.
const ACTIONS: [(&str, Handler, Handler); 10] = [
    ("grade", queue::grade, queue::show),
    ("undo", queue::undo, queue::show),
    ("override", student::grade, student::show),
    ("release", publish::release, publish::show),
    ("round", publish::round, publish::show),
    ("fill", publish::fill, publish::show),
    ("upload", files::upload, files::show),
    ("example", files::example, files::show),
    ("remove", files::remove, files::show),
    ("settle", draft::settle, draft::show),
];

#[derive(Template)]
#[template(path = "trouble.html")]
struct TroublePage {
    frame: Frame,
}

fn answer(desk: &Desk, mut ask: Ask, read: Outcome<()>, handler: Handler, instead: Option<Handler>) -> Response {
    read.and_then(|()| handler(desk, &mut ask)).unwrap_or_else(|Trouble { status, message }| {
        let notice = Some(Notice { text: message, is_error: true });
        ask.failure.clone_from(&notice);
        let page = instead.and_then(|page| page(desk, &mut ask).ok()).or_else(|| {
            let frame = desk.frame(&Ask::default(), "", Wait::Blink).unwrap_or_default();
            render(&TroublePage { frame: Frame { notice, ..frame } }).ok()
        });
        (status, page.unwrap_or_default()).into_response()
    })
}

/// Handlers wait for the disk and for fits, so each runs on a thread of its own.
async fn serve(desk: Arc<Desk>, request: Request, handler: Handler, instead: Option<Handler>) -> Response {
    let mut ask = Ask::default();
    let read = ask.read(request).await;
    let answered = tokio::task::spawn_blocking(move || answer(&desk, ask, read, handler, instead)).await;
    answered.unwrap_or_else(|_| axum::http::StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

pub(crate) fn router(desk: Arc<Desk>, guard: Guard) -> Router {
    let (root, mut router) = (format!("/{}/", guard.token), Router::new());
    let serving = |handler: Handler, instead: Option<Handler>| {
        let desk = Arc::clone(&desk);
        move |request: Request| serve(desk, request, handler, instead)
    };
    for (name, page) in PAGES {
        router = router.route(&format!("{root}{name}"), get(serving(page, None)));
    }
    // A page that showed a failed action has that action's address, which may be opened again.
    for (name, action, page) in ACTIONS {
        router = router.route(&format!("{root}{name}"), post(serving(action, Some(page))).get(serving(page, None)));
    }
    for (name, kind, text) in [
        ("page.css", "text/css", include_str!("../assets/page.css")),
        ("essay.css", "text/css", EssayView::STYLE),
        ("page.js", "text/javascript", include_str!("../assets/page.js")),
        ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
    ] {
        router = router.route(&format!("{root}{name}"), get(move || async move { ([(CONTENT_TYPE, kind)], text) }));
    }
    router
        .route(&format!("/{}", guard.token), get(move || async move { Redirect::to(&root) }))
        .fallback(serving(|_, _| Err(Trouble::missing("there is no such page")), None))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD))
        .layer(middleware::from_fn_with_state(guard, guard::check))
}
