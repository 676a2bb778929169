//! The constants of the model.

use serde::{Deserialize, Serialize};

/// The highest top mark M. Chosen by hand: combining two trusts takes time in M².
pub(crate) const MAX_TOP_MARK: usize = 100;
const SECONDS_PER_WEEK: i64 = 7 * 24 * 3600;

/// How trust fades toward ignorance: p ← F + (p − F)·rate^Δ, with Δ = 1 + elapsed/grace once the grace has passed.
///
/// p is the probability of one difference of marks, and F is that under the flat distribution. The paper describes
/// decay in words; the formula is from its authors' code.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Decay {
    /// ν, the share of a trust that outlasts one grace period: from 0 to 1, where 1 turns decay off. Default 0.98, as
    /// in the authors' code.
    pub rate: f64,
    /// The time within which nothing fades, in the unit of the reviews' times. Default a week of seconds, chosen by
    /// hand.
    pub grace: i64,
}

impl Default for Decay {
    fn default() -> Self {
        Self { rate: 0.98, grace: SECONDS_PER_WEEK }
    }
}

impl Decay {
    /// The share of a trust that is left from `then` to `now`. Without both times, all of it.
    pub(crate) fn retained_share(self, then: Option<i64>, now: Option<i64>) -> f64 {
        let Some((then, now)) = then.zip(now) else { return 1.0 };
        let elapsed = now.saturating_sub(then);
        if elapsed > self.grace { self.rate.powf(1.0 + elapsed as f64 / self.grace as f64) } else { 1.0 }
    }
}

/// Which mark is predicted when several are equally probable, as all are while no grader is trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ties {
    /// The mark nearest the peers' mean, so that good work does not get a middling grade for want of information.
    #[default]
    PeerMean,
    /// The mark nearest the middle of the scale: the paper's model knows nothing but trust.
    Middle,
}

/// The settings of [`Paas`](crate::Paas). Change the defaults, and [`check`](Self::check) gives the model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PaasSettings {
    /// γ of Eq. 5: how far one shared submission moves a trust. Default 0.35, as the authors ran it.
    pub learning_rate: f64,
    /// How trust fades with time.
    pub decay: Decay,
    /// M, at most 100: a class's grades are binned to marks 0..=M.
    /// By default a class that uses whole marks on one scale of at most 10 keeps them, and any other has M = 10.
    pub top_mark: Option<usize>,
    /// The rounds of Eq. 7, and so the most students that a trust passes through. Default 5, chosen by hand.
    pub rounds: usize,
    /// Which of several equally probable marks is predicted.
    pub ties: Ties,
}

impl Default for PaasSettings {
    fn default() -> Self {
        Self { learning_rate: 0.35, decay: Decay::default(), top_mark: None, rounds: 5, ties: Ties::default() }
    }
}
