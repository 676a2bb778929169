//! Redirects, second tries and waits.

use std::thread::sleep;
use std::time::Duration;

use ureq::Agent;
use ureq::http::Method;
use url::Url;

use super::exchange::{Failure, exchange, new_agent};
use super::message::{Answer, Credential, Request};
use crate::error::{ConnectError, Result, short};
use crate::settings::{Progress, Settings};
use crate::site::Site;
use crate::token::Token;

const MAX_REDIRECTS: usize = 5;
/// How often a request that failed is repeated.
const MAX_RETRIES: u32 = 3;
/// How often a request that was turned away is repeated. By default that is two minutes, and Canvas's bucket drains in one.
const MAX_THROTTLED_RETRIES: u32 = 8;
/// A site's `Retry-After` is followed up to this.
const MAX_PAUSE: Duration = Duration::from_secs(64);
/// A shorter token could be a word in a student's essay. Real ones have 32 characters or more.
const MIN_DISTINCT_TOKEN_BYTES: usize = 12;

pub(crate) struct Http {
    agent: Agent,
    pub site: Site,
    token: Option<Token>,
    pub settings: Settings,
}

impl Http {
    pub fn new(site: &Site, token: Option<Token>, settings: Settings) -> Self {
        Self { agent: new_agent(site, &settings), site: site.clone(), token, settings }
    }

    /// The answer at the end of any redirects, unless it is a throttle's or a server's failure.
    pub fn send(&self, mut request: Request) -> Result<Answer> {
        for _ in 0..=MAX_REDIRECTS {
            if !self.site.is_own(&request.url) {
                request = self.elsewhere(request)?;
            }
            let answer = self.send_with_retries(&request)?;
            let location = answer.header("location").filter(|_| (300..400).contains(&answer.status));
            let Some(location) = location else { return Ok(self.without_token(answer, &request)) };
            request = self.redirected(request, answer.status, location)?;
        }
        Err(ConnectError::Answer(format!("the site redirects more than {MAX_REDIRECTS} times")))
    }

    /// An address that the site has given.
    pub fn resolve(&self, address: &str) -> Result<Url> {
        self.site.url("").join(address).map_err(|_| ConnectError::Answer("the site gave a broken address".to_owned()))
    }

    /// The site's own words, fit for a message.
    pub fn quote(&self, words: &str) -> String {
        short(&self.token.as_ref().map_or_else(|| words.to_owned(), |token| token.hide_in(words)))
    }

    /// What is left of a request for another origin: a plain download.
    fn elsewhere(&self, request: Request) -> Result<Request> {
        if !request.is_download || !self.site.may_lead_to(&request.url) {
            return Err(self.not_followed(&request.url));
        }
        Ok(Request { is_download: true, ..Request::get(request.url, Credential::None) })
    }

    fn redirected(&self, request: Request, status: u16, location: &str) -> Result<Request> {
        let broken = |_| ConnectError::Answer("the site redirects to a broken address".to_owned());
        let url = request.url.join(location).map_err(broken)?;
        if request.method == Method::GET || matches!(status, 307 | 308) {
            return Ok(Request { url, ..request });
        }
        if !request.is_download {
            return Err(self.not_followed(&url));
        }
        Ok(Request { is_download: true, ..Request::get(url, Credential::None) })
    }

    fn not_followed(&self, url: &Url) -> ConnectError {
        let origin = self.quote(&url.origin().ascii_serialization());
        ConnectError::Address(format!(
            "the site sends gradus on to a page at {origin}, and gradus does not follow: \
             check that {} is the site's address as your browser shows it",
            self.site
        ))
    }

    /// A site may repeat the token in an error or an address, and answers are kept.
    fn without_token(&self, mut answer: Answer, request: &Request) -> Answer {
        let token = self.token.as_ref().filter(|token| token.secret().len() >= MIN_DISTINCT_TOKEN_BYTES);
        if let (Some(token), Ok(text), false) = (token, str::from_utf8(&answer.body), request.is_download) {
            answer.body = token.hide_in(text).into_bytes();
        }
        answer
    }

    fn send_with_retries(&self, request: &Request) -> Result<Answer> {
        let mut has_timed_out = false;
        let mut retries = 0;
        loop {
            let error = match self.send_when_admitted(request) {
                Ok(answer) if answer.status < 500 => return Ok(answer),
                Ok(answer) => {
                    ConnectError::Network(format!("the site has a fault of its own (HTTP {})", answer.status))
                }
                Err(Failure::Passing(error)) => error,
                Err(Failure::Timeout(error)) if !has_timed_out => {
                    has_timed_out = true;
                    error
                }
                Err(Failure::Timeout(error) | Failure::Lasting(error)) => return Err(error),
            };
            if !request.is_repeatable || retries == MAX_RETRIES {
                return Err(error);
            }
            tracing::debug!(%error, "trying again");
            sleep(self.settings.pause(retries));
            retries += 1;
        }
    }

    /// A request that is turned away has not run, so even a write can be repeated.
    fn send_when_admitted(&self, request: &Request) -> std::result::Result<Answer, Failure> {
        let max_bytes = if request.is_download { self.settings.max_file_bytes } else { self.settings.max_answer_bytes };
        let token = self.token.as_ref().filter(|_| self.site.is_own(&request.url));
        let mut waited = Duration::ZERO;
        let mut retries = 0;
        loop {
            let answer = exchange(&self.agent, request, token, max_bytes)?;
            tracing::debug!(method = %request.method, path = self.quote(request.url.path()), answer.status);
            if !answer.is_throttled() {
                return Ok(answer);
            }
            if retries == MAX_THROTTLED_RETRIES {
                return Err(Failure::Lasting(ConnectError::Throttled { seconds: waited.as_secs() }));
            }
            let asked = answer.header("retry-after").and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
            let pause = asked.unwrap_or_else(|| self.settings.pause(retries)).min(MAX_PAUSE);
            let task = format!("the site asks for fewer requests, so gradus waits {:.1} s", pause.as_secs_f64());
            self.settings.tell(&Progress { task, done: 0, total: 0, is_waiting: true });
            sleep(pause);
            waited += pause;
            retries += 1;
        }
    }
}
