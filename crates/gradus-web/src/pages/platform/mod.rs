//! The course's platform: its assignments, and the start of each pull and push.

pub(crate) mod job;
pub(crate) mod setup;

use askama::Template;
use axum::response::Response;
use gradus_connect::{Activity, ConnectError, Platform, Settings, Token};
use gradus_course::{AllocationChoice, Connection, Course, CourseError, PullChoice, Push, PushRequest};

use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::jobs::{Finding, Job};
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::url::Url;

#[derive(Template)]
#[template(path = "platform/assignments.html")]
struct AssignmentsPage<'a> {
    layout: &'a Layout,
    connection: &'a Connection,
    rows: Vec<ActivityRow>,
    /// Why the platform's assignments cannot be listed.
    problem: Option<String>,
    /// The steps to a new token.
    token_url: Url,
    /// The pulled assignments for which the platform can be asked to allocate reviews.
    reviewed: Vec<String>,
}

struct ActivityRow {
    activity: Activity,
    /// The course's name for it and the time of its last pull, once it has been pulled.
    pulled: Option<(String, String)>,
}

fn setup_url(connection: &Connection) -> Url {
    Url::new("site").with("platform", connection.platform.key()).with("site", &connection.site)
}

fn token_of(state: &AppState, connection: &Connection) -> Result<Token, ConnectError> {
    let missing = || ConnectError::Token(format!("gradus has no token for {}", connection.site));
    state.tokens.get(&connection.site).ok_or_else(missing)
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let Some(connection) = &state.course().connection()? else { return setup::show(state, request) };
    let token = token_of(state, connection).map_err(CourseError::from);
    let listed = token.and_then(|token| connection.activities(token, Settings::default()));
    let problem = listed.as_ref().err().map(|error| HttpError::from(error.clone()).message);

    let pulled = state.course().pulled_assignments()?;
    let row = |activity: Activity| {
        let own = pulled.iter().find(|pulled| pulled.activity == activity.id);
        ActivityRow { pulled: own.map(|own| (own.name.clone(), own.time.clone())), activity }
    };
    let rows: Vec<ActivityRow> = listed.unwrap_or_default().into_iter().map(row).collect();
    let allocatable =
        rows.iter().filter(|row| row.activity.is_peer_reviewed && connection.platform == Platform::Canvas);
    let reviewed = allocatable.filter_map(|row| row.pulled.clone()).map(|(name, _)| name).collect();

    let layout = &state.layout(request, Some(Tab::Files), Wait::Unnoticed)?;
    render(&AssignmentsPage {
        layout,
        connection,
        rows,
        problem,
        token_url: setup_url(connection).with("renew", "yes"),
        reviewed,
    })
}

pub fn disconnect(state: &AppState, _: &mut Request) -> HttpResult<Response> {
    let connection = state.course().require_connection()?;
    state.course().disconnect()?;
    state.tokens.release(&connection.site);
    let keyring = Token::forget(&connection.site)
        .err()
        .map(|error| format!(" Nothing was removed from a keyring, since {error}."));
    let text = format!(
        "Disconnected.{} The token works until it expires, or you revoke it on {}.",
        keyring.unwrap_or_default(),
        connection.platform
    );
    Ok(state.redirect_with_notice(Url::new("files"), text))
}

/// Pulls the assignments whose ids are in the fields `id`.
pub fn pull(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let ids: Vec<String> = request.values("id").into_iter().map(str::to_owned).collect();
    if ids.is_empty() {
        return Err(HttpError::invalid("tick at least one assignment"));
    }
    start(state, request.url("pull"), move |course, activities| {
        course.pull(activities, &PullChoice::Only(ids)).map(Finding::Pulled)
    })
}

/// Previews a push of grades or, with `reviews`, of an allocation. With a preview's fingerprint it makes that push.
pub fn push(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    let snapshot = layout.current_snapshot()?.clone();
    let name = layout.assignment_name;
    let previewed = request.fingerprint().map(str::to_owned);
    let mut origin = request.url("push").without("a").with("a", &name).without("confirmed");
    origin.fields.extend(previewed.is_some().then(|| ("confirmed".to_owned(), "yes".to_owned())));
    let approve = move |push: &Push| previewed == Some(push.fingerprint());
    let pushed = |push: Push| Finding::Pushed(push.into());

    if request.values("reviews").is_empty() {
        let mut wanted = PushRequest::new(name);
        wanted.with_feedback = request.optional("feedback").is_some();
        return start(state, origin, move |course, activities| {
            course.push(&snapshot, activities, &wanted, approve).map(pushed)
        });
    }
    let reviews_each =
        request.text("reviews").parse().map_err(|_| HttpError::invalid("give the reviews as a whole number"))?;
    // The confirmation must allocate as its preview did.
    let seed = request.number("seed").or_else(|_| getrandom::u64().map_err(HttpError::internal))?;
    let choice = AllocationChoice::Random { reviews_each, seed };
    start(state, origin.without("seed").with("seed", seed), move |course, activities| {
        course.push_allocation(activities, &name, &choice, approve).map(pushed)
    })
}

/// Starts a job, and leads to its page.
fn start(
    state: &AppState,
    origin: Url,
    work: impl FnOnce(&Course, &[Activity]) -> Result<Finding, CourseError> + Send + 'static,
) -> HttpResult<Response> {
    let course = state.course().reopen()?;
    let token = token_of(state, &course.require_connection()?)?;
    let assignment = origin.value("a").unwrap_or_default().to_owned();
    let job = Job::start(origin, course, token, work).map_err(HttpError::internal)?;
    Ok(Url::new("job").with("a", assignment).with("job", state.jobs.insert(job)).redirect())
}
