//! Links between pages.

use std::fmt;

use axum::response::{IntoResponse, Redirect, Response};

/// The relative URL of a page, with its query. Values are encoded, so they stay text.
#[derive(Clone, Debug)]
pub(crate) struct Url {
    pub page: &'static str,
    pub fields: Vec<(String, String)>,
}

impl Url {
    pub fn new(page: &'static str) -> Self {
        Self { page, fields: Vec::new() }
    }

    /// Adds a field, unless its value is empty.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        if !value.is_empty() {
            self.fields.push((name.to_owned(), value));
        }
        self
    }

    /// Removes every field of this name.
    pub fn without(mut self, name: &str) -> Self {
        self.fields.retain(|(field, _)| field != name);
        self
    }

    /// The last value of a field.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.fields.iter().rfind(|(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    /// The response that sends the browser here.
    pub fn redirect(&self) -> Response {
        Redirect::to(&self.to_string()).into_response()
    }
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.fields).finish();
        write!(formatter, "./{}?{query}", self.page)
    }
}
