//! The form in which the teacher types a grade, in the queue and on a student's page.
//!
//! Each form that is shown has an id, and the server remembers which change it made. So a form that is sent again,
//! because its answer was lost or the browser went back to it, never conflicts with its own grade.

use axum::http::StatusCode;
use gradus_core::records::{Id, StaffGrade};
use gradus_course::{Course, GradeKind, Revision, TypedGrade};
use gradus_grade::SubmissionRef;

use super::typed::{self, is_exception};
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
    pub id: String,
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
    /// The assistant who gave the saved grade, if the teacher is looking.
    pub other_marker: Option<Id>,
    pub comment: String,
    /// Empty without a rubric.
    pub criteria: Vec<CriterionBox>,
    /// Whether another has graded the work, so that this mark changes no grade.
    pub is_second_mark: bool,
}

/// The box for one criterion's points.
pub(super) struct CriterionBox {
    pub label: String,
    pub value: String,
}

impl GradeForm {
    /// A form that posts to the route `action`. It locks the course.
    pub fn new(
        state: &AppState,
        request: &Request,
        layout: &Layout,
        action: &'static str,
        work: SubmissionRef<'_>,
    ) -> HttpResult<Self> {
        let submission = &*work.submission.id;
        let Saved { own, is_anothers } = Saved::of(&state.course(), request, &layout.assignment_name, submission)?;
        let is_second_mark = is_anothers && gives_second_marks(request);
        if is_anothers && !is_second_mark {
            return Err(HttpError::new(
                StatusCode::CONFLICT,
                "another of the staff has graded that work: go on under Grade",
            ));
        }
        let is_unsaved = request.submission() == submission && !request.values("grade").is_empty();
        let typed_or = |field: &str, saved: Option<String>| {
            if is_unsaved { request.text(field).to_owned() } else { saved.unwrap_or_default() }
        };

        let mut criteria = Vec::new();
        for (index, term) in work.assignment.criterion_sum().iter().flat_map(|sum| sum.terms()).enumerate() {
            let saved = own
                .iter()
                .flat_map(|own| &own.points)
                .find(|points| points.criterion == term.name)
                .and_then(|points| points.points);
            let unsaved = request.values("points").get(index).filter(|_| is_unsaved).map(ToString::to_string);
            let label = if term.is_scale_stated {
                format!("{}, {}", term.name, display::scale(&term.scale))
            } else {
                term.name.to_string()
            };
            criteria.push(CriterionBox {
                label,
                value: unsaved.or(saved.map(|points| points.to_string())).unwrap_or_default(),
            });
        }
        let saved_grade = own.as_ref().map(|own| own.grade);
        Ok(Self {
            id: state.grade_forms.insert(None),
            action: layout.url(action).with("s", submission),
            submission: submission.to_owned(),
            // It was read before anything that the page shows, so whatever came in meanwhile counts as unseen.
            seen_revision: layout.revision,
            saved_grade,
            other_marker: own.as_ref().and_then(|own| own.grader.clone()).filter(|_| request.assistant.is_none()),
            value: typed_or("grade", saved_grade.map(|grade| grade.to_string())),
            comment: typed_or("comment", own.as_ref().and_then(|own| own.comment.as_deref()).map(str::to_owned)),
            criteria,
            is_exception: if is_unsaved {
                is_exception(request)
            } else {
                own.is_some_and(|own| own.exception.is_some())
            },
            is_second_mark,
        })
    }
}

/// What the staff have given a submission, as the one who asks may know it.
struct Saved {
    /// The typed grade: any for the teacher, and their own for an assistant.
    own: Option<StaffGrade>,
    /// Whether an assistant asks, and another has graded it.
    is_anothers: bool,
}

impl Saved {
    fn of(course: &Course, request: &Request, assignment: &str, submission: &str) -> HttpResult<Self> {
        let staff_grade = course.submission(assignment, submission)?.and_then(|submission| submission.staff_grade);
        let is_anothers =
            request.assistant_name().zip(staff_grade.as_ref()).is_some_and(|(name, given)| given.marker() != name);
        let is_own = !is_anothers && course.own_grade(assignment, submission)?.is_some();
        Ok(Self { own: staff_grade.filter(|_| is_own).map(|own| *own), is_anothers })
    }
}

fn gives_second_marks(request: &Request) -> bool {
    request.assistant.as_ref().is_some_and(|assistant| assistant.gives_second_marks)
}

/// Saves the form's grade, and gives the notice that says so.
///
/// A grade that may be a slip is saved too, since keys typed ahead are for the next student. Its notice asks about it,
/// and leads back to it on the page `form_page`.
pub(super) fn save(state: &AppState, request: &Request, layout: &Layout, form_page: Url) -> HttpResult<Notice> {
    let assignment = layout.assignment()?;
    // One lock covers the check and the write, since a retry can arrive while the first request is being handled.
    let course = state.course_for(request);
    let saved = Saved::of(&course, request, &assignment.name, request.submission())?.own;
    let typed = typed::read(request, assignment, saved.as_ref())?;
    let grade = typed.grade;
    let revision = if request.optional("second").is_some() && gives_second_marks(request) {
        course.give_second_mark(&assignment.name, request.submission(), grade)?
    } else {
        save_once(state, &course, request, &assignment.name, &typed, saved.as_ref())?
    };
    drop(course);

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

fn save_once(
    state: &AppState,
    course: &Course,
    request: &Request,
    assignment: &str,
    typed: &TypedGrade,
    saved: Option<&StaffGrade>,
) -> HttpResult<Revision> {
    let submission = request.submission();
    let note = request.text("note");
    let form_id = request.text("form");
    let mut seen = request.seen_revision()?;

    let made_by_form = state.grade_forms.get(form_id).flatten();
    let history = course.history(assignment, submission)?;
    let latest = history.iter().find(|line| line.change.kind == GradeKind::Teacher).map(|line| &line.decision);
    if let Some(latest) = latest.filter(|latest| Some(latest.revision) == made_by_form) {
        let is_same = |saved: &StaffGrade| {
            saved.exception.is_some() == typed.is_exception
                && *saved.points == *typed.points
                && saved.comment.as_deref().unwrap_or_default() == typed.comment
        };
        if latest.now == Some(typed.grade) && latest.reason == note && saved.is_some_and(is_same) {
            return Ok(latest.revision);
        }
        seen = latest.revision;
    }
    let revision = course.give_grade(assignment, submission, typed, note, seen)?;
    state.grade_forms.replace(form_id, Some(revision));
    Ok(revision)
}
