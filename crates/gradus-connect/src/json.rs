//! The values in a platform's answers, in each of the spellings that they come in.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::{ConnectError, Result};

/// Far longer than any real id.
const MAX_KEY_BYTES: usize = 64;

/// A platform's id, from a whole number or a text. It has no character that means anything in an address or a form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(String);

impl Key {
    pub fn new(text: &str) -> Option<Self> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_~".contains(&byte));
        (is_plain && (1..=MAX_KEY_BYTES).contains(&text.len())).then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Both platforms put 0 or a negative number where no person is meant.
    pub fn is_person(&self) -> bool {
        self.0 != "0" && !self.0.starts_with('-')
    }

    /// A key that sorts as the ids were given out.
    pub fn rank(&self) -> i64 {
        self.0.parse().unwrap_or_default()
    }

    /// As Moodle takes it in JSON.
    pub fn to_json(&self) -> Value {
        self.0.parse::<i64>().map_or_else(|_| self.0.as_str().into(), Value::from)
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::new(&Text::deserialize(deserializer)?.0).ok_or_else(|| D::Error::custom("an id is none"))
    }
}

/// A text, from a text or a number. Null is the empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Array(_) | Value::Object(_) => Err(D::Error::custom("a list stands for a text")),
            scalar => Ok(Self(scalar_text(&scalar))),
        }
    }
}

pub(crate) fn scalar_text(scalar: &Value) -> String {
    match scalar {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A number, from a number or a text. Null and the empty text are none, and not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Number(pub Option<f64>);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Text(text) = Text::deserialize(deserializer)?;
        if text.is_empty() {
            return Ok(Self(None));
        }
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        number.map(|number| Self(Some(number))).ok_or_else(|| D::Error::custom("a number is none"))
    }
}

impl Number {
    pub fn whole(self) -> Option<i64> {
        self.0.map(|number| number as i64)
    }
}

/// A truth value, from one or from 0 and 1. Null is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(!matches!(Text::deserialize(deserializer)?.0.as_str(), "" | "0" | "false")))
    }
}

/// `subject` is what was asked for, as in `the submissions`.
pub(crate) fn parse<T: DeserializeOwned>(subject: &str, answer: &Value) -> Result<T> {
    T::deserialize(answer).map_err(|error| {
        // The other messages repeat a value, which may be a student's text.
        let detail = Some(error.to_string()).filter(|detail| !detail.starts_with("invalid"));
        unexpected(subject, detail.as_deref().unwrap_or("a value is of another type"))
    })
}

pub(crate) fn unexpected(subject: &str, detail: &str) -> ConnectError {
    ConnectError::Answer(format!("the site's answer about {subject} is not of the expected shape ({detail})"))
}

/// The answers that a pull was made from, by their subjects.
#[derive(Default)]
pub(crate) struct Answers(serde_json::Map<String, Value>);

impl Answers {
    /// Parses an answer, and keeps it.
    pub fn keep<T: DeserializeOwned>(&mut self, subject: &str, answer: Value) -> Result<T> {
        let parsed = parse(subject, &answer)?;
        self.0.insert(subject.to_owned(), answer);
        Ok(parsed)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        Value::Object(self.0).to_string().into_bytes()
    }
}
