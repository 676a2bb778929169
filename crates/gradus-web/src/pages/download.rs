//! The files that the teacher takes away.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use gradus_course::{Download, download_name};

use super::gradebook;
use crate::http_error::{HttpError, HttpResult};
use crate::request::Request;
use crate::state::{AppState, Wait};

/// Sends a file about the chosen assignment, which is named after it.
pub fn send(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, None, Wait::UntilFitted)?;
    let assignment = &layout.assignment_name;
    let (download, content_type) = match request.text("what") {
        "grades" => (Download::Grades, "text/csv"),
        "criteria" => (Download::Criteria, "text/csv"),
        "lists" => (Download::ReviewLists, "text/csv"),
        "allocation" => (Download::Allocation, "text/csv"),
        "reviewing" => (Download::Reviewing, "text/csv"),
        "totals" => (Download::Totals, "text/csv"),
        "report" => (Download::Report, "text/html"),
        "explanations" => (Download::Explanations, "application/zip"),
        "gradebook" => {
            let file = gradebook::cached_file(state, request)?;
            let filled = gradebook::fill(&layout, request, &file)?;
            let subject = if gradebook::is_for_totals(request) { "totals" } else { assignment };
            return Ok(attachment(&download_name(subject, "gradebook.csv"), "text/csv", filled.bytes));
        }
        _ => return Err(HttpError::not_found("there is no such download")),
    };
    let bytes = layout.current_snapshot()?.download(assignment, download)?;
    Ok(attachment(&download.file_name(assignment), content_type, bytes))
}

/// Sends an imported file as it came.
pub fn send_imported(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let name = request.values("name").pop().unwrap_or_default();
    let bytes = state.course().imported_file(request.number("import")?, name)?;
    let bytes = bytes.ok_or_else(|| HttpError::not_found("the course has no such file"))?;
    Ok(attachment(name, "application/octet-stream", bytes))
}

/// The name is given twice, as in RFC 6266: in plain letters, and percent-encoded. Neither can end the header's value.
pub(super) fn attachment(file_name: &str, content_type: &str, bytes: Vec<u8>) -> Response {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let plain_name = file_name.replace(|c| !is_plain(c), "_");
    let encode = |byte: u8| if is_plain(byte.into()) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let encoded_name: String = file_name.bytes().map(encode).collect();
    let disposition = format!("attachment; filename=\"{plain_name}\"; filename*=UTF-8''{encoded_name}");
    ([(CONTENT_TYPE, content_type.to_owned()), (CONTENT_DISPOSITION, disposition)], bytes).into_response()
}
