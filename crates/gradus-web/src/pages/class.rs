//! An assignment's grades, and whether they can be trusted.

use askama::Template;
use axum::response::Response;
use gradus_core::diagnostic::{Kind, Severity};
use gradus_core::measures::mean;
use gradus_grade::{AssignmentResult, Basis, CriterionSummary, SubmissionRef, SubmissionResult};
use gradus_report::grade_plots;

use super::{empty, files};
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::refit::graded_count;
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::wording::{self, Controls};

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    layout: &'a Layout,
    assignment: &'a AssignmentResult,
    is_of_essays: bool,
    warnings: Vec<String>,
    slips: Vec<SubmissionRef<'a>>,
    /// The plots, as SVG.
    plots: Vec<String>,
    list: PagedList<SubmissionRef<'a>>,
    criteria: Vec<CriterionSummary>,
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
    fn bar(&self, submission: &SubmissionResult) -> Option<IntervalBar> {
        let percent = |value| (100.0 * self.assignment.scale.share_of(value)).round();
        let given = submission.given?;
        let (low, high) = given.interval;
        Some(IntervalBar { start: percent(low), width: percent(high) - percent(low), grade: percent(given.value) })
    }
}

/// The start page: the latest assignment, or the way to add one.
pub fn show_or_welcome(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    if request.assistant.is_some() {
        return super::queue::show(state, request);
    }
    let layout = state.layout(request, None, Wait::Never)?;
    if layout.has_assignments() { show(state, request) } else { files::show(state, request) }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Class), Wait::Short)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;
    let warnings = assignment.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
    // Slips have a list of their own, with links.
    let warnings = warnings.filter(|warning| warning.kind != Kind::Slip);
    render(&ClassPage {
        layout,
        assignment,
        is_of_essays: assignment.basis == Basis::Text,
        warnings: warnings.map(|warning| wording::diagnostic(warning, Controls::Tabs)).collect(),
        slips: slips(assignment),
        plots: plots(assignment)?,
        list: grade_list(layout, request, assignment),
        criteria: assignment.criteria(),
        graded_count: graded_count(assignment),
        flagged_count: unread_flagged_count(assignment),
    })
}

/// The work whose grade of the teacher's may be a slip.
pub(super) fn slips(assignment: &AssignmentResult) -> Vec<SubmissionRef<'_>> {
    assignment.iter().filter(|work| work.submission.is_teachers() && work.expected_if_slip().is_some()).collect()
}

/// How many essays have a flag and no grade of the teacher's.
pub(super) fn unread_flagged_count(assignment: &AssignmentResult) -> usize {
    let is_unread = |submission: &&SubmissionResult| !submission.flags.is_empty() && submission.is_open();
    assignment.submissions.iter().filter(is_unread).count()
}

fn plots(assignment: &AssignmentResult) -> HttpResult<Vec<String>> {
    let grades: Vec<f64> = assignment.submissions.iter().filter_map(display::given).collect();
    if grades.is_empty() {
        return Ok(Vec::new());
    }
    let held_out: Vec<(f64, f64)> = assignment.held_out.iter().map(|case| (case.teacher, case.predicted)).collect();
    grade_plots(&grades, &held_out, assignment.scale).map_err(HttpError::internal)
}

fn grade_list<'a>(
    layout: &Layout,
    request: &Request,
    assignment: &'a AssignmentResult,
) -> PagedList<SubmissionRef<'a>> {
    let flags = |work: &SubmissionRef| work.submission.flag_names().join(" ");
    let searched_text = |work: &SubmissionRef| format!("{} {}", layout.names_of(*work), flags(work));
    let last_column = match assignment.basis {
        Basis::Text => Column::new("flags", "Flags", |work: &SubmissionRef| flags(work).as_str().into()),
        Basis::Reviews => Column::new("peers", "Peers", |work: &SubmissionRef| mean(work.peer_grades()).into()),
    };
    let title = |work: &SubmissionRef| work.submission.title.as_str().into();
    let grade = |work: &SubmissionRef| display::given(work.submission).into();
    let interval = |work: &SubmissionRef| work.submission.given.map(|given| given.interval);
    let interval_width = |work: &SubmissionRef| interval(work).map(|(low, high)| high - low).into();
    let interval_start = |work: &SubmissionRef| interval(work).map(|(low, _)| low).into();
    let source = |work: &SubmissionRef| display::source(work.submission.source_name()).into();
    PagedList::builder(MAIN_LIST, layout.list_url("class", request), searched_text)
        .column(Column::new("submission", "Student", title))
        .column(Column::new("grade", "Grade", grade).class("number").blanks_first())
        .column(Column::new("interval", "90% interval", interval_width).class("number").blanks_first())
        .column(Column::new("scale", "On the scale", interval_start).class("wide-only").blanks_first())
        .column(Column::new("source", "From", source))
        .column(last_column.class("wide-only"))
        .default_sort("submission")
        .sort_alias("low", "grade")
        .sort_alias("high", "-grade")
        .sort_alias("doubt", "-interval")
        .build(request, assignment.iter().collect())
}
