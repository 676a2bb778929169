//! Students' own files. None is trusted: each is sent as a picture, a PDF or a download, from an address with no token.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use gradus_core::records::Work;
use gradus_grade::SubmissionRef;

use super::download;
use crate::access::ATTACHMENTS;
use crate::state::AppState;

/// Endings of the pictures that hold no script, and their types.
const PICTURES: [(&str, &str); 5] =
    [("png", "image/png"), ("jpg", "image/jpeg"), ("jpeg", "image/jpeg"), ("gif", "image/gif"), ("webp", "image/webp")];
/// A page shows at most this many of one submission's files.
const MAX_SHOWN: usize = 50;
/// A sandbox gives a file an origin of its own, and runs none of its scripts.
const SANDBOXED: &str = "sandbox; default-src 'none'; frame-ancestors 'none'";
/// Browsers show no PDF in a sandbox. Their viewers run in an origin of their own.
const FRAMED: &str = "frame-ancestors 'self'";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Picture(&'static str),
    Pdf,
    Other,
}

impl FileKind {
    fn of(path: &str) -> Self {
        let ending = path.rsplit('.').next().unwrap_or_default().to_lowercase();
        match PICTURES.iter().find(|(known, _)| *known == ending) {
            Some((_, content_type)) => Self::Picture(content_type),
            None if ending == "pdf" => Self::Pdf,
            None => Self::Other,
        }
    }
}

/// One file of one submission.
#[derive(Clone)]
pub(crate) struct Attachment {
    assignment: String,
    submission: String,
    path: String,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) struct ShownFile {
    pub name: String,
    pub kind: FileKind,
    pub url: String,
}

/// The data of the macro `work`.
pub(crate) struct ShownWork<'a> {
    pub work: &'a Work,
    pub files: Vec<ShownFile>,
    pub links: Vec<&'a str>,
}

impl<'a> ShownWork<'a> {
    /// Nothing if the course does not have the work.
    pub fn new(state: &AppState, shown: SubmissionRef<'a>) -> Option<Self> {
        let work = shown.work()?;
        let show = |path: &String| {
            let assignment = shown.assignment.name.clone();
            let submission = shown.submission.id.to_string();
            let id = state.attachments.insert(Attachment { assignment, submission, path: path.clone() });
            let name = file_name(path);
            let in_url: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
            ShownFile {
                name: name.to_owned(),
                kind: FileKind::of(path),
                url: format!("../{ATTACHMENTS}/{id}/{in_url}"),
            }
        };
        let links = work.links.iter().map(String::as_str).chain([work.text.trim()]).filter(|link| Work::is_link(link));
        Some(Self { work, files: work.files.iter().take(MAX_SHOWN).map(show).collect(), links: links.collect() })
    }

    /// Whether the text is no more than what a PDF on the page shows.
    pub fn has_pdf(&self) -> bool {
        self.files.iter().any(|file| file.kind == FileKind::Pdf)
    }

    /// Whether some of the work can be neither read nor opened here.
    pub fn is_incomplete(&self) -> bool {
        let has_other_form = !self.files.is_empty() || !self.links.is_empty();
        self.work.files.len() > MAX_SHOWN
            || (!has_other_form && (self.work.text.is_empty() || self.work.unread.is_some()))
    }
}

pub async fn send(State(state): State<Arc<AppState>>, Path((id, _)): Path<(String, String)>) -> Response {
    let read = move || {
        let Attachment { assignment, submission, path } = state.attachments.get(&id)?;
        let bytes = state.course().attachment(&assignment, &submission, &path).ok()??;
        Some(response(&path, bytes))
    };
    let found = tokio::task::spawn_blocking(read).await.ok().flatten();
    let missing = "This file is not to be had: load its page again, or open it on your course platform.";
    found.unwrap_or_else(|| (StatusCode::NOT_FOUND, missing).into_response())
}

fn response(path: &str, bytes: Vec<u8>) -> Response {
    match FileKind::of(path) {
        FileKind::Picture(content_type) => {
            ([(CONTENT_TYPE, content_type), (CONTENT_SECURITY_POLICY, SANDBOXED)], bytes).into_response()
        }
        FileKind::Pdf => {
            ([(CONTENT_TYPE, "application/pdf"), (CONTENT_SECURITY_POLICY, FRAMED)], bytes).into_response()
        }
        FileKind::Other => {
            let download = download::attachment(file_name(path), "application/octet-stream", bytes);
            ([(CONTENT_SECURITY_POLICY, SANDBOXED)], download).into_response()
        }
    }
}
