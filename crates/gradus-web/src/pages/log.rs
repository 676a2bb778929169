//! Who changed what when.

use askama::Template;
use axum::response::Response;
use gradus_course::Change;

use crate::ask::{Ask, Outcome};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, render};

#[derive(Template)]
#[template(path = "log.html")]
struct Page {
    frame: Frame,
    changes: Vec<Change>,
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = desk.frame(ask, "log", Wait::Blink)?;
    let changes = desk.course().log(ask.number("to").unwrap_or(i64::MAX), 100)?;
    render(&Page { frame, changes })
}
