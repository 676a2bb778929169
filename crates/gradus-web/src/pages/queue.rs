//! Grading one submission after another, without seeing the peers' or the model's grades.

use askama::Template;
use axum::response::Response;
use gradus_grade::{AssignmentResult, Basis, ScoredEssay, SubmissionRef, SubmissionResult};
use gradus_report::plot::{Panel, Series, figure};

use super::attachment::ShownWork;
use super::grade_form::{self, GradeForm};
use super::turn::Order;
use super::{class, empty, turn};
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::refit::graded_count;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::url::Url;

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage<'a> {
    layout: &'a Layout,
    assignment: &'a AssignmentResult,
    /// The submission to grade, unless none is left.
    work: Option<Work<'a>>,
    order: Order<'a>,
    /// Whether all the work that is left is on others' screens.
    is_rest_taken: bool,
    graded_count: usize,
    /// The work whose grade may be a slip. The notice that asked about it may have been typed past.
    slips: Vec<SubmissionRef<'a>>,
    /// The plot of the expected error, as SVG.
    plot: Option<String>,
}

/// What the teacher sees of a submission. It has no mark of a peer or of the model, which would sway them.
struct Work<'a> {
    submission: &'a SubmissionResult,
    content: Option<ShownWork<'a>>,
    /// Another marker who has it on screen.
    holder: Option<String>,
    form: GradeForm,
    /// For the teacher alone, who may open them.
    similar: Vec<ScoredEssay<'a>>,
}

impl QueuePage<'_> {
    fn skip_url(&self, submission: &str) -> Url {
        self.order.url(self.layout).with("skip", submission)
    }

    /// This work again, with like answers after it or in the usual order.
    fn switch_url(&self, submission: &str) -> Url {
        let like = self.order.like.xor(Some(submission));
        Order { like, skipped: self.order.skipped.clone() }.url(self.layout).with("s", submission)
    }
}

/// Shows the submission that the URL names. A URL that names none leads to one that names the next, so that Back,
/// Forward and a reload always show the same student.
pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut layout = state.layout(request, Some(Tab::Queue), Wait::Unnoticed)?;
    let order = Order::of(request);
    layout.undo_origin = Some(order.url(&layout).with("s", request.submission()));
    let layout = &layout;
    if !layout.has_assignments() && request.assistant.is_some() {
        return Err(HttpError::not_found("the course has no work to grade yet"));
    }
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;

    let progress = turn::find(state, request, assignment, &order)?;
    let shown = match (request.submission(), progress.next) {
        ("", Some(next)) if request.failure.is_none() => {
            let url = order.url(layout).with("s", &next.submission.id);
            return Ok(url.with("done", request.text("done")).redirect());
        }
        ("", next) => next,
        (named, _) => Some(layout.submission(named)?),
    };
    let work = shown.map(|shown| work(state, request, layout, shown)).transpose()?;

    render(&QueuePage {
        layout,
        assignment,
        work,
        order,
        graded_count: progress.graded_count,
        is_rest_taken: progress.is_any_taken,
        slips: if request.assistant.is_none() { class::slips(assignment) } else { Vec::new() },
        plot: error_plot(layout, assignment),
    })
}

/// Saves a grade, reveals what the peers and the model gave, and leads to the next submission.
pub fn grade(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Queue), Wait::Never)?;
    let mut order = Order::of(request);
    order.like = order.like.and(Some(request.submission()));
    let url = order.url(layout);
    let mut notice = grade_form::save(state, request, layout, url.clone())?;
    if let Some(work) = layout.assignment()?.get(request.submission()) {
        if work.peer_grades().len() > 0 {
            notice.text += &format!(" The peers gave {}.", display::points_list(work.peer_grades()));
        }
        if let Some(model) = work.submission.fresh.filter(|grade| grade.uncertainty().is_some()) {
            let interval = display::interval(&model.interval);
            notice.text += &format!(" The model expected {} ({interval}).", display::points(&model.value));
        }
    }
    Ok(state.redirect(url, notice))
}

fn work<'a>(state: &AppState, request: &Request, layout: &Layout, shown: SubmissionRef<'a>) -> HttpResult<Work<'a>> {
    let form = GradeForm::new(state, request, layout, "grade", shown)?;
    let holder = turn::take(state, request, shown);
    let similar = if request.assistant.is_none() { shown.similar() } else { Vec::new() };
    Ok(Work { submission: shown.submission, content: ShownWork::new(state, shown), holder, form, similar })
}

/// The expected error against the number of the teacher's grades: so far, and as forecast.
fn error_plot(layout: &Layout, assignment: &AssignmentResult) -> Option<String> {
    if assignment.expected_error().is_none() || assignment.forecast().len() < 2 {
        return None;
    }
    // A point is x, y, and the two ends of a band, which these lines do not have.
    let point = |count: usize, error: f64| [count as f64, error, error, error];
    let graded = graded_count(assignment);
    let history = layout.fit.error_history.get(&assignment.name)?;
    let past = history.iter().map(|(&count, &error)| point(count, error));
    let forecast = assignment.forecast().iter().enumerate().map(|(more, &error)| point(graded + more, error));
    let series = vec![Series::line("as you graded", 0, past).points(), Series::line("forecast", 0, forecast).dashed()];
    let panel = Panel::new("Expected error", "submissions graded by you", "points", series);
    figure("", "", &[panel], 1).ok()
}
