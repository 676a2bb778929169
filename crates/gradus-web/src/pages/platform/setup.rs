//! Connecting, in three steps: the site's address, a token, and the course.

use askama::Template;
use axum::response::Response;
use gradus_connect::{
    ConnectError, Platform, PlatformCourse, Session, Settings, Site, Token, moodle_login, moodle_sign_on_address,
};

use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::notice::{Notice, Tone};
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::url::Url;
use crate::wording::sentence;

#[derive(Template)]
#[template(path = "platform/setup.html")]
struct SetupPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    /// Nothing in the first step.
    target: Option<Target>,
    /// Nothing until there is a token that works.
    courses: Option<Vec<PlatformCourse>>,
    problem: Option<String>,
}

/// The site that a request names.
struct Target {
    platform: Platform,
    site: Site,
}

impl Target {
    fn of(request: &Request) -> Result<Self, ConnectError> {
        Ok(Self { platform: request.text("platform").parse()?, site: Site::parse(request.text("site"))? })
    }

    fn url(&self) -> Url {
        Url::new("site").with("platform", self.platform.key()).with("site", &self.site)
    }

    fn session(&self, token: Token) -> Session {
        Session::new(self.platform, &self.site, token, Settings::default())
    }

    fn sign_on_address(&self) -> String {
        moodle_sign_on_address(&self.site)
    }
}

/// With the field `renew`, it asks for a token even if it has one.
pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let target = request.optional("site").map(|_| Target::of(request)).transpose();
    let asks_anew = request.optional("renew").is_some() || request.failure.is_some();
    let with_token = target
        .iter()
        .flatten()
        .filter(|_| !asks_anew)
        .find_map(|target| Some(target.session(state.tokens.get(&target.site)?)));
    let courses = with_token.map(|session| session.courses()).transpose();
    let problem = target.as_ref().err().or(courses.as_ref().err()).map(|error| sentence(&error.to_string()));

    let layout = &state.layout(request, Some(Tab::Files), Wait::Unnoticed)?;
    render(&SetupPage {
        layout,
        request,
        target: target.unwrap_or_default(),
        courses: courses.unwrap_or_default(),
        problem,
    })
}

/// Takes a pasted token or, on Moodle, gets one for a name and a password. It is kept only if the site accepts it.
pub fn take_token(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let pasted = request.take_secret("secret");
    let password = request.take_secret("password");
    let target = Target::of(request)?;
    let refused = |error: ConnectError| HttpError::invalid(error);
    let token = match request.optional("username") {
        Some(username) => moodle_login(&target.site, username, &password, Settings::default()),
        None => Token::new(&pasted),
    };
    let token = token.map_err(refused)?;
    target.session(token.clone()).courses().map_err(refused)?;

    let for_now = "gradus has the token until you stop it";
    let notice = match request.optional("remember").map(|_| token.store(&target.site)) {
        Some(Ok(())) => Notice::new(Tone::Success, "The token is in this computer's keyring.".to_owned()),
        Some(Err(error)) => Notice::new(Tone::Warning, sentence(&format!("{error}, so {for_now}"))),
        None => Notice::new(Tone::Success, format!("{for_now}.")),
    };
    state.tokens.hold(&target.site, token);
    let is_connected = state.course().connection()?.is_some_and(|connection| connection.site == target.site);
    Ok(state.redirect(if is_connected { Url::new("platform") } else { target.url() }, notice))
}

pub fn connect(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let target = Target::of(request)?;
    let token = state.tokens.get(&target.site).ok_or_else(|| HttpError::invalid("give a token first"))?;
    let chosen = target.session(token).course(request.text("course"))?;
    state.course().connect(target.platform, &target.site, &chosen)?;
    Ok(state.redirect_with_notice(Url::new("platform"), format!("Connected to {}.", chosen.name)))
}
