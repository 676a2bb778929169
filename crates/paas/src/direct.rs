//! The matrix 𝒞 of direct trusts, kept only for pairs with a submission in common.

use std::collections::HashMap;

use crate::settings::PaasSettings;
use crate::trust::{fade, learn};

/// The teacher is agent 0.
pub(crate) type Agent = u32;
pub(crate) const TEACHER: Agent = 0;

#[derive(Clone, Debug)]
pub(crate) struct DirectTrust {
    settings: PaasSettings,
    width: usize,
    pairs: HashMap<(Agent, Agent), u32>,
    /// For each pair, the trust of the lower agent in the higher. The other way round is its mirror image.
    probabilities: Vec<f64>,
    updated: Vec<Option<i64>>,
    /// Each agent's partners, with their pair.
    pub neighbours: Vec<Vec<(Agent, u32)>>,
    /// The time that trusts are read at.
    pub now: Option<i64>,
}

impl DirectTrust {
    pub fn new(settings: PaasSettings, top_mark: usize) -> Self {
        let (pairs, probabilities, updated) = Default::default();
        Self { settings, width: 2 * top_mark + 1, pairs, probabilities, updated, neighbours: vec![vec![]], now: None }
    }

    pub fn top_mark(&self) -> usize {
        self.width / 2
    }

    pub fn pair(&self, a: Agent, b: Agent) -> Option<u32> {
        self.pairs.get(&(a.min(b), a.max(b))).copied()
    }

    /// Two agents marked one submission: their trust fades up to `time`, and then learns the difference.
    pub fn observe(&mut self, a: (Agent, usize), b: (Agent, usize), time: Option<i64>) {
        let ((low, low_mark), (high, high_mark)) = (a.min(b), a.max(b));
        let pair = *self.pairs.entry((low, high)).or_insert_with(|| {
            let pair = self.updated.len() as u32;
            self.updated.push(None);
            self.probabilities.resize(self.updated.len() * self.width, 1.0 / self.width as f64);
            self.neighbours[low as usize].push((high, pair));
            self.neighbours[high as usize].push((low, pair));
            pair
        });
        let (index, updated) = (self.top_mark() + low_mark - high_mark, &mut self.updated[pair as usize]);
        let trust = &mut self.probabilities[pair as usize * self.width..][..self.width];
        fade(trust, self.settings.decay.kept(*updated, time));
        learn(trust, index, self.settings.learning_rate);
        *updated = time.max(*updated);
    }

    fn stored(&self, pair: u32) -> (&[f64], f64) {
        let kept = self.settings.decay.kept(self.updated[pair as usize], self.now);
        (&self.probabilities[pair as usize * self.width..][..self.width], kept)
    }

    /// The trust of `from` in `to`, as of now.
    pub fn trust(&self, from: Agent, to: Agent, pair: u32) -> Vec<f64> {
        let (stored, kept) = self.stored(pair);
        let mut trust = stored.to_vec();
        if from > to {
            trust.reverse();
        }
        fade(&mut trust, kept);
        trust
    }

    /// The expectation of `values` under that trust, without making a copy of it.
    pub fn expect(&self, from: Agent, to: Agent, pair: u32, values: &[f64]) -> f64 {
        let (stored, kept) = self.stored(pair);
        let fresh: f64 = if from < to {
            stored.iter().zip(values).map(|(p, value)| p * value).sum()
        } else {
            stored.iter().rev().zip(values).map(|(p, value)| p * value).sum()
        };
        if kept < 1.0 { kept * fresh + (1.0 - kept) * values.iter().sum::<f64>() / self.width as f64 } else { fresh }
    }

    /// Whether some trust reads differently at this time than now.
    pub fn fades_by(&self, time: i64) -> bool {
        let oldest = self.updated.iter().flatten().min().copied();
        self.settings.decay.kept(oldest, Some(time)) < 1.0
    }
}
