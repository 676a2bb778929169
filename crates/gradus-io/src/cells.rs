//! Ids and numbers as people type them.

use std::borrow::Cow;

use gradus_core::Scale;
use unicode_normalization::UnicodeNormalization;

use crate::problem::quoted;
use crate::{Labels, tidy};

const MAX_ID_BYTES: usize = 1000;
const NO_GRADE: [&str; 9] = ["", "-", "–", "—", "x", "n/a", "#n/a", "na", "null"];

/// Whether a spreadsheet would take this text for a formula, now or once the guards before it are gone.
pub(crate) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// The members of a group, between semicolons.
pub(crate) fn ids(cell: &str) -> impl Iterator<Item = String> {
    cell.split(';')
        .map(str::trim)
        .filter(|id| !id.is_empty())
        .map(|id| self::id(id).map_or_else(|_| id.to_owned(), Cow::into_owned))
}

/// Whether a grader's name or a role is a word for the teacher.
pub(crate) fn names_teacher(cell: &str) -> bool {
    ["teacher", "instructor"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn is_address(id: &str) -> bool {
    id.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.')) && !id.contains(' ')
}

/// What is left of an id without letter case, kinds of space, wide letters and a closing full stop.
pub(crate) fn folded(id: &str) -> String {
    let id: Cow<'_, str> = if id.is_ascii() { id.into() } else { id.nfkc().collect::<String>().into() };
    id.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// An id, which may be empty. Accents are composed, e-mail addresses are put in lower case, and the guard that we write
/// is taken off.
pub(crate) fn id(cell: &str) -> Result<Cow<'_, str>, String> {
    if cell.len() > MAX_ID_BYTES || cell.contains(char::is_control) {
        return Err(format!("{} is no id: an id is one line of at most {MAX_ID_BYTES} bytes", quoted(cell)));
    }
    let cell = unguarded(cell);
    let cell: Cow<'_, str> = if cell.is_ascii() { cell.into() } else { cell.nfc().collect::<String>().into() };
    Ok(if is_address(&cell) { cell.to_lowercase().into() } else { cell })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub value: f64,
    /// Written like 1,250, which could also be a thousand times as much.
    pub may_be_thousands: bool,
    /// A share of the scale, and not yet points.
    pub is_share: bool,
    pub is_label: bool,
}

impl From<f64> for Number {
    /// Sums and products lose their floating-point noise, and −0 becomes 0.
    fn from(value: f64) -> Self {
        Self { value: tidy(value) + 0.0, may_be_thousands: false, is_share: false, is_label: false }
    }
}

impl Number {
    /// In points. A percentage counts from 0, and a label from the bottom of the scale.
    pub fn on(self, scale: Scale) -> f64 {
        match (self.is_share, self.is_label) {
            (false, _) => self.value,
            (true, false) => self.value * scale.max(),
            (true, true) => scale.grade_at(self.value),
        }
    }

    pub fn share(value: f64) -> Self {
        Self { value, may_be_thousands: false, is_share: true, is_label: false }
    }
}

/// The value of a cell that is a number.
pub(crate) fn value(cell: &str) -> Option<f64> {
    number(cell).ok().flatten().map(|number| number.value)
}

/// An id as a person types it, spelled as the readers spell it. Nothing if it is empty, or no id.
pub fn typed_id(text: &str) -> Option<String> {
    id(text.trim()).ok().filter(|id| !id.is_empty()).map(Cow::into_owned)
}

/// A grade as a person types it: 7.5, 7,5, 75% or 15/20. Nothing for anything else, or off the scale.
pub fn typed_grade(text: &str, scale: Scale) -> Option<f64> {
    let number = grade(text.trim(), None).ok()??;
    let is_unclear = number.may_be_thousands && 1000.0 * number.value <= scale.max();
    Some(tidy(number.on(scale))).filter(|&grade| scale.contains(grade) && !is_unclear)
}

/// A number, a label, `85%` or `8/10`; or nothing for a cell that says there is no grade.
pub(crate) fn grade(cell: &str, labels: Option<&Labels>) -> Result<Option<Number>, String> {
    if let Some(label) = labels.and_then(|labels| labels.read(cell)) {
        return Ok(Some(label));
    }
    number(cell).or_else(|problem| {
        let (part, whole) =
            cell.strip_suffix('%').map(|part| (part, "100")).or(cell.split_once('/')).unwrap_or_default();
        match value(part.trim()).zip(value(whole.trim())) {
            Some((part, whole)) if whole > 0.0 => Ok(Some(Number::share(part / whole))),
            _ if cell.starts_with(char::is_alphabetic) => Err(format!("{problem}; words and letters need --labels")),
            _ => Err(problem),
        }
    })
}

/// A number with a decimal point or comma, or nothing for a cell that says there is none.
pub(crate) fn number(cell: &str) -> Result<Option<Number>, String> {
    let parsed = cell.parse::<f64>().or_else(|_| cell.replacen(',', ".", 1).replacen('−', "-", 1).parse());
    match parsed {
        Ok(value) if value.is_finite() => {
            let grouped =
                |(whole, rest): (&str, &str)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3;
            let may_be_thousands = cell.split_once(',').is_some_and(grouped);
            // Adding zero turns −0 into 0.
            Ok(Some(Number { value: value + 0.0, may_be_thousands, is_share: false, is_label: false }))
        }
        _ if NO_GRADE.iter().any(|word| cell.eq_ignore_ascii_case(word)) => Ok(None),
        _ => Err(format!("{} is not a number: write it as 7 or 7.5, or leave the cell empty", quoted(cell))),
    }
}
