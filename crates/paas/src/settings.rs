//! The constants of the model.

use gradus_core::SettingError;
use serde::{Deserialize, Serialize};

pub(crate) const MAX_TOP_MARK: usize = 100;

/// How trust fades toward ignorance: p ← F + (p − F)·rate^Δ, with Δ = 1 + elapsed/grace once the grace has passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Decay {
    /// ν, from 0 to 1, where 1 turns decay off. Default 0.98.
    pub rate: f64,
    /// The time within which nothing fades, in the unit of the reviews' times. Default a week of seconds.
    pub grace: i64,
}

impl Default for Decay {
    fn default() -> Self {
        Self { rate: 0.98, grace: 7 * 24 * 3600 }
    }
}

impl Decay {
    /// The share of a trust that is left. Without both times, all of it.
    pub(crate) fn kept(self, then: Option<i64>, now: Option<i64>) -> f64 {
        match then.zip(now).map(|(then, now)| now.saturating_sub(then)) {
            Some(elapsed) if elapsed > self.grace => self.rate.powf(1.0 + elapsed as f64 / self.grace as f64),
            _ => 1.0,
        }
    }
}

/// Which mark is predicted when several are equally probable, as all are while no grader is trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ties {
    /// The one nearest the peers' mean, so that good work does not get a middling grade for want of information.
    #[default]
    PeerMean,
    /// The one nearest the middle of the scale: the paper's model knows nothing but trust.
    Middle,
}

/// Unchecked settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PaasSettings {
    /// γ of Eq. 5: how far one shared submission moves a trust. Default 0.35, as the authors ran it.
    pub learning_rate: f64,
    /// How trust fades.
    pub decay: Decay,
    /// M, at most 100: a class's grades are binned to marks 0..=M.
    /// By default a class that uses whole marks on one scale of at most 10 keeps them, and any other has M = 10.
    pub top_mark: Option<usize>,
    /// The rounds of Eq. 7, and so the most students that a trust passes through. Default 5.
    pub rounds: usize,
    /// How a tie is broken.
    pub ties: Ties,
}

impl Default for PaasSettings {
    fn default() -> Self {
        Self { learning_rate: 0.35, decay: Decay::default(), top_mark: None, rounds: 5, ties: Ties::default() }
    }
}

impl PaasSettings {
    /// Says which setting, if any, is outside its range.
    pub fn check(self) -> Result<Paas, SettingError> {
        let Self { learning_rate, decay, top_mark, rounds, .. } = self;
        SettingError::require(learning_rate > 0.0 && learning_rate < 1.0, "learning_rate", "between 0 and 1")?;
        SettingError::require((0.0..=1.0).contains(&decay.rate), "decay.rate", "from 0 to 1")?;
        SettingError::require(decay.grace > 0, "decay.grace", "positive")?;
        SettingError::require(
            top_mark.is_none_or(|top| (1..=MAX_TOP_MARK).contains(&top)),
            "top_mark",
            "from 1 to 100",
        )?;
        SettingError::require(rounds <= 32, "rounds", "at most 32")?;
        Ok(Paas { settings: self })
    }
}

/// The model with checked settings. It fits a whole class, or opens a [`Classroom`](crate::Classroom).
#[derive(Clone, Copy, Debug, Default)]
pub struct Paas {
    pub(crate) settings: PaasSettings,
}

/// Ordered labels, worst first, that stand for the marks 0, 1, 2 and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels(Vec<String>);

impl Labels {
    /// Fails with under two labels, or two that differ only in letter case.
    pub fn new<S: AsRef<str>>(labels: impl IntoIterator<Item = S>) -> Result<Self, SettingError> {
        let labels = Self(labels.into_iter().map(|label| label.as_ref().trim().to_owned()).collect());
        SettingError::require((2..=MAX_TOP_MARK + 1).contains(&labels.0.len()), "the labels", "from 2 to 101")?;
        let distinct = labels.0.iter().enumerate().all(|(mark, label)| labels.mark(label) == Some(mark));
        SettingError::require(distinct, "the labels", "all different")?;
        Ok(labels)
    }

    /// The mark of the best label.
    pub fn top_mark(&self) -> usize {
        self.0.len() - 1
    }

    /// A label's mark, whatever its letter case.
    pub fn mark(&self, label: &str) -> Option<usize> {
        let wanted = label.trim().to_lowercase();
        self.0.iter().position(|label| label.to_lowercase() == wanted)
    }

    /// A mark's label.
    pub fn label(&self, mark: usize) -> Option<&str> {
        self.0.get(mark).map(String::as_str)
    }
}
