//! Numbers and labels, as the page shows them. Templates call these, and so they take references.

use gradus_core::graders::Ranged;
use gradus_core::{Scale, Scales, rounding};
use gradus_grade::{Grade, SubmissionResult};

/// What stands where there is no number.
pub(crate) const NOTHING: &str = "–";

/// A number with at most two decimals.
pub(crate) fn points(value: &f64) -> String {
    rounding::hundredths(*value).to_string()
}

/// A number with exactly two decimals, so that a column lines up; a dash if there is none.
pub(crate) fn two_decimals(value: &Option<f64>) -> String {
    value.map_or(NOTHING.to_owned(), rounding::two_decimals)
}

/// A difference with its sign and two decimals; empty if there is none.
pub(crate) fn signed(difference: &Option<f64>) -> String {
    match difference.map(rounding::hundredths) {
        Some(rise) if rise > 0.0 => format!("+{}", rounding::two_decimals(rise)),
        Some(other) => rounding::two_decimals(other),
        None => String::new(),
    }
}

/// An interval as "6.5 to 8".
pub(crate) fn interval((low, high): &(f64, f64)) -> String {
    let low = points(low);
    let high = points(high);
    if low == high { low } else { format!("{low} to {high}") }
}

/// A scale as "0 to 10".
pub(crate) fn scale(scale: &Scale) -> String {
    format!("{} to {}", scale.min(), scale.max())
}

/// An assignment's scales, as one if they are the same.
pub(crate) fn scales(scales: &Scales) -> String {
    if scales.peer == scales.teacher {
        scale(&scales.teacher)
    } else {
        format!("{} for the peers and {} for you", scale(&scales.peer), scale(&scales.teacher))
    }
}

/// A count with a noun whose plural ends in s: "1 grade", "2 grades".
pub(crate) fn counted(count: &usize, noun: &str) -> String {
    if *count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// Numbers as "7, 8.5, 9".
pub(crate) fn points_list(values: impl Iterator<Item = f64>) -> String {
    values.map(|value| points(&value)).collect::<Vec<_>>().join(", ")
}

/// A share of 1 as a whole percentage.
pub(crate) fn percent(share: &f64) -> String {
    format!("{}%", without_negative_zero((100.0 * share).round()))
}

/// A share of 1 as a percentage with one decimal; a dash if there is none.
pub(crate) fn fine_percent(share: &Option<f64>) -> String {
    share.map_or(NOTHING.to_owned(), |share| format!("{:.1}", (1000.0 * share).round() / 10.0))
}

/// The interval of a share as "10% to 25%".
pub(crate) fn percent_interval(share: &Ranged) -> String {
    format!("{} to {}", percent(&share.low), percent(&share.high))
}

/// The grade that a submission's authors get.
pub(crate) fn given(submission: &SubmissionResult) -> Option<f64> {
    submission.given.map(|grade| grade.value)
}

/// The interval of that grade; empty if there is none, or the grade is the teacher's.
pub(crate) fn uncertainty(submission: &SubmissionResult) -> String {
    submission.given.and_then(Grade::uncertainty).as_ref().map(interval).unwrap_or_default()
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
