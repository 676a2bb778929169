//! The matrix 𝒞 of direct trusts, kept only for pairs with a submission in common.

use std::collections::HashMap;

use crate::agent::{Agent, Assessment};
use crate::settings::PaasSettings;
use crate::trust::{Trust, difference_count, fade, learn};

/// The number of a pair of agents, in the order of their first meetings.
pub(crate) type Pair = u32;

/// An agent with whom another has a submission in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    pub agent: Agent,
    /// The pair that the two make.
    pub pair: Pair,
}

/// The direct trust between every two agents who have marked the same submission.
#[derive(Clone, Debug)]
pub(crate) struct DirectTrust {
    settings: PaasSettings,
    /// The length of one trust, 2M + 1.
    width: usize,
    /// The keys are (lower agent, higher agent).
    pairs: HashMap<(Agent, Agent), Pair>,
    /// For each pair in turn, the trust of the lower agent in the higher. The other way round is its mirror image.
    probabilities: Vec<f64>,
    /// For each pair, the time of its last update, if that is known.
    updated_at: Vec<Option<i64>>,
    /// One list for each agent.
    neighbours: Vec<Vec<Neighbour>>,
    /// The time that trusts are read at.
    pub now: Option<i64>,
}

impl DirectTrust {
    /// Starts with the teacher as the only agent.
    pub fn new(settings: PaasSettings, top_mark: usize) -> Self {
        Self {
            settings,
            width: difference_count(top_mark),
            pairs: HashMap::new(),
            probabilities: Vec::new(),
            updated_at: Vec::new(),
            neighbours: vec![Vec::new()],
            now: None,
        }
    }

    pub fn add_agent(&mut self) {
        self.neighbours.push(Vec::new());
    }

    pub fn top_mark(&self) -> usize {
        self.width / 2
    }

    pub fn neighbours_of(&self, agent: Agent) -> &[Neighbour] {
        &self.neighbours[agent as usize]
    }

    /// Two agents marked one submission: their trust fades up to `time`, and then learns the difference.
    pub fn observe(&mut self, first: Assessment, second: Assessment, time: Option<i64>) {
        let (lower, higher) = if first.agent < second.agent { (first, second) } else { (second, first) };
        let pair = self.find_or_add_pair(lower.agent, higher.agent) as usize;
        let observed_index = self.top_mark() + lower.mark - higher.mark;
        let updated_at = &mut self.updated_at[pair];
        let probabilities = &mut self.probabilities[pair * self.width..][..self.width];
        fade(probabilities, self.settings.decay.retained_share(*updated_at, time));
        learn(probabilities, observed_index, self.settings.learning_rate);
        *updated_at = time.max(*updated_at);
    }

    /// A new pair starts with the flat trust.
    fn find_or_add_pair(&mut self, lower: Agent, higher: Agent) -> Pair {
        *self.pairs.entry((lower, higher)).or_insert_with(|| {
            let pair = self.updated_at.len() as Pair;
            self.updated_at.push(None);
            self.probabilities.resize(self.updated_at.len() * self.width, 1.0 / self.width as f64);
            self.neighbours[lower as usize].push(Neighbour { agent: higher, pair });
            self.neighbours[higher as usize].push(Neighbour { agent: lower, pair });
            pair
        })
    }

    /// The trust of a pair's lower agent in its higher, as of its last update.
    fn stored(&self, pair: Pair) -> &[f64] {
        &self.probabilities[pair as usize * self.width..][..self.width]
    }

    /// The share of a pair's stored trust that is left by now.
    fn retained_share(&self, pair: Pair) -> f64 {
        self.settings.decay.retained_share(self.updated_at[pair as usize], self.now)
    }

    /// The trust of `from` in `to`, as of now. Nothing if they have no submission in common.
    pub fn between(&self, from: Agent, to: Agent) -> Option<Trust> {
        let &pair = self.pairs.get(&(from.min(to), from.max(to)))?;
        Some(self.of_pair(from, to, pair))
    }

    /// The trust of `from` in `to`, as of now, where their pair is known already.
    pub fn of_pair(&self, from: Agent, to: Agent, pair: Pair) -> Trust {
        let mut probabilities = self.stored(pair).to_vec();
        if from > to {
            probabilities.reverse();
        }
        fade(&mut probabilities, self.retained_share(pair));
        Trust(probabilities)
    }

    /// The expectation of `values`, one for each difference, under the trust of `from` in `to`. It makes no copy.
    pub fn expectation(&self, from: Agent, to: Agent, pair: Pair, values: &[f64]) -> f64 {
        let retained = self.retained_share(pair);
        let stored = self.stored(pair);
        let under_stored: f64 = if from < to {
            stored.iter().zip(values).map(|(probability, value)| probability * value).sum()
        } else {
            stored.iter().rev().zip(values).map(|(probability, value)| probability * value).sum()
        };
        if retained < 1.0 {
            // A faded trust is a mixture of the stored one and the flat one.
            retained * under_stored + (1.0 - retained) * values.iter().sum::<f64>() / self.width as f64
        } else {
            under_stored
        }
    }

    /// Whether any trust has begun to fade by this time.
    pub fn fades_by(&self, time: i64) -> bool {
        let oldest = self.updated_at.iter().flatten().min().copied();
        self.settings.decay.retained_share(oldest, Some(time)) < 1.0
    }
}
