//! The form in which the teacher types a grade, in the queue and on a student's page.
//!
//! Each form that is shown has an id, and the server remembers which change it made. So a form that is sent again,
//! because its answer was lost or the browser went back to it, never conflicts with its own grade.

use gradus_course::{Course, GradeKind, Revision};
use gradus_io::typed_grade;

use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::Layout;
use crate::notice::{Notice, Tone};
use crate::request::Request;
use crate::state::AppState;
use crate::step::StepKind;
use crate::url::Url;

/// The data of the macro `grade_fields`, and of the box beside it.
pub(super) struct GradeForm {
    pub id: u64,
    /// It names the submission, since it is the URL of the page that shows a failure.
    pub action: Url,
    pub submission: String,
    pub seen_revision: i64,
    /// The grade that the teacher has typed for this submission before.
    pub saved_grade: Option<f64>,
    /// What the box starts with: what could not be saved, or else the saved grade.
    pub value: String,
    /// Whether the box for an exception starts ticked.
    pub is_exception: bool,
}

impl GradeForm {
    /// A form that posts to the route `action`. It locks the course.
    pub fn new(
        state: &AppState,
        request: &Request,
        layout: &Layout,
        action: &'static str,
        submission: &str,
    ) -> HttpResult<Self> {
        let saved_grade = state.course().own_grade(&layout.assignment_name, submission)?;
        let unsaved = request.optional("grade").filter(|_| request.submission() == submission);
        let is_exception = match unsaved {
            Some(_) => is_exception(request),
            None => has_exception(&state.course(), &layout.assignment_name, submission)?,
        };
        let value = unsaved.map(str::to_owned).or(saved_grade.map(|grade| grade.to_string()));
        Ok(Self {
            id: state.grade_forms.insert(None),
            action: layout.url(action).with("s", submission),
            submission: submission.to_owned(),
            // It was read before anything that the page shows, so whatever came in meanwhile counts as unseen.
            seen_revision: layout.revision,
            saved_grade,
            value: value.unwrap_or_default(),
            is_exception,
        })
    }
}

/// Saves the form's grade, and gives the notice that says so.
///
/// A grade that may be a slip is saved too, since keys typed ahead are for the next student. Its notice asks about it,
/// and leads back to it on the page `form_page`.
pub(super) fn save(state: &AppState, request: &Request, layout: &Layout, form_page: Url) -> HttpResult<Notice> {
    let assignment = layout.assignment()?;
    let scale = assignment.scale;
    let Some(grade) = typed_grade(request.text("grade"), scale) else {
        let message = format!("nothing was saved: type a grade from {} to {}", scale.min(), scale.max());
        return Err(HttpError::invalid(message));
    };
    // One lock covers the check and the write, since a retry can arrive while the first request is being handled.
    let revision = save_once(state, &state.course(), request, &assignment.name, grade)?;
    let work = assignment.get(request.submission());
    let title = work.map_or(request.submission(), |work| &work.submission.title);
    let points = display::points(&grade);
    let manner = if is_exception(request) { ", as an exception" } else { "" };
    let mut notice = Notice::new(Tone::Success, format!("Saved {points} for {title}{manner}."));
    notice.step = Some(state.step(revision, StepKind::New)?);
    if !is_exception(request) && work.is_some_and(|work| work.expected_instead_of(grade).is_some()) {
        notice.text += &format!(" Did you mean {points}? It is far from what the reviews suggest.");
        notice.tone = Tone::Warning;
        notice.correction_url = Some(form_page.with("s", request.submission()));
    }
    Ok(notice)
}

/// Whether the form asks that no model learn from its grade.
pub(super) fn is_exception(request: &Request) -> bool {
    request.optional("exception").is_some()
}

fn save_once(
    state: &AppState,
    course: &Course,
    request: &Request,
    assignment: &str,
    grade: f64,
) -> HttpResult<Revision> {
    let submission = request.submission();
    let note = request.text("note");
    let form_id = request.text("form");
    let mut seen = request.seen_revision()?;

    let made_by_form = state.grade_forms.get(form_id).flatten();
    let history = course.history(assignment, submission)?;
    let latest = history.iter().find(|line| line.change.kind == GradeKind::Teacher).map(|line| &line.decision);
    if let Some(latest) = latest.filter(|latest| Some(latest.revision) == made_by_form) {
        let was_exception = has_exception(course, assignment, submission)?;
        if latest.now == Some(grade) && latest.reason == note && was_exception == is_exception(request) {
            return Ok(latest.revision);
        }
        seen = latest.revision;
    }
    let give = if is_exception(request) { Course::grade_as_exception } else { Course::grade };
    let revision = give(course, assignment, submission, grade, note, seen)?;
    state.grade_forms.replace(form_id, Some(revision));
    Ok(revision)
}

fn has_exception(course: &Course, assignment: &str, submission: &str) -> HttpResult<bool> {
    let staff_grade = course.submission(assignment, submission)?.and_then(|submission| submission.staff_grade);
    Ok(staff_grade.is_some_and(|staff_grade| staff_grade.exception.is_some()))
}
