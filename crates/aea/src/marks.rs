//! The grades that a teacher gives, and intervals made of them.

use serde::{Deserialize, Serialize};
use statrs::function::erf::erfc;

use crate::Error;
use crate::numbers::sorted;

const STEPS: [f64; 6] = [10.0, 5.0, 1.0, 0.5, 0.25, 0.1];
const MAX_MARKS: f64 = 100_000.0;
const COVERAGE: f64 = 0.9;

/// The multiples of a step on a scale, and the scale's ends.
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
        if min < max
            && min.abs().max(max.abs()) <= 1e9
            && (1e-6..=1e9).contains(&step)
            && (max - min) / step <= MAX_MARKS
        {
            return Ok(Self { min, max, step });
        }
        let remedy =
            "give a scale from low to high, within a billion, and a step that cuts it into at most 100,000 parts";
        Err(Error::Setting(format!("grades from {min} to {max} in steps of {step} cannot be used: {remedy}")))
    }
}

impl Marks {
    pub fn new(grades: &[f64], scale: Option<(f64, f64)>, step: Option<f64>) -> Result<Self, Error> {
        let mut seen = sorted(grades.iter().copied());
        seen.dedup();
        let ends = || (seen.first().copied().unwrap_or_default(), seen.last().copied().unwrap_or_default());
        let (min, max) = scale.unwrap_or_else(ends);
        // Two grades may be multiples of five by chance.
        let fits = |&step: &f64| {
            (step <= 1.0 || seen.len() > 2)
                && seen.iter().all(|grade| (grade / step - (grade / step).round()).abs() < 1e-6)
        };
        let finest = 10_f64.powf(((max - min) / 100.0).log10().floor());
        let inferred = || STEPS.into_iter().find(fits).filter(|&step| step >= finest / 10.0).unwrap_or(finest);
        [min, max, step.unwrap_or_else(inferred)].try_into()
    }

    fn at(self, multiple: f64) -> f64 {
        ((multiple * self.step * 1e6).round() / 1e6).clamp(self.min, self.max) + 0.0
    }

    pub fn nearest(self, value: f64) -> f64 {
        self.at((value / self.step).round())
    }

    /// The run of marks around `grade` whose probability is nearest to 90%, if the teacher's grade is a rounded normal
    /// variable with this mean and variance. On a coarse scale no run has exactly that.
    pub fn interval(self, grade: f64, mean: f64, variance: f64) -> (f64, f64) {
        if !(grade + mean + variance).is_finite() {
            return (self.min, self.max);
        }
        // Rounding adds step²/12, which the variance of the errors holds already.
        let sd = (variance - self.step * self.step / 12.0).max(variance / 2.0).sqrt().max(1e-3 * self.step);
        let (first, last) = ((self.min / self.step + 1e-9).floor(), (self.max / self.step - 1e-9).ceil());
        let below = |multiple: f64| match () {
            () if multiple <= first => 0.0,
            () if multiple > last => 1.0,
            () => 0.5 * erfc((mean - (multiple - 0.5) * self.step) / (sd * std::f64::consts::SQRT_2)),
        };
        let mass = |(low, high): (f64, f64)| below(high + 1.0) - below(low);
        let start = (grade / self.step).round().clamp(first, last);
        let mut run = (start, start);
        while mass(run) < COVERAGE {
            let (down, up) = ((run.0 - 1.0, run.1), (run.0, run.1 + 1.0));
            let is_down = if mass(down) == mass(up) { mean < run.0 * self.step } else { mass(down) > mass(up) };
            let wider = if run.1 >= last || (run.0 > first && is_down) { down } else { up };
            if mass(wider) - COVERAGE > COVERAGE - mass(run) {
                break;
            }
            run = wider;
        }
        (self.at(run.0).min(grade), self.at(run.1).max(grade))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_is_the_coarsest_that_the_grades_keep_to() {
        let step = |grades: &[f64]| Marks::new(grades, None, None).unwrap().step;
        assert_eq!(
            [step(&[1., 3., 4.]), step(&[5., 10.]), step(&[60., 75., 90.]), step(&[1.5, 2.])],
            [1., 1., 5., 0.5]
        );
        assert_eq!(step(&[1.37, 4.2]), 0.01);
    }

    #[test]
    fn on_a_fine_scale_the_interval_is_the_normal_one() {
        let marks = Marks::try_from([0.0, 100.0, 0.1]).unwrap();
        let (low, high) = marks.interval(50.0, 50.0, 100.0);
        assert!((low - 33.55).abs() < 0.11 && (high - 66.45).abs() < 0.11, "{low} {high}");
        assert_eq!(marks.interval(0.0, 100.0, 1e-9), (0.0, 100.0), "it reaches from the grade to the mean");
    }
}
