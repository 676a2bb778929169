//! Calls of Moodle's functions, alone and many at once. Its errors come with the status 200.

use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{ConnectError, Result};
use crate::http::{Credential, Fields, Http, Request};
use crate::json::{Flag, Key, Text, parse, scalar_text, unexpected};

const SITE_INFO: &str = "core_webservice_get_site_info";
const BATCH: &str = "tool_mobile_call_external_functions";
/// Each call takes two of the 1,000 fields that PHP reads by default, and the whole must be done within a time-out.
const CALLS_IN_BATCH: usize = 200;

#[derive(Deserialize)]
pub(super) struct SiteInfo {
    pub userid: Key,
    #[serde(default)]
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
}

#[derive(Deserialize)]
struct Batch {
    responses: Vec<BatchResponse>,
}

/// `data` and `exception` are JSON again.
#[derive(Default, Deserialize)]
#[serde(default)]
struct BatchResponse {
    error: Flag,
    data: Text,
    exception: Text,
}

/// A function's answer, or why Moodle refused that one call.
pub(super) type Outcome = std::result::Result<Value, String>;

pub(super) struct Client {
    pub http: Http,
    site_info: OnceLock<SiteInfo>,
}

impl Client {
    pub fn new(http: Http) -> Self {
        Self { http, site_info: OnceLock::new() }
    }

    pub fn site_info(&self) -> Result<&SiteInfo> {
        if let Some(known) = self.site_info.get() {
            return Ok(known);
        }
        let answer = Some(self.call(SITE_INFO, &json!({}))?).filter(Value::is_object);
        let info = parse(SITE_INFO, &answer.unwrap_or_default())?;
        Ok(self.site_info.get_or_init(|| info))
    }

    /// Whether the token's service has a function. One that an administrator made may have few.
    pub fn offers(&self, function: &str) -> Result<bool> {
        let functions = &self.site_info()?.functions;
        Ok(functions.is_empty() || functions.iter().any(|offered| offered.name == function))
    }

    /// Every function that gradus calls does no harm if it is run twice. A refusal is [`ConnectError::Forbidden`].
    pub fn call(&self, function: &str, arguments: &Value) -> Result<Value> {
        let answer = self.send(function, arguments)?;
        let Some(code) = answer["errorcode"].as_str() else { return Ok(answer) };
        // The first call with an expired token is refused as a function outside the service is. The next tells them apart.
        let is_expired = code == "accessexception" && self.send(SITE_INFO, &json!({}))?["errorcode"] == "invalidtoken";
        if code == "invalidtoken" || is_expired {
            return Err(bad_token(is_expired));
        }
        if code == "sitemaintenance" {
            return Err(ConnectError::Answer("Moodle is closed for maintenance".to_owned()));
        }
        let advice = match code {
            "accessexception" => ": ask the site's administrator to allow it",
            "nopermissions" | "requireloginerror" => ": ask for a teacher's rights in this course",
            _ => "",
        };
        Err(ConnectError::Forbidden(format!("Moodle does not allow {function} ({}){advice}", self.reason_in(&answer))))
    }

    /// Calls a function with each of the arguments, and gives `take` each outcome in turn, with its index.
    pub fn call_each(
        &self,
        task: &str,
        function: &str,
        all: &[Value],
        mut take: impl FnMut(usize, Outcome),
    ) -> Result<()> {
        let mut can_batch = all.len() > 1 && self.offers(BATCH)?;
        let mut done = 0;
        while done < all.len() {
            self.http.settings.report(task, done, all.len());
            let rest = &all[done..];
            let outcomes = match can_batch.then(|| self.batch(function, &rest[..rest.len().min(CALLS_IN_BATCH)])) {
                Some(Err(ConnectError::Forbidden(_))) => {
                    can_batch = false;
                    continue;
                }
                Some(outcomes) => outcomes?,
                None => vec![self.outcome(function, &rest[0])?],
            };
            for outcome in outcomes {
                take(done, outcome);
                done += 1;
            }
        }
        Ok(())
    }

    /// The answer to each call, as an array. It fails if any is refused.
    pub fn read_each(&self, task: &str, function: &str, all: &[Value]) -> Result<Value> {
        let mut outcomes = Vec::new();
        self.call_each(task, function, all, |_, outcome| outcomes.push(outcome))?;
        outcomes.into_iter().map(|outcome| outcome.map_err(ConnectError::Forbidden)).collect()
    }

    pub fn outcome(&self, function: &str, arguments: &Value) -> Result<Outcome> {
        match self.call(function, arguments) {
            Err(ConnectError::Forbidden(refusal)) => Ok(Err(refusal)),
            other => other.map(Ok),
        }
    }

    /// The outcomes of the first calls, and at least of one: Moodle stops at a call that fails.
    fn batch(&self, function: &str, all: &[Value]) -> Result<Vec<Outcome>> {
        let request = |arguments: &Value| json!({ "function": function, "arguments": arguments.to_string() });
        let requests: Value = all.iter().map(request).collect();
        let Batch { responses } = parse(BATCH, &self.call(BATCH, &json!({ "requests": requests }))?)?;
        if responses.is_empty() || responses.len() > all.len() {
            return Err(unexpected(function, "the answers do not match the calls"));
        }
        let outcome = |response: BatchResponse| {
            let text = if response.error.0 { response.exception.0 } else { response.data.0 };
            let answer: Value = serde_json::from_str(&text).map_err(|_| unexpected(function, "it is not JSON"))?;
            let refusal = || format!("Moodle does not allow {function} ({})", self.reason_in(&answer));
            Ok(if response.error.0 { Err(refusal()) } else { Ok(answer) })
        };
        responses.into_iter().map(outcome).collect()
    }

    fn send(&self, function: &str, arguments: &Value) -> Result<Value> {
        // In a language with a decimal comma, some functions fail on their own answers.
        let common = json!({ "wsfunction": function, "moodlewsrestformat": "json", "moodlewssettinglang": "en" });
        let mut fields = Fields::new();
        for (name, value) in [&common, arguments].into_iter().filter_map(Value::as_object).flatten() {
            add_fields(&mut fields, name.clone(), value);
        }
        let url = self.http.site.url("webservice/rest/server.php");
        let answer = self.http.send(Request::post(url, fields, Credential::Field("wstoken")))?;
        if !answer.is_success() {
            return Err(no_service(answer.status));
        }
        answer.json(function)
    }

    fn reason_in(&self, error: &Value) -> String {
        self.http.quote(&format!("{}: {}", scalar_text(&error["errorcode"]), scalar_text(&error["message"])))
    }
}

pub(super) fn bad_token(is_expired: bool) -> ConnectError {
    let fault = if is_expired { "has expired" } else { "is wrong, revoked or expired" };
    ConnectError::Token(format!("the Moodle token {fault}, so a new one is needed"))
}

pub(super) fn no_service(status: u16) -> ConnectError {
    ConnectError::Address(format!(
        "no web service of Moodle's answers at this address (HTTP {status}): check the address, \
         and that the site allows its mobile app"
    ))
}

/// Spells a value as PHP reads it from a form: `grades[0][userid]=4`.
fn add_fields(fields: &mut Fields, name: String, value: &Value) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| add_fields(fields, format!("{name}[{index}]"), item));
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| add_fields(fields, format!("{name}[{key}]"), member));
        }
        scalar => fields.push((name, scalar_text(scalar))),
    }
}
