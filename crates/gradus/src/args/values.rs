//! Parsers of the flags' values.

use std::ops::Range;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gradus_grade::Method;
use gradus_io::MatrixRows;

/// The rounding steps that make sense on any scale, in points. Chosen by hand, to keep out 0, infinity and NaN.
const STEPS: Range<f64> = 1e-9..1e12;

/// A model of peer reviews, by name.
pub fn model() -> impl TypedValueParser<Value = Method> {
    let names = Method::ALL.iter().map(|method| PossibleValue::new(method.name()).help(method.about()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Method>())
}

/// A method of scoring essays, by name.
pub fn essay_method() -> impl TypedValueParser<Value = aea::Method> {
    let names = aea::Method::ALL.iter().map(|method| method.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<aea::Method>())
}

/// One of some choices, by its name.
pub fn named<T: Copy + Send + Sync>(choices: &'static [(T, &'static str)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(_, name)| name)).try_map(|wanted| {
        let found = choices.iter().find(|(_, name)| *name == wanted);
        found.map(|&(choice, _)| choice).ok_or("no such choice")
    })
}

/// Who is down the side of a matrix.
pub fn matrix_rows() -> impl TypedValueParser<Value = MatrixRows> {
    PossibleValuesParser::new(["graders", "authors"])
        .map(|side| if side == "graders" { MatrixRows::Graders } else { MatrixRows::Authors })
}

/// `NAME=HEADER`, where the name is one of `known_names`.
pub fn column(text: &str, known_names: &[&str]) -> Result<(String, String), String> {
    let usage = || format!("give NAME=HEADER, where NAME is one of {}", known_names.join(", "));
    let (name, header) = text.split_once('=').ok_or_else(usage)?;
    let name = name.trim().to_lowercase();
    if !known_names.contains(&name.as_str()) {
        return Err(usage());
    }
    Ok((name, header.to_owned()))
}

/// `NAME=HEADER`, where NAME is the role of a column of reviews.
pub fn column_of_reviews(text: &str) -> Result<(String, String), String> {
    column(text, &gradus_io::ColumnRole::CHOICES.iter().map(|&(_, name)| name).collect::<Vec<_>>())
}

/// A rounding step, with a decimal point or comma.
pub fn step(text: &str) -> Result<f64, &'static str> {
    match text.replace(',', ".").parse() {
        Ok(step) if STEPS.contains(&step) => Ok(step),
        _ => Err("give a positive number, such as 0.5"),
    }
}

/// `NAME=W`. The name may have an equals sign of its own.
pub fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let usage = "give an assignment and its weight, as in essay=2";
    let (name, weight) = text.rsplit_once('=').ok_or(usage)?;
    Ok((name.trim().to_owned(), number(weight).ok_or(usage)?))
}

/// A percentage, as a share of 1.
pub fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = number(text).filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("give 0 to 100")
}

/// A number with a decimal point or comma, and perhaps a percent sign.
fn number(text: &str) -> Option<f64> {
    text.trim().trim_end_matches('%').replace(',', ".").parse().ok()
}
