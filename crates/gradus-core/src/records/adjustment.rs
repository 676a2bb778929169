//! Changes to one grade that are not about the work's quality. No model learns from them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::diagnostic::{Kind, quoted};
use crate::rounding::tidy;
use crate::{Diagnostic, Scale};

/// What an adjustment does. It is written and parsed as `-2`, `+1`, `-25%`, `zero` or `excused`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Adds points of the teacher's scale.
    Points(f64),
    /// Adds this percentage of the grade before any adjustment.
    Percent(f64),
    /// Gives no points, whatever the work is worth.
    Zero,
    /// Gives no grade, and leaves the assignment out of the student's total.
    Excused,
}

impl Change {
    /// Checks that it is no larger than a grade on this scale can be.
    ///
    /// # Errors
    /// It is over 100%, or has more points than the whole scale.
    pub fn check(self, scale: Scale) -> Result<(), Diagnostic> {
        let fits = match self {
            Self::Points(points) => points.abs() <= scale.max() - lowest_grade(scale),
            Self::Percent(percent) => percent.abs() <= 100.0,
            Self::Zero | Self::Excused => true,
        };
        let error = Diagnostic::error(Kind::OffScale, format!("{self} is more than a whole grade on {scale}"));
        if fits { Ok(()) } else { Err(error.with_advice("write a share of the grade as in -25%")) }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points:+}"),
            Self::Percent(percent) => write!(f, "{percent:+}%"),
            Self::Zero => write!(f, "zero"),
            Self::Excused => write!(f, "excused"),
        }
    }
}

impl FromStr for Change {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let compact: String = text.to_lowercase().split_whitespace().collect();
        let number = |digits: &str| {
            let plain = digits.replace(',', ".").replace(['−', '–'], "-");
            plain.parse::<f64>().ok().filter(|number| number.is_finite())
        };
        let change = match compact.as_str() {
            "zero" => Some(Self::Zero),
            "excused" | "ex" => Some(Self::Excused),
            other => match other.strip_suffix('%') {
                Some(percent) => number(percent).map(Self::Percent),
                None => number(other).map(Self::Points),
            },
        };
        change.ok_or_else(|| {
            let error = Diagnostic::error(Kind::BadValue, format!("{} is no adjustment", quoted(text)));
            error.with_advice("write -2, +1, -25%, zero or excused")
        })
    }
}

/// A late penalty, a bonus, a zero or an excusal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adjustment {
    /// What it does.
    pub change: Change,
    /// Why. The student is told.
    pub note: Option<Arc<str>>,
}

impl Adjustment {
    /// A change with its note, which may be empty.
    pub fn new(change: Change, note: &str) -> Self {
        let note = note.trim();
        Self { change, note: (!note.is_empty()).then(|| note.into()) }
    }

    /// The grade after all of a submission's adjustments, whose order makes no difference.
    ///
    /// An excusal outranks a zero, and that outranks the rest. The result stays between zero and the top of the scale.
    ///
    /// ```
    /// use gradus_core::Scale;
    /// use gradus_core::records::{Adjustment, Change};
    ///
    /// let both = [Adjustment::new(Change::Points(1.0), "bonus"), Adjustment::new(Change::Percent(-25.0), "late")];
    /// assert_eq!(Adjustment::apply(&both, Some(8.0), Scale::TEN), Some(7.0));
    /// ```
    pub fn apply(all: &[Self], before: Option<f64>, scale: Scale) -> Option<f64> {
        let has = |change: Change| all.iter().any(|adjustment| adjustment.change == change);
        if all.is_empty() {
            return before;
        }
        if has(Change::Excused) {
            return None;
        }
        if has(Change::Zero) {
            return Some(lowest_grade(scale));
        }
        let before = before?;
        let points = |adjustment: &Self| match adjustment.change {
            Change::Points(points) => points,
            Change::Percent(percent) => percent / 100.0 * (before - lowest_grade(scale)),
            Change::Zero | Change::Excused => 0.0,
        };
        let after = before + all.iter().map(points).sum::<f64>();
        Some(tidy(after).clamp(lowest_grade(scale), scale.max()))
    }

    /// Some adjustments on one line, as in `-25% (late); +1`.
    pub fn summary(all: &[Self]) -> String {
        all.iter().map(Self::to_string).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.note {
            Some(note) => write!(f, "{} ({note})", self.change),
            None => write!(f, "{}", self.change),
        }
    }
}

/// What no work at all earns: 0, or the bottom of a scale that goes below that.
pub fn lowest_grade(scale: Scale) -> f64 {
    scale.min().min(0.0)
}
