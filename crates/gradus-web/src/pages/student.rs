//! One submission: how its grade came about, and the way to change it.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Change, Line};

use super::empty;
use super::grade_form::{self, GradeForm};
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    assignment: &'a Assignment,
    line: &'a Line,
    form: GradeForm,
    /// How a grade from peer reviews came about.
    explanation: Option<String>,
    /// An essay that was graded by its text, with its flags and reasons.
    essay_html: Option<String>,
    /// The submitted text.
    text: Option<String>,
    graders: Vec<&'a str>,
    changes: Vec<Change>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Short)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let standing = layout.standing();
    let assignment = layout.assignment()?;
    let line = layout.line(request.submission())?;
    let essay = standing.essay(&assignment.name, &line.name);
    let essay_html = essay.map(|essay| essay.html()).transpose().map_err(HttpError::internal)?;
    let text = state.course().text(&assignment.name, &line.name)?;
    let changes = state.course().log_of(&assignment.name, &line.name)?;
    render(&StudentPage {
        layout,
        request,
        assignment,
        line,
        form: GradeForm::new(state, request, layout, "override", &line.name)?,
        explanation: standing.explain(&assignment.name, &line.name),
        essay_html,
        text,
        graders: standing.graders_of(&assignment.name, &line.name),
        changes,
    })
}

/// Saves the teacher's own grade, and leads back to the student.
pub fn grade(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Never)?;
    let text = grade_form::save(state, request, layout)?;
    let url = layout.student_url(&layout.assignment_name, request.submission());
    Ok(state.redirect_with_notice(url, text))
}
