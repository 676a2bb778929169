//! An essay assignment's model answer and encoder.

use std::time::Duration;

use aea_encoder::{EncoderError, Hub};
use askama::Template;
use axum::response::Response;
use gradus_course::{Revision, Scoring};

use super::assignment::settings_url;
use crate::encoder_download::{DownloadStatus, EncoderDownload};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;
use crate::wording::{self, Controls};

/// The page asks again as soon as it has an answer, so the answer is held back for this long.
const POLL_PERIOD: Duration = Duration::from_millis(400);
const BYTES_IN_MEGABYTE: u64 = 1_000_000;

#[derive(Template)]
#[template(path = "encoder.html")]
struct DownloadPage<'a> {
    layout: &'a Layout,
    /// This page's own.
    url: Url,
    origin: &'a Url,
    megabytes_done: u64,
    megabytes_in_all: u64,
    problem: Option<String>,
}

/// Saves the choice. An encoder that is not on this computer is downloaded first.
pub fn save(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let assignment = request.text("a").to_owned();
    let typed_encoder = request.optional("other-encoder").filter(|name| !name.trim().is_empty());
    let scoring = Scoring::new(request.text("model-answer"), typed_encoder.unwrap_or(request.text("encoder")))?;
    let seen = request.seen_revision()?;
    // Loading an encoder takes a while, so it has a connection of its own.
    let course = state.course().reopen()?;

    let is_missing = |name: &String| matches!(Hub::from_environment().find(name), Err(EncoderError::NotDownloaded(_)));
    let Some(missing) = scoring.encoder.clone().filter(is_missing) else {
        return saved(state, &assignment, course.set_scoring(&assignment, &scoring, seen)?);
    };
    let url = Url::new("encoder").with("a", &assignment);
    let choose = move || course.set_scoring(&assignment, &scoring, seen);
    let download = EncoderDownload::start(request.url("scoring"), missing, choose).map_err(HttpError::internal)?;
    Ok(url.with("download", state.encoder_downloads.insert(download)).redirect())
}

fn saved(state: &AppState, assignment: &str, revision: Revision) -> HttpResult<Response> {
    let text = format!("Saved. The essays of {assignment} are scored anew, and published grades stay as they are.");
    state.redirect_after_step(settings_url(assignment), text, revision, StepKind::New)
}

pub fn show_download(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let Some(download) = state.encoder_downloads.get(request.text("download")) else {
        return Ok(settings_url(request.text("a")).redirect());
    };
    if download.status().outcome.is_none() {
        std::thread::sleep(POLL_PERIOD);
    }
    let DownloadStatus { bytes_done, bytes_in_all, outcome } = download.status();
    let problem = match outcome.as_deref() {
        Some(Ok(revision)) => return saved(state, request.text("a"), *revision),
        Some(Err(error)) => Some(wording::error(error, Controls::Tabs)),
        None => None,
    };
    render(&DownloadPage {
        layout: &state.layout(request, Some(Tab::Settings), Wait::Never)?,
        url: request.url("encoder"),
        origin: &download.origin,
        megabytes_done: bytes_done / BYTES_IN_MEGABYTE,
        megabytes_in_all: bytes_in_all / BYTES_IN_MEGABYTE,
        problem,
    })
}
