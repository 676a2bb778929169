//! The unit in which errors are told to the teacher.

use crate::{Roster, Scale};

/// On a scale of up to this many points, an error is shown with two decimals, and else with one. Chosen by hand.
const MAX_RANGE_FOR_TWO_DECIMALS: f64 = 20.0;

/// How an error is told to the teacher: in points if all assignments have one range, and else in percent of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// The range of the teacher's scale, in points, if all assignments have the same.
    range: Option<f64>,
}

impl Unit {
    /// The unit of a class.
    pub fn of(roster: &Roster) -> Self {
        let mut ranges = roster.assignments.iter().map(|assignment| assignment.scales.teacher.range());
        let first_range = ranges.next();
        let is_common = ranges.all(|range| Some(range) == first_range);
        Self { range: if is_common { first_range } else { None } }
    }

    /// Points of one scale.
    pub(crate) fn points_of(scale: Scale) -> Self {
        Self { range: Some(scale.range()) }
    }

    /// The unit's name: `points` or `percent`.
    pub fn name(self) -> &'static str {
        if self.range.is_some() { "points" } else { "percent" }
    }

    /// Converts a share of the scale into this unit.
    pub fn measure(self, share: f64) -> f64 {
        share * self.range.unwrap_or(100.0)
    }

    /// A share of the scale in words, such as `0.84 points` or `8.4% of the scale`.
    pub fn show(self, share: f64) -> String {
        match self.range {
            Some(range) => {
                let decimals = if range > MAX_RANGE_FOR_TWO_DECIMALS { 1 } else { 2 };
                format!("{:.decimals$} points", self.measure(share))
            }
            None => format!("{:.1}% of the scale", self.measure(share)),
        }
    }
}
