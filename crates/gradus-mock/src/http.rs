//! As much HTTP as the mocks need. It is written out so that a fault can stop it at any byte.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;

use serde_json::Value;

const MAX_HEADERS: usize = 32;

/// A request, as it came.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In capitals.
    pub method: String,
    /// The path with its query.
    pub target: String,
    /// Each name in lower case, with its value.
    pub headers: Vec<(String, String)>,
    /// The form.
    pub body: String,
    /// Whether it came to the second port, where files lie.
    pub is_elsewhere: bool,
}

impl Request {
    /// Nothing once the connection is closed.
    pub(crate) fn read(stream: &mut BufReader<TcpStream>) -> Option<Self> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            stream.read_until(b'\n', &mut head).ok().filter(|&read| read > 0)?;
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).ok()?;
        let pair = |header: &httparse::Header<'_>| {
            (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        };
        let mut request = Self {
            method: parsed.method?.to_owned(),
            target: parsed.path?.to_owned(),
            headers: parsed.headers.iter().map(pair).collect(),
            ..Self::default()
        };
        let length = request.header("content-length").parse().unwrap_or(0);
        let read = stream.take(length).read_to_string(&mut request.body).ok()?;
        (read as u64 == length).then_some(request)
    }

    /// A header's value, or the empty text.
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value)
    }

    /// The target without its query.
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    /// The fields of the query, and then those of the form.
    pub fn fields(&self) -> Vec<(String, String)> {
        let query = self.target.split_once('?').map_or("", |(_, query)| query);
        [query, &self.body].iter().flat_map(|text| form_urlencoded::parse(text.as_bytes()).into_owned()).collect()
    }

    /// The first field of this name.
    pub fn field(&self, name: &str) -> Option<String> {
        self.fields().into_iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    /// Whether it would change something on the platform.
    pub fn is_write(&self) -> bool {
        let is_canvas_write = self.path().starts_with("/api/") && self.method != "GET";
        is_canvas_write || ["evaluate_submission", "save_grades"].iter().any(|function| self.body.contains(function))
    }
}

pub(crate) struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, body.to_string()).with("Content-Type", "application/json")
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {} Mock\r\nContent-Length: {}\r\n{headers}\r\n", self.status, self.body.len());
        [head.as_bytes(), &self.body].concat()
    }
}
