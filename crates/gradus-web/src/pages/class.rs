//! An assignment's grades, and whether they can be trusted.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Line};
use gradus_report::grade_plots;

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, Slice, render};
use crate::words;

const ORDERS: [(&str, &str); 4] =
    [("", "By name"), ("low", "Lowest first"), ("high", "Highest first"), ("doubt", "Least certain first")];

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    frame: &'a Frame,
    assignment: &'a Assignment,
    plots: Vec<String>,
    slice: Slice<&'a Line>,
    order: &'a str,
    flagged: usize,
}

impl Page<'_> {
    /// The interval's start and width, and the grade, in percent of the scale.
    fn bar(&self, line: &Line) -> Option<[f64; 3]> {
        let grade = line.grade?;
        let (low, high) = line.interval.unwrap_or((grade, grade));
        let [low, high, grade] =
            [low, high, grade].map(|value| (100.0 * self.assignment.scale.share_of(value)).round());
        Some([low, high - low, grade])
    }
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let frame = &desk.frame(ask, "class", Wait::Moment)?;
    if frame.standing().assignments().is_empty() {
        return super::files::show(desk, ask);
    }
    let (assignment, order) = (frame.assignment()?, ask.text("sort"));
    let grades: Vec<f64> = assignment.lines.iter().filter_map(|line| line.grade).collect();
    let plots =
        if grades.is_empty() { Ok(Vec::new()) } else { grade_plots(&grades, &assignment.held_out, assignment.scale) };
    let mut lines: Vec<&Line> = assignment.lines.iter().collect();
    let key = |line: &Line| match (order, line.grade) {
        ("low", Some(grade)) => grade,
        ("high", Some(grade)) => -grade,
        ("doubt", Some(_)) => line.interval.map_or(0.0, |(low, high)| low - high),
        _ => f64::MIN,
    };
    lines.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let flagged = lines.iter().filter(|line| !line.flags.is_empty() && !line.is_teachers()).count();
    let slice = Slice::new(frame, ask, lines, |line| format!("{} {}", line.name, line.flags.join(" ")));
    render(&Page { frame, assignment, plots: plots.map_err(Trouble::internal)?, slice, order, flagged })
}
