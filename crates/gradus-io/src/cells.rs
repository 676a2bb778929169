//! Ids and numbers as people type them.

use std::borrow::Cow;

use crate::problem::quoted;

const MAX_ID_BYTES: usize = 1000;
const NO_GRADE: [&str; 9] = ["", "-", "–", "—", "x", "n/a", "#n/a", "na", "null"];

/// Whether a spreadsheet would take this text for a formula, now or once the guards before it are gone.
pub(crate) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// An id, which may be empty. E-mail addresses are put in lower case, and the guard that we write is taken off.
pub(crate) fn id(cell: &str) -> Result<Cow<'_, str>, String> {
    if cell.len() > MAX_ID_BYTES || cell.contains(char::is_control) {
        return Err(format!("{} is no id: an id is one line of at most {MAX_ID_BYTES} bytes", quoted(cell)));
    }
    let cell = cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell);
    let is_address = cell.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    Ok(if is_address && !cell.contains(' ') { cell.to_lowercase().into() } else { cell.into() })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub value: f64,
    /// Written like 1,250, which could also be a thousand times as much.
    pub may_be_thousands: bool,
}

/// A number with a decimal point or comma, or nothing for a cell that says there is none.
pub(crate) fn number(cell: &str) -> Result<Option<Number>, String> {
    let parsed = cell.parse::<f64>().or_else(|_| cell.replacen(',', ".", 1).replacen('−', "-", 1).parse());
    match parsed {
        Ok(value) if value.is_finite() => {
            let grouped =
                |(whole, rest): (&str, &str)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3;
            // Adding zero turns −0 into 0.
            Ok(Some(Number { value: value + 0.0, may_be_thousands: cell.split_once(',').is_some_and(grouped) }))
        }
        _ if NO_GRADE.iter().any(|word| cell.eq_ignore_ascii_case(word)) => Ok(None),
        _ => Err(format!("{} is not a number: write it as 7 or 7.5, or leave the cell empty", quoted(cell))),
    }
}
