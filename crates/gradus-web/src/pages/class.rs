//! An assignment's grades, and whether they can be trusted.

use askama::Template;
use axum::response::Response;
use gradus_core::measures::mean;
use gradus_course::{Assignment, Line};
use gradus_report::grade_plots;

use super::{empty, files};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::refit::graded_count;
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::{display, messages};

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    layout: &'a Layout,
    assignment: &'a Assignment,
    /// The plots, as SVG.
    plots: Vec<String>,
    list: PagedList<&'a Line>,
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
        let (low, high) = interval(line)?;
        Some(IntervalBar { start: percent(low), width: percent(high) - percent(low), grade: percent(grade) })
    }
}

/// The start page: the latest assignment, or the way to add one.
pub fn show_or_welcome(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, None, Wait::Never)?;
    if layout.has_assignments() { show(state, request) } else { files::show(state, request) }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Short)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;
    render(&ClassPage {
        layout,
        assignment,
        plots: plots(assignment)?,
        list: grade_list(layout, request, assignment),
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
    let searched_text = |line: &&Line| format!("{} {}", line.name, line.flags.join(" "));
    let last_column = if assignment.is_of_essays {
        Column::new("flags", "Flags", |line: &&Line| line.flags.join(" ").as_str().into())
    } else {
        Column::new("peers", "Peers", |line: &&Line| mean(line.reviews.iter().copied()).into())
    };
    let interval_width = |line: &&Line| interval(line).map(|(low, high)| high - low).into();
    let interval_start = |line: &&Line| interval(line).map(|(low, _)| low).into();
    PagedList::builder(MAIN_LIST, layout.list_url("class", request), searched_text)
        .column(Column::new("submission", "Submission", |line: &&Line| line.name.as_str().into()))
        .column(Column::new("grade", "Grade", |line: &&Line| line.grade.into()).class("number").blanks_first())
        .column(Column::new("interval", "90% interval", interval_width).class("number").blanks_first())
        .column(Column::new("scale", "On the scale", interval_start).class("wide-only").blanks_first())
        .column(Column::new("source", "From", |line: &&Line| display::source(line.source).into()))
        .column(last_column.class("wide-only"))
        .default_sort("submission")
        .sort_alias("low", "grade")
        .sort_alias("high", "-grade")
        .sort_alias("doubt", "-interval")
        .build(request, assignment.lines.iter().collect())
}

/// A grade's 90% interval. That of the teacher's own grade is the grade alone.
fn interval(line: &Line) -> Option<(f64, f64)> {
    let grade = line.grade?;
    Some(line.interval.unwrap_or((grade, grade)))
}
