//! The marks that a teacher can give, and intervals made of them.

use std::f64::consts::SQRT_2;

use gradus_core::measures::sorted;
use serde::{Deserialize, Serialize};
use statrs::function::erf::erfc;

use crate::Error;

/// The steps between grades that teachers commonly use, in points, the coarsest first. Chosen by hand.
const USUAL_STEPS: [f64; 6] = [10.0, 5.0, 1.0, 0.5, 0.25, 0.1];
/// Grades that keep to no usual step get a power of ten that cuts the scale into at least this many parts. Chosen by
/// hand.
const FALLBACK_PARTS: f64 = 100.0;
/// How far, in steps, a grade may lie from a multiple of the step and count as one. Chosen by hand, for rounding noise.
const GRID_TOLERANCE: f64 = 1e-6;
/// How far, in steps, an end of the scale may pass a multiple of the step without adding a mark. Chosen by hand too.
const END_TOLERANCE: f64 = 1e-9;
/// The most parts that a step may cut the scale into. Chosen by hand, to bound the search for an interval.
const MAX_PARTS: f64 = 100_000.0;
/// The largest size of a grade or a step, in points. Chosen by hand: an `f64` holds six decimals of such a number.
const MAX_MAGNITUDE: f64 = 1e9;
/// Marks are rounded to six decimals, so that three steps of 0.1 are 0.3.
const DECIMAL_FACTOR: f64 = 1e6;
/// The smallest step that six decimals can show, in points.
const MIN_STEP: f64 = 1e-6;
/// The least standard deviation of a prediction, in steps. Chosen by hand, to keep a division defined.
const MIN_SD_IN_STEPS: f64 = 1e-3;
/// The probability that an interval aims to hold the teacher's grade with: 90%, as everywhere in gradus.
const INTERVAL_PROBABILITY: f64 = 0.9;

/// The marks that can be given: the multiples of a step on a scale, and the scale's ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "[f64; 3]", try_from = "[f64; 3]")]
pub(crate) struct Marks {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

impl From<Marks> for [f64; 3] {
    fn from(Marks { min, max, step }: Marks) -> Self {
        [min, max, step]
    }
}

impl TryFrom<[f64; 3]> for Marks {
    type Error = Error;

    fn try_from([min, max, step]: [f64; 3]) -> Result<Self, Error> {
        Self::new(min, max, step)
    }
}

impl Marks {
    fn new(min: f64, max: f64, step: f64) -> Result<Self, Error> {
        let is_scale_usable = min < max && min.abs().max(max.abs()) <= MAX_MAGNITUDE;
        let is_step_usable = (MIN_STEP..=MAX_MAGNITUDE).contains(&step) && (max - min) / step <= MAX_PARTS;
        if is_scale_usable && is_step_usable {
            return Ok(Self { min, max, step });
        }
        let remedy =
            "give a scale from low to high, within a billion, and a step that cuts it into at most 100,000 parts";
        Err(Error::Setting(format!("grades from {min} to {max} in steps of {step} cannot be used: {remedy}")))
    }

    /// The marks of this scale and step. Whichever is not given is inferred from the teacher's grades.
    pub fn infer(grades: &[f64], scale: Option<(f64, f64)>, step: Option<f64>) -> Result<Self, Error> {
        let mut distinct_grades = sorted(grades.iter().copied());
        distinct_grades.dedup();
        let lowest = distinct_grades.first().copied().unwrap_or_default();
        let highest = distinct_grades.last().copied().unwrap_or_default();
        let (min, max) = scale.unwrap_or((lowest, highest));
        let step = step.unwrap_or_else(|| infer_step(&distinct_grades, max - min));
        Self::new(min, max, step)
    }

    /// The mark that is this multiple of the step, or the end of the scale that the multiple passes.
    fn at(self, multiple: f64) -> f64 {
        let mark = (multiple * self.step * DECIMAL_FACTOR).round() / DECIMAL_FACTOR;
        // Adding zero turns −0 into 0.
        mark.clamp(self.min, self.max) + 0.0
    }

    /// The mark that is nearest to a value.
    pub fn nearest(self, value: f64) -> f64 {
        self.at((value / self.step).round())
    }

    /// The range of marks around `grade` whose probability is nearest to 90%, if the teacher's grade is a rounded
    /// normal variable with this mean and variance. On a coarse scale no range has exactly that.
    pub fn interval(self, grade: f64, mean: f64, variance: f64) -> (f64, f64) {
        if !(grade + mean + variance).is_finite() {
            return (self.min, self.max);
        }
        let distribution = RoundedNormal::new(self, mean, variance);
        let start = (grade / self.step).round().clamp(distribution.scale.low, distribution.scale.high);
        let mut range = MarkRange { low: start, high: start };
        while distribution.probability(range) < INTERVAL_PROBABILITY {
            let wider = distribution.widen(range);
            let excess = distribution.probability(wider) - INTERVAL_PROBABILITY;
            let shortfall = INTERVAL_PROBABILITY - distribution.probability(range);
            if excess > shortfall {
                break;
            }
            range = wider;
        }
        (self.at(range.low).min(grade), self.at(range.high).max(grade))
    }
}

/// The coarsest usual step that all grades are multiples of. Failing that, a power of ten that suits the scale's range.
fn infer_step(distinct_grades: &[f64], range: f64) -> f64 {
    let fits = |&step: &f64| {
        // Two grades may be multiples of five by chance.
        let could_be_chance = step > 1.0 && distinct_grades.len() <= 2;
        let is_multiple = |grade: &f64| (grade / step - (grade / step).round()).abs() < GRID_TOLERANCE;
        !could_be_chance && distinct_grades.iter().all(is_multiple)
    };
    let fallback = 10_f64.powf((range / FALLBACK_PARTS).log10().floor());
    // On a wide scale, a usual step that is over a power of ten finer would make too many marks.
    let finest_allowed = fallback / 10.0;
    USUAL_STEPS.into_iter().find(fits).filter(|&step| step >= finest_allowed).unwrap_or(fallback)
}

/// Neighbouring marks from `low` to `high`, both included, as whole multiples of the step.
#[derive(Clone, Copy)]
struct MarkRange {
    low: f64,
    high: f64,
}

/// A normal variable that is rounded to the nearest mark. Its tails lie on the ends of the scale.
struct RoundedNormal {
    mean: f64,
    /// The standard deviation before rounding.
    sd: f64,
    step: f64,
    scale: MarkRange,
}

impl RoundedNormal {
    /// The distribution with about this mean and this variance after rounding.
    fn new(Marks { min, max, step }: Marks, mean: f64, variance: f64) -> Self {
        // Rounding adds step²/12 (Sheppard's correction). On a coarse scale that overstates it, so half is always kept.
        let unrounded_variance = (variance - step * step / 12.0).max(variance / 2.0);
        let sd = unrounded_variance.sqrt().max(MIN_SD_IN_STEPS * step);
        let low = (min / step + END_TOLERANCE).floor();
        let high = (max / step - END_TOLERANCE).ceil();
        Self { mean, sd, step, scale: MarkRange { low, high } }
    }

    /// The probability of all marks under this multiple of the step.
    fn probability_below(&self, multiple: f64) -> f64 {
        if multiple <= self.scale.low {
            0.0
        } else if multiple > self.scale.high {
            1.0
        } else {
            let boundary = (multiple - 0.5) * self.step;
            0.5 * erfc((self.mean - boundary) / (self.sd * SQRT_2))
        }
    }

    fn probability(&self, range: MarkRange) -> f64 {
        self.probability_below(range.high + 1.0) - self.probability_below(range.low)
    }

    /// The range with one more mark: the likelier neighbour, or the one toward the mean if they are equally likely.
    fn widen(&self, range: MarkRange) -> MarkRange {
        let downward = MarkRange { low: range.low - 1.0, ..range };
        let upward = MarkRange { high: range.high + 1.0, ..range };
        let downward_probability = self.probability(downward);
        let upward_probability = self.probability(upward);
        let prefers_downward = if downward_probability == upward_probability {
            self.mean < range.low * self.step
        } else {
            downward_probability > upward_probability
        };
        let is_at_top = range.high >= self.scale.high;
        let has_room_below = range.low > self.scale.low;
        if is_at_top || (has_room_below && prefers_downward) { downward } else { upward }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_is_the_coarsest_that_the_grades_keep_to() {
        let step = |grades: &[f64]| Marks::infer(grades, None, None).unwrap().step;
        assert_eq!(step(&[1., 3., 4.]), 1.);
        assert_eq!(step(&[5., 10.]), 1.);
        assert_eq!(step(&[60., 75., 90.]), 5.);
        assert_eq!(step(&[1.5, 2.]), 0.5);
        assert_eq!(step(&[1.37, 4.2]), 0.01);
    }

    #[test]
    fn on_a_fine_scale_the_interval_is_the_normal_one() {
        let marks = Marks::new(0.0, 100.0, 0.1).unwrap();
        let (low, high) = marks.interval(50.0, 50.0, 100.0);
        assert!((low - 33.55).abs() < 0.11, "{low}");
        assert!((high - 66.45).abs() < 0.11, "{high}");
        assert_eq!(marks.interval(0.0, 100.0, 1e-9), (0.0, 100.0), "it reaches from the grade to the mean");
    }
}
