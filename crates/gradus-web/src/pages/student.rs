//! One submission: how its grade came about, its history, and the way to change it.

use askama::Template;
use axum::response::Response;
use gradus_core::records::Review;
use gradus_course::{Course, HistoryEntry, PublishScope};
use gradus_grade::{Basis, SubmissionRef};
use gradus_report::{Audience, EssayView, explanation};

use super::empty;
use super::grade_form::{self, GradeForm};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;
use crate::{change_list, decisions, display};

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    work: SubmissionRef<'a>,
    form: GradeForm,
    /// How a grade from peer reviews came about.
    explanation: String,
    /// An essay that was graded by its text, with its flags and reasons.
    essay_html: Option<String>,
    /// The reviews in which the grader wrote something.
    commented_reviews: Vec<&'a Review>,
    /// The latest first.
    history: Vec<HistoryLine>,
}

/// One change to the student's grade.
struct HistoryLine {
    entry: HistoryEntry,
    /// What was done, after the name of who did it.
    description: String,
    /// The preview of taking it back for this student alone.
    take_back_url: Option<Url>,
}

impl StudentPage<'_> {
    /// The grade that the student has seen, if the teacher has since given another.
    fn superseded_publication(&self) -> Option<f64> {
        let submission = self.work.submission;
        submission.published.filter(|_| PublishScope::Pending.grade_for(submission).is_some())
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut layout = state.layout(request, Some(Tab::Class), Wait::Short)?;
    layout.undo_origin = Some(layout.student_url(&layout.assignment_name, request.submission()));
    let layout = &layout;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let work = layout.submission(request.submission())?;
    let id = &work.submission.id;
    let essay = (work.assignment.basis == Basis::Text).then(|| EssayView::of(work));
    let history = history(&state.course(), work)?;
    render(&StudentPage {
        layout,
        request,
        work,
        form: GradeForm::new(state, request, layout, "override", id)?,
        explanation: explanation(layout.results(), &work.assignment.name, id, Audience::Teacher).unwrap_or_default(),
        essay_html: essay.map(|essay| essay.html()).transpose().map_err(HttpError::internal)?,
        commented_reviews: work.record().reviews.iter().filter(|review| has_comment(review)).collect(),
        history,
    })
}

fn has_comment(review: &Review) -> bool {
    review.comment.is_some() || review.points.iter().any(|points| points.comment.is_some())
}

fn history(course: &Course, work: SubmissionRef<'_>) -> HttpResult<Vec<HistoryLine>> {
    let assignment = &work.assignment.name;
    let id = &work.submission.id;
    let take_back_url = Url::new("take-back").with("a", assignment).with("s", id).with("back", "student");
    let mut lines = Vec::new();
    for entry in course.history(assignment, id)? {
        let url = take_back_url.clone().with("change", entry.decision.revision).with("only", "yes");
        lines.push(HistoryLine {
            description: decisions::describe(course, &entry.decision)?,
            take_back_url: entry.can_take_back.then_some(url),
            entry,
        });
    }
    Ok(lines)
}

/// Saves the teacher's own grade, and leads back to the student.
pub fn grade(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Never)?;
    let saved = grade_form::save(state, request, layout)?;
    let url = layout.student_url(&layout.assignment_name, request.submission());
    state.redirect_after_step(url, saved.text, saved.revision, StepKind::New)
}
