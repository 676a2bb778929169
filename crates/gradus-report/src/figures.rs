//! Shares as percentages, rounded as grades are: a half goes away from zero.

use gradus_core::rounding::tidy;

pub(crate) fn whole_percent(share: f64) -> f64 {
    // Adding zero turns −0 into 0.
    tidy(100.0 * share).round() + 0.0
}

pub(crate) fn percent_to_tenths(share: f64) -> f64 {
    tidy(1000.0 * share).round() / 10.0
}
