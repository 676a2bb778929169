//! Authentication, and the headers that limit what a browser may do with a response.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use gradus_course::Assistant;

use crate::assets::ASSETS;
use crate::server::ServeError;
use crate::state::AppState;

const SECURITY_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
         frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // With `no-referrer`, a browser would send our own forms with the origin `null`.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The first part of the path of students' files, in place of a token. A file can read its own address.
pub(crate) const ATTACHMENTS: &str = "work";
/// All that an assistant can ask for, beside the assets.
const ASSISTANTS_ROUTES: [&str; 7] = ["", "queue", "grade", "undo", "redo", "take-back", "fitted"];

/// 128 random bits, in hexadecimal.
pub(crate) fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Admits only requests that have the teacher's token or an assistant's, and come from this server's own pages.
///
/// The token is the first part of every path: a cookie would also go to the other ports of this computer.
pub(crate) struct AccessGuard {
    port: u16,
    token: String,
    /// The address of a reverse proxy, with no slash at its end.
    public_address: Option<Uri>,
}

impl AccessGuard {
    pub fn new(port: u16, public_address: Option<&str>) -> Result<Self, ServeError> {
        let parse = |address: &str| {
            let is_plain =
                |uri: &Uri| uri.scheme_str() == Some("https") && uri.query().is_none() && !address.contains(['@', '#']);
            address.parse().ok().filter(is_plain).ok_or_else(|| ServeError::PublicAddress(address.to_owned()))
        };
        Ok(Self { port, token: new_token()?, public_address: public_address.map(parse).transpose()? })
    }

    pub fn start_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn is_public(&self) -> bool {
        self.public_address.is_some()
    }

    /// The address to give to the assistant who has this token.
    pub fn link(&self, token: &str) -> String {
        match &self.public_address {
            Some(address) => format!("{}/{token}/", address.to_string().trim_end_matches('/')),
            None => format!("http://127.0.0.1:{}/{token}/", self.port),
        }
    }

    /// Whether a request comes from this server's own pages, and has the teacher's token.
    pub fn is_teachers(&self, request: &Request) -> bool {
        let (token, _) = token_and_route(request);
        let has_token = constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes());
        has_token && self.has_own_host(request) && self.has_own_origin(request)
    }

    fn is_local_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }

    fn is_public_host(&self, host: &str) -> bool {
        let public = self.public_address.as_ref().and_then(Uri::authority);
        public.is_some_and(|public| {
            public.as_str().trim_end_matches(":443").eq_ignore_ascii_case(host.trim_end_matches(":443"))
        })
    }

    /// The request names a host, and none but this server.
    fn has_own_host(&self, request: &Request) -> bool {
        let mut hosts: Vec<&str> = header_values(request, header::HOST).collect();
        hosts.extend(request.uri().authority().map(|authority| authority.as_str()));
        !hosts.is_empty() && hosts.iter().all(|host| self.is_local_host(host) || self.is_public_host(host))
    }

    /// The request names no origin but this server.
    fn has_own_origin(&self, request: &Request) -> bool {
        header_values(request, header::ORIGIN).all(|origin| match origin.split_once("://") {
            Some(("http", host)) => self.is_local_host(host),
            Some(("https", host)) => self.is_public_host(host),
            _ => false,
        })
    }
}

/// The assistant who asks, or nothing for the teacher. The error is why the request is refused.
async fn admit(state: &Arc<AppState>, request: &mut Request) -> Result<Option<Assistant>, &'static str> {
    let guard = &state.guard;
    if !guard.has_own_host(request) {
        return Err("This page answers only at the address that gradus printed.");
    }
    if !guard.has_own_origin(request) {
        return Err("This page does not answer other sites.");
    }
    if guard.is_teachers(request) {
        return Ok(None);
    }
    let (token, route) = token_and_route(request);
    let is_for_assistants = ASSISTANTS_ROUTES.contains(&route) || ASSETS.iter().any(|asset| asset.name == route);

    let state = Arc::clone(state);
    let token = token.to_owned();
    let found = tokio::task::spawn_blocking(move || state.course().assistant_with(&token)).await;
    match found {
        Ok(Ok(Some(assistant))) if is_for_assistants => Ok(Some(assistant)),
        Ok(Ok(Some(_))) => Err("Only the teacher can open this page."),
        _ => Err("Open the whole address that gradus printed, which is new each time that it starts. \
             An assistant's link may have been revoked."),
    }
}

fn token_and_route(request: &Request) -> (&str, &str) {
    let path = request.uri().path().trim_start_matches('/');
    path.split_once('/').unwrap_or((path, ""))
}

fn header_values(request: &Request, name: HeaderName) -> impl Iterator<Item = &str> {
    request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default())
}

/// The middleware around every route that has a token. It gives the request its [`Assistant`], if it is one's.
pub(crate) async fn check(State(state): State<Arc<AppState>>, mut request: Request, next: Next) -> Response {
    let response = match admit(&state, &mut request).await {
        Ok(assistant) => {
            request.extensions_mut().insert(assistant);
            next.run(request).await
        }
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    with_security_headers(response)
}

/// The middleware around students' files, each of which has an address that cannot be guessed.
pub(crate) async fn check_host(State(state): State<Arc<AppState>>, request: Request, next: Next) -> Response {
    let is_admitted = state.guard.has_own_host(&request) && state.guard.has_own_origin(&request);
    with_security_headers(if is_admitted { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() })
}

/// A policy that the response has already stays.
pub(crate) fn with_security_headers(mut response: Response) -> Response {
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
