//! Rounding and publishing an assignment's grades.

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;
use gradus_connect::Platform;
use gradus_course::PublishScope;
use gradus_grade::{AssignmentResult, SubmissionRef, SubmissionResult};

use super::class::{slips, unread_flagged_count};
use super::empty;
use crate::display::{self, counted};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::proposal::Proposal;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;

#[derive(Template)]
#[template(path = "publish.html")]
struct PublishPage<'a> {
    layout: &'a Layout,
    assignment: &'a AssignmentResult,
    /// What the box for the rounding step starts with: what was refused, or else the assignment's step.
    step: String,
    published_count: usize,
    /// How many grades publishing would change.
    pending_count: usize,
    /// How many grades "Replace all" would change.
    replaced_count: usize,
    ungraded_count: usize,
    flagged_count: usize,
    excused_count: usize,
    has_comments: bool,
    /// The platform that the assignment can be pushed to.
    pulled_from: Option<Platform>,
    slips: Vec<SubmissionRef<'a>>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let assignment = layout.assignment()?;
    let count = |test: fn(&&SubmissionResult) -> bool| assignment.submissions.iter().filter(test).count();
    let saved_step = layout.summary()?.step.map(|step| step.to_string());
    let is_pulled = state.course().pulled_assignments()?.iter().any(|pulled| pulled.name == assignment.name);
    render(&PublishPage {
        pulled_from: layout.platform.filter(|_| is_pulled),
        layout,
        assignment,
        step: request.optional("step").map(str::to_owned).or(saved_step).unwrap_or_default(),
        published_count: count(|submission| submission.published.is_some()),
        pending_count: count_to_publish(assignment, PublishScope::Pending),
        replaced_count: count_to_publish(assignment, PublishScope::All),
        ungraded_count: count(|submission| submission.given.is_none() && !submission.is_excused()),
        excused_count: count(|submission| submission.is_excused()),
        has_comments: super::comments::has_comments(assignment),
        slips: slips(assignment),
        flagged_count: unread_flagged_count(assignment),
    })
}

/// How many grades a publication would change.
pub(super) fn count_to_publish(assignment: &AssignmentResult, scope: PublishScope) -> usize {
    assignment.submissions.iter().filter_map(|submission| scope.grade_for(submission)).count()
}

/// With the field `afresh`, the model's present grades replace those that were published.
pub fn propose(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let layout = state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    let snapshot = layout.current_snapshot()?;
    check_seen_revision(request, snapshot.revision())?;
    let name = &layout.assignment_name;
    let scope = if request.optional("afresh").is_some() { PublishScope::All } else { PublishScope::Pending };
    let plan = state.course().plan_publication(snapshot, name, scope)?;

    let grades = counted(&plan.changes().len(), "grade");
    let question = match scope {
        PublishScope::All => format!("Replace the published grades of {name}?"),
        _ => format!("Publish {name}?"),
    };
    let explanation = "Each of these grades is recorded with its explanation, and no model moves it afterwards. It \
                       goes into the student's history, where you can take it back. Nothing is sent to anyone.";
    Ok(Proposal {
        plan,
        tab: Tab::Publish,
        question,
        explanation: vec![explanation.to_owned()],
        button: format!("Publish {grades}"),
        cancel_url: layout.url("publish"),
        next_url: layout.url("publish"),
        outcome: format!("Published {grades}. No model will move them now."),
        step_kind: StepKind::New,
    })
}

/// A post with no fingerprint vouches for the grades by the revision in `seen`. A preview needs neither.
fn check_seen_revision(request: &Request, revision: i64) -> HttpResult<()> {
    if request.is_change() && request.fingerprint().is_none() && request.seen_revision()? != revision {
        let message = "the course has changed since you looked, so nothing was published: check this preview";
        return Err(HttpError::new(StatusCode::CONFLICT, message));
    }
    Ok(())
}

pub fn set_rounding(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Publish), Wait::Never)?;
    let name = &layout.assignment_name;
    let step = request.decimal("step", "give a number such as 0.5, or leave it empty")?;
    let revision = state.course().round(name, step, request.seen_revision()?)?;
    let text = match step {
        Some(step) => format!("The model's grades in {name} are rounded to {step}."),
        None => format!("The model's grades in {name} are not rounded."),
    };
    state.redirect_after_step(layout.url("publish"), text, revision, StepKind::New)
}
