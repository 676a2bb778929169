//! Authentication, and the headers that limit what a browser may do with a response.

use std::io;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const SECURITY_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // With `no-referrer`, a browser would send our own forms with the origin `null`.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Admits only requests that have the access token and come from this server's own pages.
///
/// The token is the first part of every path: a cookie would also go to the other ports of this computer.
#[derive(Clone)]
pub(crate) struct AccessGuard {
    port: u16,
    pub token: String,
}

impl AccessGuard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn start_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }

    /// The request names a host, and none but this server.
    fn has_own_host(&self, request: &Request) -> bool {
        let mut hosts: Vec<&str> = header_values(request, header::HOST).collect();
        hosts.extend(request.uri().authority().map(|authority| authority.as_str()));
        !hosts.is_empty() && hosts.iter().all(|host| self.is_own_host(host))
    }

    /// The request names no origin but this server.
    fn has_own_origin(&self, request: &Request) -> bool {
        let is_own = |origin: &str| origin.strip_prefix("http://").is_some_and(|host| self.is_own_host(host));
        header_values(request, header::ORIGIN).all(is_own)
    }

    fn has_token(&self, request: &Request) -> bool {
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes())
    }

    /// Why a request is refused, if it is.
    fn refusal(&self, request: &Request) -> Option<&'static str> {
        if !self.has_own_host(request) {
            Some("This page answers only at the address that gradus printed.")
        } else if !self.has_own_origin(request) {
            Some("This page does not answer other sites.")
        } else if !self.has_token(request) {
            Some("Open the whole address that gradus printed. It is new each time that gradus starts.")
        } else {
            None
        }
    }
}

fn header_values(request: &Request, name: HeaderName) -> impl Iterator<Item = &str> {
    request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default())
}

/// The middleware around every route.
pub(crate) async fn check(State(guard): State<AccessGuard>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
