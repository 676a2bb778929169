//! Ids and numbers as people type them. The errors here have no place: the caller knows the row.

use std::borrow::Cow;

use gradus_core::diagnostic::{Kind, Remedy, quoted};
use gradus_core::rounding::tidy;
use gradus_core::{Diagnostic, Scale};
use unicode_normalization::UnicodeNormalization;

use crate::labels::{Labels, Worth};
use crate::times;

const MAX_ID_BYTES: usize = 1000;
/// What people and programs write for "no grade".
const NO_GRADE: [&str; 9] = ["", "-", "–", "—", "x", "n/a", "#n/a", "na", "null"];

/// What stands for a workbook's formula whose result is not stored.
pub(crate) const UNCALCULATED: &str = "#UNCALCULATED";

/// Whether a spreadsheet would take this text for a formula, now or once the apostrophes before it are gone.
pub(crate) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A text as a cell that no spreadsheet runs.
pub(crate) fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

/// A cell without the apostrophe that we write before text that looks like a formula.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// The members of a group, between semicolons.
pub(crate) fn ids(cell: &str) -> impl Iterator<Item = String> {
    let members = cell.split(';').map(str::trim).filter(|member| !member.is_empty());
    members.map(|member| id(member).map_or_else(|_| member.to_owned(), Cow::into_owned))
}

/// Whether a grader's name or a role is a word for the teacher.
pub(crate) fn names_teacher(cell: &str) -> bool {
    ["teacher", "instructor"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub(crate) fn is_address(id: &str) -> bool {
    id.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.')) && !id.contains(' ')
}

/// What is left of an id without letter case, kinds of space, wide letters and a closing full stop.
pub(crate) fn folded(id: &str) -> String {
    let id: Cow<'_, str> = if id.is_ascii() { id.into() } else { id.nfkc().collect::<String>().into() };
    one_line(id.trim_end_matches('.')).to_lowercase()
}

/// A text with single spaces between its words.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a cell is a long number as a spreadsheet shortens it: `2.02501E+11` or `4,1E+15`.
fn is_rounded_number(cell: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let Some((mantissa, exponent)) = cell.split_once('+') else { return false };
    let Some(mantissa) = mantissa.strip_suffix(['E', 'e']) else { return false };
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    whole.len() == 1 && (2..=3).contains(&exponent.len()) && [whole, decimals, exponent].into_iter().all(is_digits)
}

/// An id, which may be empty. White space in it becomes one space, accents are composed, e-mail addresses are put in
/// lower case, and the guard that we write is taken off.
pub(crate) fn id(cell: &str) -> Result<Cow<'_, str>, Diagnostic> {
    if cell.len() > MAX_ID_BYTES || cell.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        let error = Diagnostic::error(Kind::BadValue, format!("{} is no id", quoted(cell)));
        return Err(error.with_advice(format!("an id is plain text of at most {MAX_ID_BYTES} bytes")));
    }
    if is_rounded_number(cell) {
        let message = format!("{} is an id that a spreadsheet has rounded, so it may be several people", quoted(cell));
        let advice =
            "download the file again, and do not save it from a spreadsheet unless the ids are formatted as text";
        return Err(Diagnostic::error(Kind::Identity, message).with_advice(advice));
    }
    let cell = unguarded(cell);
    let is_tidy = cell.bytes().all(|byte| byte.is_ascii_graphic());
    let cell: Cow<'_, str> = if is_tidy { cell.into() } else { one_line(&cell.nfc().collect::<String>()).into() };
    Ok(if is_address(&cell) { cell.to_lowercase().into() } else { cell })
}

/// What a [`Number`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Points,
    /// A percentage or a fraction, which counts from 0.
    ShareOfMax,
    /// A label's rank, which counts from the bottom of the scale.
    ShareOfRange,
}

/// A grade as a cell has it, before its scale is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub value: f64,
    pub unit: Unit,
    /// Written like 1,250, which could also be a thousand times as much.
    pub may_be_thousands: bool,
}

impl From<f64> for Number {
    /// Sums and products lose their floating-point noise, and −0 becomes 0.
    fn from(value: f64) -> Self {
        Self::new(tidy(value) + 0.0, Unit::Points)
    }
}

impl Number {
    fn new(value: f64, unit: Unit) -> Self {
        Self { value, unit, may_be_thousands: false }
    }

    pub fn needs_scale(self) -> bool {
        self.unit != Unit::Points
    }

    /// In points of a scale.
    pub fn on(self, scale: Scale) -> f64 {
        match self.unit {
            Unit::Points => self.value,
            Unit::ShareOfMax => self.value * scale.max(),
            Unit::ShareOfRange => scale.grade_at(self.value),
        }
    }

    /// Whether its comma could mark thousands, since that reading fits the scale too.
    pub fn is_ambiguous_on(self, scale: Scale) -> bool {
        self.may_be_thousands && 1000.0 * self.value <= scale.max()
    }
}

/// The error for a [`Number`] that needs a scale where there is none.
pub(crate) fn missing_scale() -> Diagnostic {
    Diagnostic::error(Kind::Scale, "a percentage or a fraction needs the scale").with_remedy(Remedy::GiveScale)
}

/// The value of a cell that is a number.
pub(crate) fn value(cell: &str) -> Option<f64> {
    number(cell).ok().flatten().map(|number| number.value)
}

/// Whether a cell is empty, or says that there is no grade.
pub(crate) fn is_blank(cell: &str) -> bool {
    NO_GRADE.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// An id as a person types it, spelled as the readers spell it. Nothing if it is empty, or no id.
pub fn typed_id(text: &str) -> Option<String> {
    id(text.trim()).ok().filter(|id| !id.is_empty()).map(Cow::into_owned)
}

/// A grade as a person types it: 7.5, 7,5, 75% or 15/20. Nothing for anything else, or off the scale.
pub fn typed_grade(text: &str, scale: Scale) -> Option<f64> {
    let number = grade(text.trim(), None).ok()??;
    let points = tidy(number.on(scale));
    (scale.contains(points) && !number.is_ambiguous_on(scale)).then_some(points)
}

/// A number, a label, `85%` or `8/10`; or nothing for a cell that says there is no grade.
pub(crate) fn grade(cell: &str, labels: Option<&Labels>) -> Result<Option<Number>, Diagnostic> {
    match labels.and_then(|labels| labels.worth(cell)) {
        Some(Worth::Points(points)) => return Ok(Some(points.into())),
        Some(Worth::ShareOfRange(share)) => return Ok(Some(Number::new(share, Unit::ShareOfRange))),
        None => {}
    }
    number(cell).or_else(|error| match fraction(cell) {
        Some(share) => Ok(Some(Number::new(share, Unit::ShareOfMax))),
        None if cell.starts_with(char::is_alphabetic) => Err(error.with_remedy(Remedy::GiveLabels)),
        None => Err(error),
    })
}

/// The value of `85%` or `8/10`.
fn fraction(cell: &str) -> Option<f64> {
    let percentage = cell.strip_suffix('%').map(|part| (part, "100"));
    let (part, whole) = percentage.or(cell.split_once('/'))?;
    let whole = value(whole.trim()).filter(|&whole| whole > 0.0)?;
    Some(value(part.trim())? / whole)
}

/// A number with a decimal point, a hyphen for its minus, and narrow digits in place of East Asian wide ones.
fn plain_digits(cell: &str) -> String {
    cell.chars().map(narrow).collect::<String>().replacen(',', ".", 1).replacen('−', "-", 1)
}

/// The ASCII character that a wide one stands for. Others stay, so that `2²` does not become 22.
fn narrow(character: char) -> char {
    let is_wide = ('！'..='～').contains(&character);
    if is_wide { character.nfkc().next().unwrap_or(character) } else { character }
}

/// A number with a decimal point or comma, or nothing for a cell that says there is none.
pub(crate) fn number(cell: &str) -> Result<Option<Number>, Diagnostic> {
    let parsed = cell.parse::<f64>().or_else(|_| plain_digits(cell).parse());
    match parsed {
        Ok(value) if value.is_finite() => {
            let is_grouped =
                |(whole, rest): (&str, &str)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3;
            let may_be_thousands = cell.split_once(',').is_some_and(is_grouped);
            // Adding zero turns −0 into 0.
            Ok(Some(Number { value: value + 0.0, unit: Unit::Points, may_be_thousands }))
        }
        _ if is_blank(cell) => Ok(None),
        _ => Err(not_a_number(cell)),
    }
}

pub(crate) fn not_a_number(cell: &str) -> Diagnostic {
    if cell == UNCALCULATED {
        let error = Diagnostic::error(Kind::BadValue, "the result of a formula is not stored");
        return error.with_advice("open the workbook in a spreadsheet, and save it");
    }
    let error = Diagnostic::error(Kind::BadValue, format!("{} is not a number", quoted(cell)));
    error.with_advice(if times::looks_like_date(cell) {
        "a spreadsheet may have made a date of the mark, so format the column as numbers and type it again"
    } else {
        "write it as 7 or 7.5, or leave the cell empty"
    })
}
