//! An assignment's grades, and whether they can be trusted.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Line};
use gradus_report::grade_plots;

use super::files;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::PagedList;
use crate::refit::graded_count;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::{display, messages};

const ORDERS: [(&str, &str); 4] =
    [("", "By name"), ("low", "Lowest first"), ("high", "Highest first"), ("doubt", "Least certain first")];

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    layout: &'a Layout,
    assignment: &'a Assignment,
    /// The plots, as SVG.
    plots: Vec<String>,
    list: PagedList<&'a Line>,
    order: &'a str,
    graded_count: usize,
    flagged_count: usize,
}

/// A grade and its interval, in percent of the scale.
struct IntervalBar {
    start: f64,
    width: f64,
    grade: f64,
}

impl ClassPage<'_> {
    fn bar(&self, line: &Line) -> Option<IntervalBar> {
        let percent = |value| (100.0 * self.assignment.scale.share_of(value)).round();
        let grade = line.grade?;
        let (low, high) = line.interval.unwrap_or((grade, grade));
        Some(IntervalBar { start: percent(low), width: percent(high) - percent(low), grade: percent(grade) })
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Short)?;
    if !layout.has_assignments() {
        return files::show(state, request);
    }
    let assignment = layout.assignment()?;
    render(&ClassPage {
        layout,
        assignment,
        plots: plots(assignment)?,
        list: grade_list(layout, request, assignment),
        order: request.text("sort"),
        graded_count: graded_count(assignment),
        flagged_count: unread_flagged_count(assignment),
    })
}

/// How many essays have a flag and no grade of the teacher's.
pub(super) fn unread_flagged_count(assignment: &Assignment) -> usize {
    assignment.lines.iter().filter(|line| !line.flags.is_empty() && !line.is_teachers()).count()
}

fn plots(assignment: &Assignment) -> HttpResult<Vec<String>> {
    let grades: Vec<f64> = assignment.lines.iter().filter_map(|line| line.grade).collect();
    if grades.is_empty() {
        return Ok(Vec::new());
    }
    grade_plots(&grades, &assignment.held_out, assignment.scale).map_err(HttpError::internal)
}

fn grade_list<'a>(layout: &Layout, request: &Request, assignment: &'a Assignment) -> PagedList<&'a Line> {
    let mut lines: Vec<&Line> = assignment.lines.iter().collect();
    let key = |line: &Line| match (request.text("sort"), line.grade) {
        ("low", Some(grade)) => grade,
        ("high", Some(grade)) => -grade,
        ("doubt", Some(_)) => line.interval.map_or(0.0, |(low, high)| low - high),
        _ => f64::MIN,
    };
    lines.sort_by(|left, right| key(left).total_cmp(&key(right)));
    PagedList::new(layout.url("class"), request, lines, |line| format!("{} {}", line.name, line.flags.join(" ")))
}
