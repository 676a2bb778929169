//! The range that grades lie in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The lowest and the highest grade.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    min: f64,
    max: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    open: bool,
}

/// The text or the numbers make no scale.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is no scale: give the lowest grade and then the highest, as in 0..10")]
pub struct ScaleError(String);

impl Scale {
    /// 0..10, the scale that the paper's priors are stated on.
    pub const TEN: Self = Self { min: 0.0, max: 10.0, open: false };

    /// Fails unless both ends are within ±10¹² and `max` is at least 10⁻⁶ above `min`.
    pub fn new(min: f64, max: f64) -> Result<Self, ScaleError> {
        let usable = min >= -1e12 && max <= 1e12 && max - min >= 1e-6;
        if usable { Ok(Self { min, max, open: false }) } else { Err(ScaleError(format!("{min}..{max}"))) }
    }

    /// The same units, but grades may pass the ends, as a model's own unclipped draws do.
    pub fn open(self) -> Self {
        Self { open: true, ..self }
    }

    /// The lowest grade.
    pub fn min(self) -> f64 {
        self.min
    }

    /// The highest grade.
    pub fn max(self) -> f64 {
        self.max
    }

    /// The highest less the lowest.
    pub fn range(self) -> f64 {
        self.max - self.min
    }

    /// Whether a grade can be this.
    pub fn contains(self, grade: f64) -> bool {
        grade.is_finite() && self.clamp(grade) == grade
    }

    /// The nearest grade that the scale contains.
    pub fn clamp(self, grade: f64) -> f64 {
        if self.open { grade } else { grade.max(self.min).min(self.max) }
    }

    /// Where a grade lies: 0 at the bottom and 1 at the top.
    pub fn share_of(self, grade: f64) -> f64 {
        (grade - self.min) / self.range()
    }

    /// The inverse of [`share_of`](Self::share_of).
    pub fn grade_at(self, share: f64) -> f64 {
        self.min + share * self.range()
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}

impl FromStr for Scale {
    type Err = ScaleError;

    /// Reads `MIN..MAX`.
    fn from_str(text: &str) -> Result<Self, ScaleError> {
        // In 0...10 the third dot would turn the top into .10
        let number = |end: &str| end.trim().replace(',', ".").parse::<f64>().ok().filter(|_| !end.starts_with('.'));
        let ends = text.split_once("..").and_then(|(min, max)| number(min).zip(number(max)));
        ends.and_then(|(min, max)| Self::new(min, max).ok()).ok_or_else(|| ScaleError(text.to_owned()))
    }
}

/// The scales of one assignment. One [`Scale`] converts into the same for both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scales {
    /// What students grade on.
    pub peer: Scale,
    /// What the teacher grades on, and so what estimates are on.
    pub teacher: Scale,
}

impl Scales {
    /// For peers and a teacher who use different scales.
    pub fn new(peer: Scale, teacher: Scale) -> Self {
        Self { peer, teacher }
    }
}

impl From<Scale> for Scales {
    fn from(scale: Scale) -> Self {
        Self::new(scale, scale)
    }
}
