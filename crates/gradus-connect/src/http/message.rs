//! A request and its answer.

use serde_json::Value;
use ureq::http::{HeaderMap, Method};
use url::Url;

use crate::error::{ConnectError, Result};

/// The fields of a form.
pub(crate) type Fields = Vec<(String, String)>;

/// How a request carries the token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Credential {
    None,
    /// In the header `Authorization`.
    Bearer,
    /// In the form's field of this name.
    Field(&'static str),
}

#[derive(Clone)]
pub(crate) struct Request {
    pub method: Method,
    pub url: Url,
    pub fields: Fields,
    pub credential: Credential,
    /// Whether it does no harm if it is run twice.
    pub is_repeatable: bool,
    /// Whether it is for a student's file, which may lie on another site.
    pub is_download: bool,
}

impl Request {
    pub fn get(url: Url, credential: Credential) -> Self {
        Self { method: Method::GET, ..Self::post(url, Fields::new(), credential) }
    }

    pub fn post(url: Url, fields: Fields, credential: Credential) -> Self {
        Self { method: Method::POST, url, fields, credential, is_repeatable: true, is_download: false }
    }

    pub fn put(url: Url, fields: Fields, credential: Credential) -> Self {
        Self { method: Method::PUT, ..Self::post(url, fields, credential) }
    }

    /// The same request, which is never repeated unless the site says that it has not run.
    pub fn once(self) -> Self {
        Self { is_repeatable: false, ..self }
    }
}

pub(crate) struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Canvas says so with 403 or with 429, by a site's setting.
    pub fn is_throttled(&self) -> bool {
        self.status == 429
            || (self.status == 403 && String::from_utf8_lossy(&self.body).contains("Rate Limit Exceeded"))
    }

    /// `subject` is what was asked for, as in `the submissions`.
    pub fn json(&self, subject: &str) -> Result<Value> {
        serde_json::from_slice(&self.body).map_err(|error| {
            let fault = match self.body.trim_ascii_start().first() {
                Some(b'<') => "is a web page, such as a login or a notice of maintenance",
                None => "is empty",
                Some(_) if error.is_eof() => "is cut off",
                Some(_) => "is not JSON",
            };
            ConnectError::Answer(format!("the site's answer about {subject} {fault} (HTTP {})", self.status))
        })
    }

    /// The address in the header `Link` that has `rel="next"`.
    pub fn next_page(&self) -> Option<&str> {
        let headers = self.headers.get_all("link").iter().filter_map(|value| value.to_str().ok());
        // An address may have commas, but no angle bracket.
        let mut links = headers.flat_map(|header| header.split('<')).filter_map(|link| link.split_once('>'));
        let is_next = |parameter: &str| parameter.replace([' ', '"'], "") == "rel=next";
        links.find(|(_, parameters)| parameters.split([';', ',']).any(is_next)).map(|(address, _)| address)
    }
}
