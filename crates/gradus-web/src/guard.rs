//! Who is answered, and what a browser may do with the answer.

use std::io;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(&str, &str); 5] = [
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

/// The token is the first part of every path. A cookie would also go to the other ports of this computer.
#[derive(Clone)]
pub(crate) struct Guard {
    port: u16,
    pub token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let all = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let mut hosts =
            all(header::HOST).chain(request.uri().authority().map(|authority| authority.as_str())).peekable();
        if hosts.peek().is_none() || !hosts.all(|host| self.is_ours(host)) {
            Some("This page answers only at the address that gradus printed.")
        } else if !all(header::ORIGIN)
            .all(|origin| origin.strip_prefix("http://").is_some_and(|host| self.is_ours(host)))
        {
            Some("This page does not answer other sites.")
        } else if !constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes()) {
            Some("Open the whole address that gradus printed. It is new each time that gradus starts.")
        } else {
            None
        }
    }
}

pub(crate) async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
