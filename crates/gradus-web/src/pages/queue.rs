//! Grading one submission after another, without seeing the peers' or the model's grades.

use askama::Template;
use axum::response::Response;
use gradus_course::{Assignment, Change, Course, Line};
use gradus_report::plot::{Panel, Series, figure};

use super::empty;
use super::grade_form::{self, GradeForm};
use crate::display;
use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};
use crate::refit::graded_count;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::url::Url;

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage<'a> {
    layout: &'a Layout,
    assignment: &'a Assignment,
    /// The submission to grade, unless none is left.
    work: Option<Work<'a>>,
    skipped: Vec<&'a str>,
    undoable: Option<Change>,
    graded_count: usize,
    /// The plot of the expected error, as SVG.
    plot: Option<String>,
}

/// What the teacher sees of a submission. It has no mark of a peer or of the model, which would sway them.
struct Work<'a> {
    name: &'a str,
    text: Option<String>,
    /// Each flag's name and evidence.
    flags: Vec<(&'a str, &'a str)>,
    form: GradeForm,
}

/// Where the teacher is in the queue.
struct Progress<'a> {
    next: Option<&'a Line>,
    graded_count: usize,
}

impl QueuePage<'_> {
    fn skip_url(&self, submission: &str) -> Url {
        queue_url(self.layout, &self.skipped).with("skip", submission)
    }
}

/// Shows the submission that the URL names. A URL that names none leads to one that names the next, so that Back,
/// Forward and a reload always show the same student.
pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Queue), Wait::Unnoticed)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;
    let skipped = request.values("skip");

    let progress = progress(&state.course(), assignment, &skipped)?;
    let line = match (request.submission(), progress.next) {
        ("", Some(next)) if request.failure.is_none() => {
            let url = queue_url(layout, &skipped).with("s", &next.name);
            return Ok(url.with("done", request.text("done")).redirect());
        }
        ("", next) => next,
        (named, _) => Some(layout.line(named)?),
    };
    let work = line.map(|line| work(state, request, layout, &line.name)).transpose()?;
    let undoable = state.course().undoable(&assignment.name)?;

    render(&QueuePage {
        layout,
        assignment,
        work,
        skipped,
        undoable,
        graded_count: progress.graded_count,
        plot: error_plot(layout, assignment),
    })
}

/// Saves a grade, reveals what the peers and the model gave, and leads to the next submission.
pub fn grade(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Queue), Wait::Never)?;
    let mut text = grade_form::save(state, request, layout)?;
    if let Some(line) = layout.assignment()?.line(request.submission()) {
        if !line.reviews.is_empty() {
            text += &format!(" The peers gave {}.", display::points_list(&line.reviews));
        }
        if let Some((grade, interval)) = line.grade.zip(line.interval) {
            text += &format!(" The model expected {} ({}).", display::points(&grade), display::interval(&interval));
        }
    }
    Ok(state.redirect_with_notice(queue_url(layout, &request.values("skip")), text))
}

/// Takes a grade back, and leads to its submission.
pub fn undo(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let undone = state.course().undo(request.number("change")?)?;
    let text = match undone.was {
        Some(grade) => format!("Undone: {} has {grade} again.", undone.submission),
        None => format!("Undone: {} has no typed grade of yours.", undone.submission),
    };
    let url = Url::new("queue").with("a", undone.assignment).with("s", undone.submission);
    Ok(state.redirect_with_notice(url, text))
}

/// The URL of whichever submission comes next, leaving out those that were skipped.
fn queue_url(layout: &Layout, skipped: &[&str]) -> Url {
    skipped.iter().fold(layout.url("queue"), |url, submission| url.with("skip", submission))
}

/// While a large class is refitted, the earlier fit's queue serves, less what has been graded since.
fn progress<'a>(course: &Course, assignment: &'a Assignment, skipped: &[&str]) -> HttpResult<Progress<'a>> {
    let mut progress = Progress { next: None, graded_count: graded_count(assignment) };
    for &index in &assignment.queue {
        let line = &assignment.lines[index];
        if course.own_grade(&assignment.name, &line.name)?.is_some() {
            progress.graded_count += 1;
        } else if !skipped.contains(&line.name.as_str()) {
            progress.next = Some(line);
            break;
        }
    }
    Ok(progress)
}

fn work<'a>(state: &AppState, request: &Request, layout: &'a Layout, name: &'a str) -> HttpResult<Work<'a>> {
    let essay = layout.standing().essay(&layout.assignment_name, name);
    let flags = essay.map(|essay| essay.flags).unwrap_or_default();
    let text = state.course().text(&layout.assignment_name, name)?;
    let form = GradeForm::new(state, request, layout, "grade", name)?;
    Ok(Work { name, text, flags, form })
}

/// The expected error against the number of the teacher's grades: so far, and as forecast.
fn error_plot(layout: &Layout, assignment: &Assignment) -> Option<String> {
    if assignment.forecast.len() < 2 {
        return None;
    }
    // A point is x, y, and the two ends of a band, which these lines do not have.
    let point = |count: usize, error: f64| [count as f64, error, error, error];
    let graded = graded_count(assignment);
    let history = layout.fit.error_history.get(&assignment.name)?;
    let past = history.iter().map(|(&count, &error)| point(count, error));
    let forecast = assignment.forecast.iter().enumerate().map(|(more, &error)| point(graded + more, error));
    let series = vec![Series::line("as you graded", 0, past).points(), Series::line("forecast", 0, forecast).dashed()];
    let panel = Panel::new("Expected error", "submissions graded by you", "points", series);
    figure("", "", &[panel], 1).ok()
}
