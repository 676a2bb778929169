//! Arguments that several calls share, as the libraries' settings.

use std::fmt::Display;
use std::str::FromStr;

use gradus_core::Scale;
use gradus_core::diagnostic::{listed, quoted};
use gradus_grade::Settings;
use gradus_io::Labels;
use pyo3::prelude::*;

use crate::failure::Failure;

/// How peer reviews are turned into grades.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ModelOptions {
    model: String,
    step: Option<f64>,
    letters: Option<String>,
    author_history: bool,
    count_self_reviews: bool,
}

impl ModelOptions {
    /// `labels` are those that the grades were read with, and are the default letters.
    pub fn settings(&self, labels: Option<&Labels>) -> Result<Settings, Failure> {
        let letters: Option<Labels> = parse_optional(&self.letters)?;
        let mut settings = Settings::new(parse(&self.model)?);
        settings.step = self.step;
        settings.letters = letters.as_ref().or(labels).map(Labels::letters);
        settings.author_history = self.author_history;
        settings.count_self_reviews = self.count_self_reviews;
        settings.load_encoder = Some(aea_encoder::load_once);
        Ok(settings)
    }
}

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, Failure> {
    text.parse().map_err(Failure::input)
}

pub fn parse_optional<T: FromStr<Err: Display>>(text: &Option<String>) -> Result<Option<T>, Failure> {
    text.as_deref().map(parse).transpose()
}

pub fn scale(ends: Option<[f64; 2]>) -> Result<Option<Scale>, Failure> {
    ends.map(|[min, max]| Scale::new(min, max)).transpose().map_err(Failure::input)
}

/// One of some choices, by its name. `argument` is what the error calls it.
pub fn choose<T: Copy>(argument: &str, wanted: &str, choices: &[(T, &str)]) -> Result<T, Failure> {
    let found = choices.iter().find(|(_, name)| name.eq_ignore_ascii_case(wanted));
    found.map(|&(choice, _)| choice).ok_or_else(|| {
        let names = listed(choices.iter().map(|(_, name)| name));
        Failure::input(format!("{argument} cannot be {}: give one of {names}", quoted(wanted)))
    })
}
