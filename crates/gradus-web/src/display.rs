//! Numbers and labels, as the page shows them. Templates call these, and so they take references.

use gradus_core::graders::Ranged;

/// A number with at most two decimals.
pub(crate) fn points(value: &f64) -> String {
    let rounded = (100.0 * value).round() / 100.0;
    without_negative_zero(rounded).to_string()
}

/// A number with exactly two decimals, so that a column lines up; a dash if there is none.
pub(crate) fn two_decimals(value: &Option<f64>) -> String {
    value.map_or("–".to_owned(), |value| format!("{value:.2}"))
}

/// An interval as "6.5 to 8", with at most one decimal.
pub(crate) fn interval(&(low, high): &(f64, f64)) -> String {
    let one_decimal = |end: f64| points(&((10.0 * end).round() / 10.0));
    let low = one_decimal(low);
    let high = one_decimal(high);
    if low == high { low } else { format!("{low} to {high}") }
}

/// Numbers as "7, 8.5, 9".
pub(crate) fn points_list(values: &[f64]) -> String {
    values.iter().map(points).collect::<Vec<_>>().join(", ")
}

/// A share of 1 as a whole percentage.
pub(crate) fn percent(share: &f64) -> String {
    format!("{}%", without_negative_zero((100.0 * share).round()))
}

/// The interval of a share as "10% to 25%".
pub(crate) fn percent_interval(share: &Ranged) -> String {
    format!("{} to {}", percent(&share.low), percent(&share.high))
}

/// Where a grade comes from, as the teacher is told.
pub(crate) fn source(source: &str) -> &str {
    match source {
        "teacher" => "you",
        "none" => "no grade",
        other => other,
    }
}

/// In floating point, -0 + 0 is 0.
fn without_negative_zero(value: f64) -> f64 {
    value + 0.0
}
