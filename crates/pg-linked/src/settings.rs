//! The priors that matter most. The rest are constants where they are used.

use gradus_core::SettingError;
use serde::{Deserialize, Serialize};

/// Unchecked settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LinkedSettings {
    /// The prior probability that the teacher's grade is little more than the peers' mean plus an offset, and not a
    /// line of its own. With 0 the line stands alone. Default 0.6.
    pub plain_share: f64,
    /// The prior mean of that line's slope. Default 0.9.
    pub slope: f64,
    /// The share of the class's gap between median and mean that the teacher's level is expected to follow: a few
    /// very low marks pull a mean down more than they do a teacher. Default 0.7.
    pub median_pull: f64,
    /// The prior mean of the weight of the reviews' spread: at the same mean, disputed work does a little better.
    /// Default 0.1.
    pub spread_weight: f64,
    /// Whether an author's other submissions count. That is unfair to one who improves. Default false.
    pub author_history: bool,
}

impl Default for LinkedSettings {
    fn default() -> Self {
        Self { plain_share: 0.6, slope: 0.9, median_pull: 0.7, spread_weight: 0.1, author_history: false }
    }
}

impl LinkedSettings {
    /// Says which setting, if any, is outside its range.
    pub fn check(self) -> Result<Linked, SettingError> {
        SettingError::require((0.0..=1.0).contains(&self.plain_share), "plain_share", "from 0 to 1")?;
        for (name, value) in
            [("slope", self.slope), ("median_pull", self.median_pull), ("spread_weight", self.spread_weight)]
        {
            SettingError::require(value.abs() <= 10.0, name, "within ±10")?;
        }
        Ok(Linked { settings: self })
    }
}

/// The model with checked settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linked {
    pub(crate) settings: LinkedSettings,
}
