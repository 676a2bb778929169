//! One request and its answer, with no second try.

use std::io::Read;

use ureq::Agent;
use ureq::http::{self, Method, header};
use ureq::tls::{RootCerts, TlsConfig};
use url::form_urlencoded;

use super::message::{Answer, Credential, Request};
use crate::error::{ConnectError, short};
use crate::settings::Settings;
use crate::site::Site;
use crate::token::Token;

/// A whole request may take this many times as long as the site may be silent.
const TIMEOUTS_PER_REQUEST: u32 = 10;
/// Canvas's ids have 64 bits, so it is asked for them as text.
const ACCEPTED_BY_CANVAS: &str = "application/json+canvas-string-ids";

/// Why no answer came.
pub(super) enum Failure {
    /// Another try may do better.
    Passing(ConnectError),
    /// The site was silent for too long.
    Timeout(ConnectError),
    Lasting(ConnectError),
}

pub(super) fn new_agent(site: &Site, settings: &Settings) -> Agent {
    // The system's own certificates include those of a school that runs its own authority.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let timeout = Some(settings.timeout);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("gradus/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(timeout)
        .timeout_per_read(timeout)
        .timeout_per_write(timeout)
        .timeout_global(Some(settings.timeout.saturating_mul(TIMEOUTS_PER_REQUEST)));
    // Without TLS, a proxy would see the token.
    let config = if site.is_loopback() { config.proxy(None) } else { config };
    config.build().into()
}

/// Sends the token if there is one and the request asks for it. The caller has checked where it goes.
pub(super) fn exchange(
    agent: &Agent,
    request: &Request,
    token: Option<&Token>,
    max_bytes: u64,
) -> Result<Answer, Failure> {
    let mut builder = http::Request::builder().method(request.method.clone()).uri(request.url.as_str());
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs(&request.fields);
    match (request.credential, token) {
        (Credential::Bearer, Some(token)) => {
            builder = builder.header(header::AUTHORIZATION, format!("Bearer {}", token.secret()));
            builder = builder.header(header::ACCEPT, if request.is_download { "*/*" } else { ACCEPTED_BY_CANVAS });
        }
        (Credential::Field(name), Some(token)) => {
            form.append_pair(name, token.secret());
        }
        _ => {}
    }

    let fail = |error: ureq::Error| failure(request, error);
    let response = if request.method == Method::GET {
        agent.run(builder.body(()).map_err(|error| fail(error.into()))?)
    } else {
        let builder = builder.header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        agent.run(builder.body(form.finish()).map_err(|error| fail(error.into()))?)
    };
    let (head, body) = response.map_err(fail)?.into_parts();

    // The bytes are counted as they are unpacked.
    let mut bytes = Vec::new();
    body.into_reader().take(max_bytes + 1).read_to_end(&mut bytes).map_err(|error| fail(error.into()))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Failure::Lasting(too_large(max_bytes)));
    }
    Ok(Answer { status: head.status.as_u16(), headers: head.headers, body: bytes })
}

fn too_large(max_bytes: u64) -> ConnectError {
    ConnectError::Answer(format!("an answer of the site's is over the limit of {} MiB", max_bytes.div_ceil(1 << 20)))
}

fn failure(request: &Request, error: ureq::Error) -> Failure {
    let host = request.url.host_str().unwrap_or_default();
    let cause = short(&error.to_string());
    let is_about_tls = |error: &std::io::Error| error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>());
    let insecure = || {
        let message = format!("there is no secure connection to {host} ({cause}): check the address");
        Failure::Lasting(ConnectError::Address(message))
    };
    match error {
        ureq::Error::Timeout(_) => Failure::Timeout(ConnectError::Network(format!("{host} does not answer in time"))),
        ureq::Error::Rustls(_) | ureq::Error::Tls(_) => insecure(),
        ureq::Error::Io(error) if is_about_tls(&error) => insecure(),
        // These repeat the address, whose query may be a file's secret.
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            Failure::Lasting(ConnectError::Answer(format!("an address on {host} cannot be used")))
        }
        _ => Failure::Passing(ConnectError::Network(format!("no whole answer came from {host} ({cause})"))),
    }
}
