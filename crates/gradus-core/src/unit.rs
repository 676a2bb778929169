use crate::Roster;

/// How an error is told to the teacher: in points if all assignments have one range, and else in percent of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    range: Option<f64>,
}

impl Unit {
    /// The unit of a class.
    pub fn of(roster: &Roster) -> Self {
        let mut ranges = roster.assignments.iter().map(|(_, scales)| scales.teacher.range());
        Self { range: ranges.next().filter(|&first| ranges.all(|other| other == first)) }
    }

    /// `points` or `percent`.
    pub fn name(self) -> &'static str {
        if self.range.is_some() { "points" } else { "percent" }
    }

    /// A share of the scale, in this unit.
    pub fn measure(self, share: f64) -> f64 {
        share * self.range.unwrap_or(100.0)
    }

    /// The same in words, such as `0.84 points`.
    pub fn show(self, share: f64) -> String {
        match self.range {
            Some(range) => format!("{:.*} points", if range > 20.0 { 1 } else { 2 }, self.measure(share)),
            None => format!("{:.1}% of the scale", self.measure(share)),
        }
    }
}
