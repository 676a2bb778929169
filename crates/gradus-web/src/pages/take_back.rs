//! Taking a decision back: from a student's history, from the log, or as Undo and Redo.
//!
//! The field `change` is the decision's revision. `back` is the route of the page that the teacher came from, if that
//! is the queue, a student's page or a grader's, and `a`, `s`, `g` and `skip` are that page's own.

use axum::response::Response;
use gradus_core::rounding::hundredths;
use gradus_course::{Action, Course, GradeChange, GradeKind, LogEntry, Plan};

use super::{grader, log, queue, student};
use crate::decisions::{Subject, find_entry};
use crate::display::points;
use crate::http_error::HttpResult;
use crate::layout::Tab;
use crate::proposal::{self, Proposal};
use crate::request::Request;
use crate::state::AppState;
use crate::step::StepKind;
use crate::url::Url;

/// Undoes a step of the browser's tab.
pub fn undo(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    take_step(state, request, StepKind::Undo(request.number("change")?))
}

/// Takes back an undoing by the browser's tab.
pub fn redo(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    take_step(state, request, StepKind::Redo(request.number("change")?))
}

/// A typed grade is taken back at once, unless the form has `ask` and the student has seen a grade. Anything else
/// leads to a preview.
fn take_step(state: &AppState, request: &Request, kind: StepKind) -> HttpResult<Response> {
    let (proposal, subject) = propose_as(state, request, kind)?;
    let asks_of_published = request.optional("ask").is_some() && proposal.plan.touches_published();
    if !subject.is_typed_grade || asks_of_published {
        return Ok(request.url("take-back").without("ask").with("step", kind.name()).redirect());
    }
    proposal::confirm(state, request, proposal)
}

/// With the field `only`, the decision is taken back for the request's submission alone.
pub fn propose(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let kind = StepKind::from_name(request.text("step"), request.number("change")?);
    propose_as(state, request, kind).map(|(proposal, _)| proposal)
}

fn propose_as(state: &AppState, request: &Request, kind: StepKind) -> HttpResult<(Proposal, Subject)> {
    let revision = request.number("change")?;
    let course = state.course_for(request);
    let mut entry = find_entry(&course, revision)?;
    let plan = if request.optional("only").is_some() {
        let plan = course.plan_take_back_for(revision, request.text("a"), request.submission())?;
        narrow_to_student(&mut entry, &course, request)?;
        plan
    } else {
        course.plan_take_back(revision)?
    };
    let subject = Subject::of(&course, &entry)?;
    let verb = if subject.is_reversed { "Restore" } else { "Take back" };
    let proposal = Proposal {
        tab: origin_tab(request),
        question: format!("{verb} {}?", subject.name),
        explanation: explanation(&subject, &plan),
        button: verb.to_owned(),
        cancel_url: origin_url(request),
        next_url: next_url(request, &entry, kind),
        outcome: outcome(&subject, &plan, kind),
        step_kind: kind,
        plan,
    };
    Ok((proposal, subject))
}

/// Makes the entry of a decision about many students name the one whom the plan is about.
fn narrow_to_student(entry: &mut LogEntry, course: &Course, request: &Request) -> HttpResult<()> {
    request.text("a").clone_into(&mut entry.assignment);
    request.submission().clone_into(&mut entry.submission);
    entry.title = course.title(&entry.assignment, &entry.submission)?;
    Ok(())
}

fn explanation(subject: &Subject, plan: &Plan) -> Vec<String> {
    let mut paragraphs: Vec<String> = typed_change(subject, plan).and_then(published_remark).into_iter().collect();
    paragraphs
        .push("Later decisions stay as they are. The history keeps both the decision and this change.".to_owned());
    paragraphs
}

fn outcome(subject: &Subject, plan: &Plan, kind: StepKind) -> String {
    let done = match kind {
        StepKind::Undo(_) => "Undone",
        StepKind::Redo(_) => "Redone",
        StepKind::New if subject.is_reversed => "Restored",
        StepKind::New => "Taken back",
    };
    let Some(change) = typed_change(subject, plan) else {
        let state = if subject.is_reversed { "holds again" } else { "no longer holds" };
        return format!("{done}: {} {state}.", subject.name);
    };
    let text = match change.now {
        Some(grade) => format!("{done}: {} has your {} again.", change.title, points(&grade.value)),
        None => format!("{done}: {} has no grade of yours.", change.title),
    };
    match published_remark(change) {
        Some(remark) => format!("{text} {remark}"),
        None => text,
    }
}

fn typed_change<'a>(subject: &Subject, plan: &'a Plan) -> Option<&'a GradeChange> {
    plan.changes().iter().find(|change| subject.is_typed_grade && change.kind == GradeKind::Teacher)
}

/// What becomes of the grade that the student has seen, unless that is the teacher's grade after the change.
fn published_remark(change: &GradeChange) -> Option<String> {
    let published = change.published?.value;
    let remedy = match change.now {
        Some(now) if hundredths(now.value) == hundredths(published) => return None,
        Some(_) => "publish again",
        None => "publish another grade, or take the publication back in their history",
    };
    Some(format!("The published grade, {}, stays until you {remedy}.", points(&published)))
}

/// A change to one grade leads to that student, and any other to the log, which shows it at the top.
fn next_url(request: &Request, entry: &LogEntry, kind: StepKind) -> Url {
    let student_on = |url: Url| url.with("a", &entry.assignment).with("s", &entry.submission);
    let queue = with_skipped(Url::new("queue"), request);
    match (request.text("back"), kind) {
        (_, StepKind::Redo(_)) if request.assistant.is_some() => queue.with("a", &entry.assignment),
        _ if request.assistant.is_some() => student_on(queue),
        _ if entry.action == Action::Invited => Url::new("staff"),
        ("grader", _) => origin_url(request),
        _ if entry.submission.is_empty() => Url::new("log"),
        ("queue", StepKind::Redo(_)) => queue.with("a", &entry.assignment),
        ("queue" | "", StepKind::Undo(_)) if matches!(entry.action, Action::Graded | Action::Undid | Action::Redid) => {
            student_on(queue)
        }
        ("", StepKind::New) => Url::new("log"),
        _ => student_on(Url::new("student")),
    }
}

fn with_skipped(url: Url, request: &Request) -> Url {
    request.values("skip").into_iter().fold(url, |url, submission| url.with("skip", submission))
}

fn origin_tab(request: &Request) -> Tab {
    match request.text("back") {
        _ if request.assistant.is_some() => Tab::Queue,
        "queue" => Tab::Queue,
        "student" => Tab::Class,
        "grader" => Tab::Graders,
        _ => Tab::Log,
    }
}

fn origin_url(request: &Request) -> Url {
    let url = match origin_tab(request) {
        Tab::Queue => with_skipped(Url::new("queue"), request),
        Tab::Class => Url::new("student"),
        Tab::Graders => return Url::new("grader").with("a", request.text("a")).with("g", request.text("g")),
        _ => return Url::new("log"),
    };
    url.with("a", request.text("a")).with("s", request.submission())
}

/// The page that the teacher came from, on which a failure is shown.
pub fn show_origin(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    match origin_tab(request) {
        Tab::Queue => queue::show(state, request),
        Tab::Class => student::show(state, request),
        Tab::Graders => grader::show(state, request),
        _ => log::show(state, request),
    }
}
