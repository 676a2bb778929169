//! One submission: how its grade came about, and the way to change it.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Change, Line};

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, render};
use crate::words;

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    frame: &'a Frame,
    assignment: &'a Assignment,
    line: &'a Line,
    explanation: Option<String>,
    /// As HTML.
    essay: Option<String>,
    text: Option<String>,
    graders: Vec<&'a str>,
    changes: Vec<Change>,
    ask: &'a Ask,
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "class", Wait::Moment)?;
    let (assignment, name, standing) = (frame.assignment()?, ask.text("s"), frame.standing());
    let line =
        assignment.line(name).ok_or_else(|| Trouble::missing(format!("{} has no submission {name}", frame.name)))?;
    let essay = standing.essay(&frame.name, name).map(|view| view.html()).transpose().map_err(Trouble::internal)?;
    let (explanation, graders) = (standing.explain(&frame.name, name), standing.graders_of(&frame.name, name));
    let text = desk.course().text(&frame.name, name)?;
    let changes = desk.course().log_of(&frame.name, name)?;
    render(&Page { frame, assignment, line, explanation, essay, text, graders, changes, ask })
}

pub fn grade(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "class", Wait::Never)?;
    Ok(desk.done(&frame.student(&frame.name, ask.text("s")), super::queue::save(desk, ask, frame)?))
}
