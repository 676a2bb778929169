//! The files that the teacher takes away.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::gradebook;
use crate::http_error::{HttpError, HttpResult};
use crate::request::Request;
use crate::state::{AppState, Wait};

pub fn send(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, None, Wait::UntilFitted)?;
    let assignment = &layout.assignment_name;
    match request.text("what") {
        "gradebook" => {
            let file = gradebook::cached_file(state, request)?;
            let filled = gradebook::fill(&layout, request, &file)?;
            Ok(attachment("gradebook.csv", "text/csv", filled.bytes))
        }
        "grades" => {
            let csv = layout.current_standing()?.grades_csv(assignment)?;
            Ok(attachment("grades.csv", "text/csv", csv))
        }
        "report" => {
            let html = layout.current_standing()?.report(assignment)?;
            Ok(attachment("report.html", "text/html", html.into_bytes()))
        }
        "explanations" => {
            let zip = layout.current_standing()?.explanations(assignment)?;
            Ok(attachment("explanations.zip", "application/zip", zip))
        }
        _ => Err(HttpError::not_found("there is no such download")),
    }
}

/// The name is fixed, so that no user's text goes into a header.
fn attachment(file_name: &'static str, content_type: &str, bytes: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_TYPE, content_type.to_owned()), (CONTENT_DISPOSITION, disposition)], bytes).into_response()
}
