//! Canvas's pages and errors.

use std::collections::HashSet;
use std::sync::OnceLock;

use serde_json::Value;
use url::Url;

use crate::error::{ConnectError, Result};
use crate::http::{Answer, Credential, Http, Request};
use crate::json::{Key, parse, unexpected};

/// The most that Canvas puts on a page.
const PAGE_SIZE: &str = "100";
/// Room for 50,000 students on a site that gives only 10 a page.
const MAX_PAGES: usize = 5000;

pub(super) struct Client {
    pub http: Http,
    teacher: OnceLock<Option<Key>>,
}

impl Client {
    pub fn new(http: Http) -> Self {
        Self { http, teacher: OnceLock::new() }
    }

    pub fn url(&self, path: &str) -> Url {
        self.http.site.url(&format!("api/v1/{path}"))
    }

    /// `subject` is what is asked for, as in `the submissions`.
    pub fn call(&self, subject: &str, request: Request) -> Result<Value> {
        self.checked(subject, self.http.send(request)?)?.json(subject)
    }

    pub fn get(&self, subject: &str, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        let mut url = self.url(path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        self.call(subject, Request::get(url, Credential::Bearer))
    }

    /// All the pages of a list, as one array.
    pub fn list(&self, subject: &str, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        let mut url = self.url(path);
        url.query_pairs_mut().extend_pairs(query).append_pair("per_page", PAGE_SIZE);
        let mut items = Vec::new();
        let mut bytes = 0;
        let mut seen = HashSet::new();
        while seen.len() < MAX_PAGES && bytes <= self.http.settings.max_answer_bytes && seen.insert(url.clone()) {
            let answer = self.checked(subject, self.http.send(Request::get(url, Credential::Bearer))?)?;
            let Value::Array(page) = answer.json(subject)? else { return Err(unexpected(subject, "it is no list")) };
            items.extend(page);
            bytes += answer.body.len() as u64;
            match answer.next_page() {
                Some(next) => url = self.http.resolve(next)?,
                None => return Ok(items.into()),
            }
            self.http.settings.report(&format!("reading {subject}"), items.len(), 0);
        }
        Err(ConnectError::Answer(format!("the pages of {subject} do not end")))
    }

    /// The token's user. Nothing is lost if the site will not say: their grades then carry their number.
    pub fn teacher(&self) -> Result<Option<Key>> {
        const SUBJECT: &str = "your account";
        if let Some(known) = self.teacher.get() {
            return Ok(known.clone());
        }
        let teacher = match self.get(SUBJECT, "users/self", &[]) {
            Ok(answer) => Some(parse(SUBJECT, &answer["id"])?),
            Err(ConnectError::Forbidden(_)) => None,
            Err(error) => return Err(error),
        };
        Ok(self.teacher.get_or_init(|| teacher).clone())
    }

    /// Every refusal but that of the token is [`ConnectError::Forbidden`].
    pub fn checked(&self, subject: &str, answer: Answer) -> Result<Answer> {
        if answer.is_success() {
            return Ok(answer);
        }
        let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        // Messages may be translated, and older versions answer a missing right with 401 too.
        if answer.status == 401 && answer.header("www-authenticate").is_some() {
            let has_expired = [&body, &body["errors"][0]].iter().any(|part| part.get("expired_at").is_some());
            let fault = if has_expired { "has expired" } else { "is wrong, revoked or expired" };
            return Err(ConnectError::Token(format!("the Canvas token {fault}, so a new one is needed")));
        }
        let words = self.http.quote(message_in(&body).unwrap_or("no reason is given"));
        let status = answer.status;
        Err(ConnectError::Forbidden(match status {
            401 | 403 => format!("Canvas does not allow you {subject} ({words}): ask for that right in this course"),
            404 => format!("Canvas does not find {subject} (HTTP 404): check the site's address and the course"),
            _ => format!("Canvas refuses {subject} (HTTP {status}: {words})"),
        }))
    }
}

fn message_in(body: &Value) -> Option<&str> {
    let errors = &body["errors"];
    let places =
        [&errors[0]["message"], &errors["base"], &errors["base"][0]["message"], &body["error"], &body["message"]];
    places.into_iter().find_map(Value::as_str)
}
