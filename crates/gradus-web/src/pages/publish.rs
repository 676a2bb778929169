//! Publishing, the gradebook, and the other downloads.

use std::sync::Arc;

use askama::Template;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect, Response};
use gradus_course::{Assignment, Line};
use gradus_io::{Filled, Held};

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, address, render};
use crate::words;

const SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "publish.html")]
struct Page<'a> {
    frame: &'a Frame,
    assignment: &'a Assignment,
}

impl Page<'_> {
    fn lines(&self, is_wanted: fn(&Line) -> bool) -> Vec<&Line> {
        self.assignment.lines.iter().filter(|line| is_wanted(line)).collect()
    }

    fn published(&self) -> usize {
        self.lines(|line| line.published.is_some()).len()
    }

    fn pending(&self) -> usize {
        self.lines(|line| line.published != line.grade).len()
    }

    fn ungraded(&self) -> usize {
        self.lines(|line| line.grade.is_none()).len()
    }

    fn flagged(&self) -> usize {
        self.lines(|line| !line.flags.is_empty() && !line.is_teachers()).len()
    }

    fn moving(&self) -> Vec<&Line> {
        self.lines(|line| line.would_be.is_some())
    }
}

#[derive(Template)]
#[template(path = "gradebook.html")]
struct Gradebook<'a> {
    frame: &'a Frame,
    ask: &'a Ask,
    name: &'a str,
    filled: Result<Filled, String>,
    headers: Vec<String>,
    link: String,
    unpublished: usize,
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "publish", Wait::Fully)?;
    render(&Page { frame, assignment: frame.assignment()? })
}

pub fn release(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "publish", Wait::Fully)?;
    let count =
        desk.course().publish(frame.current()?, &frame.name, ask.given("afresh").is_some(), ask.number("seen")?)?;
    Ok(desk.done(&frame.to("publish"), format!("Published grades: {count}. No model will move them now.")))
}

pub fn round(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let step = ask.given("step").map(|step| step.replace(',', ".").parse::<f64>()).transpose();
    let step = step.map_err(|_| Trouble::refused("give a number such as 0.5, or leave it empty"))?;
    desk.course().set_step(step, ask.number("seen")?)?;
    let text = step.map_or("The model's grades are not rounded.".to_owned(), |step| {
        format!("The model's grades are rounded to {step}.")
    });
    Ok(desk.done(&address("publish", &[("a", ask.text("a"))]), text))
}

pub fn fill(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let file = ask.files.pop().ok_or_else(|| Trouble::refused("no file was given: choose your gradebook"))?;
    let id = desk.gradebooks.put(Arc::new(file)).to_string();
    Ok(Redirect::to(&address("gradebook", &[("a", ask.text("a")), ("id", &id)])).into_response())
}

fn held(desk: &Desk, ask: &Ask) -> Outcome<Arc<(String, Vec<u8>)>> {
    desk.gradebooks
        .get(ask.text("id"))
        .ok_or_else(|| Trouble::missing("that gradebook is no longer held: drop it again"))
}

fn filled(frame: &Frame, ask: &Ask, (name, bytes): &(String, Vec<u8>)) -> Outcome<Filled> {
    Ok(frame.current()?.gradebook(&frame.name, name, bytes, ask.given("column"))?)
}

pub fn gradebook(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let (frame, file, mut one) = (&desk.frame(ask, "publish", Wait::Fully)?, held(desk, ask)?, Held::default());
    one.insert(&file.0, &file.1[..]);
    let fields =
        [("a", frame.name.as_str()), ("what", "gradebook"), ("id", ask.text("id")), ("column", ask.text("column"))];
    let (filled, headers) =
        (filled(frame, ask, &file).map_err(|trouble| trouble.message), one.headers(file.0.as_ref()));
    let unpublished = Page { frame, assignment: frame.assignment()? }.pending();
    render(&Gradebook { frame, ask, name: &file.0, filled, headers, link: address("download", &fields), unpublished })
}

/// The names are fixed, so that no user's text goes into a header.
pub fn download(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "publish", Wait::Fully)?;
    let (name, kind, bytes) = match ask.text("what") {
        "gradebook" => ("gradebook.csv", "text/csv", filled(frame, ask, &*held(desk, ask)?)?.bytes),
        "grades" => ("grades.csv", "text/csv", frame.current()?.grades_csv(&frame.name)?),
        "report" => ("report.html", "text/html", frame.current()?.report(&frame.name)?.into_bytes()),
        "explanations" => ("explanations.zip", "application/zip", frame.current()?.explanations(&frame.name)?),
        _ => return Err(Trouble::missing("there is no such download")),
    };
    Ok(([(CONTENT_TYPE, kind.to_owned()), (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], bytes)
        .into_response())
}
