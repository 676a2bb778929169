//! The form in which the teacher types a grade, in the queue and on a student's page.

use gradus_io::typed_grade;

use crate::http_error::{HttpError, HttpResult};
use crate::layout::Layout;
use crate::request::Request;
use crate::state::AppState;

/// Saves the form's grade, and returns the sentence that says so. The grade is on the disk by then.
pub(super) fn save(state: &AppState, request: &Request, layout: &Layout) -> HttpResult<String> {
    let submission = request.submission();
    let scale = layout.assignment()?.scale;
    let Some(grade) = typed_grade(request.text("grade"), scale) else {
        let message = format!("nothing was saved: type a grade from {} to {}", scale.min(), scale.max());
        return Err(HttpError::invalid(message));
    };
    let note = request.text("note");
    let seen = request.seen_revision()?;
    state.course().grade(&layout.assignment_name, submission, grade, note, seen)?;
    Ok(format!("Saved {grade} for {submission}."))
}
