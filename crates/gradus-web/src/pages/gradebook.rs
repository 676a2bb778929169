//! Filling an assignment's grades into a platform's gradebook.

use std::sync::Arc;

use askama::Template;
use axum::response::Response;
use gradus_io::{Filled, Held};

use super::publish::unpublished_count;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::messages;
use crate::request::{Request, UploadedFile};
use crate::state::{AppState, Wait};
use crate::url::Url;

const SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "gradebook.html")]
struct GradebookPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    file_name: &'a str,
    /// The gradebook with the grades in it, or why it cannot be filled in.
    filled: Result<Filled, String>,
    headers: Vec<String>,
    download_url: Url,
    unpublished_count: usize,
}

/// Keeps the dropped gradebook, and leads to its preview.
pub fn upload(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let file = request.files.pop().ok_or_else(|| HttpError::invalid("no file was given: choose your gradebook"))?;
    let id = state.gradebooks.insert(Arc::new(file));
    Ok(Url::new("gradebook").with("a", request.assignment().unwrap_or_default()).with("id", id).redirect())
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    let file = cached_file(state, request)?;
    let download_url =
        layout.download_url("gradebook").with("id", request.text("id")).with("column", request.text("column"));
    let filled = fill(layout, request, &file);
    render(&GradebookPage {
        layout,
        request,
        file_name: &file.name,
        filled: filled.map_err(|error| error.message),
        headers: headers(&file),
        download_url,
        unpublished_count: unpublished_count(layout.assignment()?),
    })
}

pub(super) fn cached_file(state: &AppState, request: &Request) -> HttpResult<Arc<UploadedFile>> {
    let file = state.gradebooks.get(request.text("id"));
    file.ok_or_else(|| HttpError::not_found("that gradebook is no longer held: drop it again"))
}

pub(super) fn fill(layout: &Layout, request: &Request, file: &UploadedFile) -> HttpResult<Filled> {
    let standing = layout.current_standing()?;
    Ok(standing.gradebook(&layout.assignment_name, &file.name, &file.bytes, request.optional("column"))?)
}

fn headers(file: &UploadedFile) -> Vec<String> {
    let mut files = Held::default();
    files.insert(&file.name, &file.bytes[..]);
    files.headers(file.name.as_ref())
}
