//! The one rule by which grades are rounded, wherever they are shown or written: a half goes away from zero.

use crate::diagnostic::{Diagnostic, Kind};
use crate::scale::Scale;

/// [`tidy`] keeps ten decimals.
const TIDY_FACTOR: f64 = 1e10;
/// From here on, a double has too few digits left for ten decimals.
const MAX_TIDIED: f64 = 1e5;
/// A finer step would be lost in what [`tidy`] takes off.
const MIN_STEP: f64 = 1e-9;

/// Takes off the noise of floating point, so that 7.3 is not written as 7.300000000000001.
pub fn tidy(value: f64) -> f64 {
    if value.abs() < MAX_TIDIED { (value * TIDY_FACTOR).round() / TIDY_FACTOR } else { value }
}

/// A value rounded to hundredths, as people are shown it: 4.125 is 4.13, and 1.005 is 1.01.
pub fn hundredths(value: f64) -> f64 {
    // Adding zero turns −0 into 0.
    tidy(100.0 * value).round() / 100.0 + 0.0
}

/// A value written with exactly two decimals. Use it in place of `{:.2}`, which rounds a half to the even digit.
pub fn two_decimals(value: f64) -> String {
    format!("{:.2}", hundredths(value))
}

/// A grade on another scale, at the same share of its range.
pub fn convert(grade: f64, from: Scale, to: Scale) -> f64 {
    if from == to { grade } else { to.clamp(tidy(to.grade_at(from.share_of(grade)))) }
}

/// A rounding step that is known to fit a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    size: f64,
    scale: Scale,
}

impl Step {
    /// Checks a step against the scale whose grades it is to round.
    ///
    /// # Errors
    /// The step is not positive, or is over half the scale, so that most work would get one grade. A step of the whole
    /// scale, which gives pass or fail, is allowed.
    pub fn new(size: f64, scale: Scale) -> Result<Self, Diagnostic> {
        if !(size.is_finite() && size >= MIN_STEP) {
            let error = Diagnostic::error(Kind::Step, format!("{size} is no rounding step"));
            return Err(error.with_advice("give a positive number, such as 0.5"));
        }
        let largest = tidy(scale.range() / 2.0);
        let is_pass_or_fail = size == scale.range() && tidy(scale.min() / size).fract() == 0.0;
        if size > largest && !is_pass_or_fail {
            let error = Diagnostic::error(Kind::Step, format!("a step of {size} is too coarse for the scale {scale}"));
            return Err(error.with_advice(format!("give {largest} or less")));
        }
        Ok(Self { size, scale })
    }

    /// The distance between two grades, in points.
    pub fn size(self) -> f64 {
        self.size
    }

    /// The nearest multiple of the step, or the end of the scale if that multiple is past it.
    pub fn nearest(self, grade: f64) -> f64 {
        self.round_with(grade, f64::round)
    }

    /// An interval widened to multiples of the step, within the scale.
    pub fn outward(self, (low, high): (f64, f64)) -> (f64, f64) {
        (self.round_with(low, f64::floor), self.round_with(high, f64::ceil))
    }

    fn round_with(self, grade: f64, round: fn(f64) -> f64) -> f64 {
        let steps = round(tidy(grade / self.size));
        self.scale.clamp(tidy(steps * self.size))
    }
}
