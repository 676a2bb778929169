//! The range that grades lie in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The largest size of an end of a scale, in points. Chosen by hand, far beyond any real scale.
const MAX_MAGNITUDE: f64 = 1e12;
/// The least range of a scale, in points. Chosen by hand, since grades are divided by it.
const MIN_RANGE: f64 = 1e-6;

/// A grading scale: the lowest and the highest grade. It is written and parsed as `MIN..MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    min: f64,
    max: f64,
    /// Whether grades may pass the ends.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    open: bool,
}

/// The error for text or numbers that make no [`Scale`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is no scale: give the lowest grade and then the highest, as in 0..10")]
pub struct ScaleError(String);

impl Scale {
    /// 0..10, the scale that the peer-assessment paper's priors are stated on.
    pub const TEN: Self = Self { min: 0.0, max: 10.0, open: false };

    /// The scale from `min` to `max`.
    ///
    /// # Errors
    /// It fails unless both ends are within ±10¹² and `max` is at least 10⁻⁶ above `min`.
    pub fn new(min: f64, max: f64) -> Result<Self, ScaleError> {
        let is_usable = min >= -MAX_MAGNITUDE && max <= MAX_MAGNITUDE && max - min >= MIN_RANGE;
        if is_usable { Ok(Self { min, max, open: false }) } else { Err(ScaleError(format!("{min}..{max}"))) }
    }

    /// This scale with open ends: grades may pass them, as a model's own unclipped draws do.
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

    /// The highest grade less the lowest.
    pub fn range(self) -> f64 {
        self.max - self.min
    }

    /// Whether a number is a possible grade on this scale.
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

    /// The grade at a share of the scale: the inverse of [`share_of`](Self::share_of).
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
        let error = || ScaleError(text.to_owned());
        let (min, max) = text.split_once("..").ok_or_else(error)?;
        let min = parse_end(min).ok_or_else(error)?;
        let max = parse_end(max).ok_or_else(error)?;
        Self::new(min, max).map_err(|_| error())
    }
}

/// Reads one end of a scale, with a decimal point or comma.
fn parse_end(text: &str) -> Option<f64> {
    // In `0...10` the third dot would turn the top into .10
    if text.starts_with('.') {
        return None;
    }
    text.trim().replace(',', ".").parse().ok()
}

/// The scales of one assignment. One [`Scale`] converts into the same for both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scales {
    /// The scale that students grade on.
    pub peer: Scale,
    /// The scale that the teacher grades on, and that estimates are on.
    pub teacher: Scale,
}

impl Scales {
    /// The scales of an assignment whose peers and teacher grade on different ones.
    pub fn new(peer: Scale, teacher: Scale) -> Self {
        Self { peer, teacher }
    }
}

impl From<Scale> for Scales {
    fn from(scale: Scale) -> Self {
        Self::new(scale, scale)
    }
}
