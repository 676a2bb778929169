//! Grading one submission after another, unswayed.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Change, Line};
use gradus_io::typed_grade;
use gradus_report::plot::{Panel, Series, figure};

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, address, render};
use crate::words;

/// It has no mark of a peer or of the model.
struct Work<'a> {
    name: &'a str,
    text: Option<String>,
    flags: Vec<(&'a str, &'a str)>,
    own: Option<f64>,
}

#[derive(Template)]
#[template(path = "queue.html")]
struct Page<'a> {
    frame: &'a Frame,
    assignment: &'a Assignment,
    work: Option<Work<'a>>,
    seen: i64,
    typed: &'a str,
    skipped: Vec<&'a str>,
    undoable: Option<Change>,
    graded: usize,
    plot: Option<String>,
}

impl Page<'_> {
    fn skipping(&self, name: &str) -> String {
        onward(self.frame, &[&self.skipped[..], &[name]].concat())
    }
}

fn onward(frame: &Frame, skipped: &[&str]) -> String {
    let fields: Vec<_> =
        [("a", frame.name.as_str())].into_iter().chain(skipped.iter().map(|&name| ("skip", name))).collect();
    address("queue", &fields)
}

fn plot(frame: &Frame, assignment: &Assignment) -> Option<String> {
    let graded = assignment.lines.len() - assignment.queue.len();
    let point = |count: usize, error: f64| [count as f64, error, error, error];
    let past = frame.fit.history.get(&assignment.name)?.iter().map(|(&count, &error)| point(count, error));
    let ahead = assignment.forecast.iter().enumerate().map(|(more, &error)| point(graded + more, error));
    let series = vec![Series::line("as you graded", 0, past).points(), Series::line("forecast", 0, ahead).dashed()];
    let panel = Panel::new("Expected error", "submissions graded by you", "points", series);
    figure("", "", &[panel], 1).ok().filter(|_| assignment.forecast.len() > 1)
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "queue", Wait::Blink)?;
    let (assignment, skipped, course) = (frame.assignment()?, ask.all("skip"), desk.course());
    // Read first, so that a grade which comes in meanwhile counts as unseen.
    let seen = course.revision()?;
    // While a large class is refitted, the last queue serves, less what has been graded since.
    let (mut next, mut graded) = (assignment.line(ask.text("s")), assignment.lines.len() - assignment.queue.len());
    for line in assignment.queue.iter().map(|&place| &assignment.lines[place]) {
        if course.own_grade(&frame.name, &line.name)?.is_some() {
            graded += 1;
        } else if !skipped.contains(&line.name.as_str()) {
            next = next.or(Some(line));
            break;
        }
    }
    let mut work = None;
    if let Some(Line { name, .. }) = next {
        let flags = frame.standing().essay(&frame.name, name).map(|view| view.flags).unwrap_or_default();
        work = Some(Work {
            name,
            text: course.text(&frame.name, name)?,
            flags,
            own: course.own_grade(&frame.name, name)?,
        });
    }
    let undoable = course.undoable(&frame.name)?;
    drop(course);
    render(&Page {
        frame,
        assignment,
        work,
        seen,
        typed: ask.text("grade"),
        skipped,
        undoable,
        graded,
        plot: plot(frame, assignment),
    })
}

/// Saves the grade in a form, and says so. It is on the disk by then.
pub(super) fn save(desk: &Desk, ask: &Ask, frame: &Frame) -> Outcome<String> {
    let (name, scale) = (ask.text("s"), frame.assignment()?.scale);
    let unclear =
        || Trouble::refused(format!("nothing was saved: type a grade from {} to {}", scale.min(), scale.max()));
    let grade = typed_grade(ask.text("grade"), scale).ok_or_else(unclear)?;
    desk.course().grade(&frame.name, name, grade, ask.text("note"), ask.number("seen")?)?;
    Ok(format!("Saved {grade} for {name}."))
}

pub fn grade(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "queue", Wait::Never)?;
    let mut text = save(desk, ask, frame)?;
    if let Some(line) = frame.assignment()?.line(ask.text("s")) {
        text.extend((!line.reviews.is_empty()).then(|| format!(" The peers gave {}.", words::listed(&line.reviews))));
        let expected =
            |(grade, interval)| format!(" The model expected {} ({}).", words::points(&grade), words::range(&interval));
        text.extend(line.grade.zip(line.interval).map(expected));
    }
    Ok(desk.done(&onward(frame, &ask.all("skip")), text))
}

pub fn undo(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let Change { assignment, submission, was, .. } = desk.course().undo(ask.number("change")?)?;
    let now = was.map_or("has no typed grade of yours".to_owned(), |grade| format!("has {grade} again"));
    Ok(desk.done(&address("queue", &[("a", &assignment), ("s", &submission)]), format!("Undone: {submission} {now}.")))
}
