//! The graders' records, over the whole course.

use askama::Template;
use axum::response::Response;
use gradus_course::GraderRecord;

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, Slice, render};
use crate::words;

#[derive(Template)]
#[template(path = "graders.html")]
struct All<'a> {
    frame: &'a Frame,
    slice: Slice<GraderRecord<'a>>,
}

#[derive(Template)]
#[template(path = "grader.html")]
struct One<'a> {
    frame: &'a Frame,
    grader: GraderRecord<'a>,
}

pub fn all(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "graders", Wait::Moment)?;
    let mut graders = frame.standing().graders();
    graders.sort_by_key(|grader| grader.record.flags.is_empty());
    render(&All { frame, slice: Slice::new(frame, ask, graders, |grader| grader.name.to_owned()) })
}

pub fn one(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let (frame, name) = (&desk.frame(ask, "graders", Wait::Moment)?, ask.text("g"));
    let grader = frame.standing().graders().into_iter().find(|grader| grader.name == name);
    render(&One { frame, grader: grader.ok_or_else(|| Trouble::missing(format!("{name} has given no review")))? })
}
