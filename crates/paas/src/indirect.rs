//! Eq. 7: the teacher's trust in students with whom the teacher has no submission in common.
//!
//! Round 0 holds the direct trusts. Round k gives each other student the best of their own round k − 1 and of each
//! neighbour's extended by one step. Two opposite biases can cancel, so this is no shortest path: a step must be
//! strictly better, the rounds are capped, and of equal steps the one from the first name wins.
//!
//! Every round is kept. A change then recomputes only what depends on it, and gives what a fresh start would.

use std::sync::Arc;

use crate::direct::{Agent, DirectTrust, TEACHER};
use crate::trust::Trust;

/// One step of a path from the teacher.
#[derive(Debug)]
pub(crate) struct Link {
    pub agent: Agent,
    pub before: Option<Arc<Link>>,
    pub trust: Trust,
    pub information: f64,
    distance: i64,
    onward: Vec<f64>,
}

impl Link {
    fn new(agent: Agent, before: Option<Arc<Self>>, trust: Trust) -> Arc<Self> {
        let (distance, onward) = (comparable(trust.distance()), trust.onward_distances());
        Arc::new(Self { agent, before, information: trust.information(), trust, distance, onward })
    }

    fn comes_from(&self, link: &Arc<Self>) -> bool {
        self.before.as_ref().is_some_and(|before| Arc::ptr_eq(before, link))
    }
}

/// Rounded, so that distances that are equal on paper compare as equal.
fn comparable(distance: f64) -> i64 {
    (distance * 1e9 + 0.37) as i64
}

type Round = Vec<Option<Arc<Link>>>;

fn same(a: &Option<Arc<Link>>, b: &Option<Arc<Link>>) -> bool {
    a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
}

/// A set of agents that is cleared in the time of its size.
#[derive(Clone, Debug, Default)]
struct Agents {
    members: Vec<Agent>,
    is_member: Vec<bool>,
}

impl Agents {
    fn insert(&mut self, agent: Agent) {
        if self.is_member.len() <= agent as usize {
            self.is_member.resize(agent as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_member[agent as usize], true) {
            self.members.push(agent);
        }
    }

    fn contains(&self, agent: Agent) -> bool {
        self.is_member.get(agent as usize) == Some(&true)
    }

    fn clear(&mut self) {
        self.members.drain(..).for_each(|agent| self.is_member[agent as usize] = false);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct IndirectTrust {
    rounds: Vec<Round>,
    ignorance: i64,
    /// Agents one of whose direct trusts has changed since the last settling, and those whose trust with the teacher has.
    touched: Agents,
    met_teacher: Agents,
    stale: Agents,
}

impl IndirectTrust {
    pub fn new(rounds: usize, top_mark: usize) -> Self {
        let (ignorance, (touched, met_teacher, stale)) = (Trust::ignorance(top_mark).distance(), Default::default());
        Self { rounds: vec![Vec::new(); rounds + 1], ignorance: comparable(ignorance), touched, met_teacher, stale }
    }

    pub fn get(&self, agent: Agent) -> Option<&Arc<Link>> {
        self.rounds.last()?.get(agent as usize)?.as_ref()
    }

    /// Notes that the direct trust between two agents has changed.
    pub fn touch(&mut self, a: Agent, b: Agent) {
        if a.min(b) == TEACHER {
            self.met_teacher.insert(a.max(b));
        } else {
            self.touched.insert(a);
            self.touched.insert(b);
        }
    }

    /// Brings every round up to date.
    pub fn settle(&mut self, direct: &DirectTrust, names: &[String]) {
        self.rounds.iter_mut().for_each(|round| round.resize(names.len(), None));
        let mut changed = self.met_teacher.members.clone();
        for &agent in &changed {
            let trust = direct.pair(TEACHER, agent).map(|pair| Trust(direct.trust(TEACHER, agent, pair)));
            self.rounds[0][agent as usize] = trust.map(|trust| Link::new(agent, None, trust));
        }
        for k in 1..self.rounds.len() {
            let (earlier, later) = self.rounds.split_at_mut(k);
            let (previous, current) = (&earlier[k - 1], &mut later[0]);
            self.touched.members.iter().chain(&changed).for_each(|&agent| self.stale.insert(agent));
            for &(neighbour, _) in changed.iter().flat_map(|&agent| &direct.neighbours[agent as usize]) {
                if earlier[0][neighbour as usize].is_none() && neighbour != TEACHER {
                    self.stale.insert(neighbour);
                }
            }
            changed.clear();
            for &agent in &self.stale.members {
                let (own, old) = (&previous[agent as usize], &current[agent as usize]);
                let bar = own.as_ref().map_or(self.ignorance, |link| link.distance);
                let is_direct = earlier[0][agent as usize].is_some();
                let step = if is_direct { None } else { best_step(agent, bar, earlier, direct, names) };
                let new = step.map_or_else(
                    || own.clone(),
                    |(from, pair)| Some(extend(from, agent, pair, direct, old, self.touched.contains(agent))),
                );
                if !same(&new, old) {
                    current[agent as usize] = new;
                    changed.push(agent);
                }
            }
            self.stale.clear();
        }
        self.touched.clear();
        self.met_teacher.clear();
    }
}

/// Eq. 4 over the neighbours: the step that comes closest to agreement, if any gets under `bar`.
fn best_step<'a>(
    agent: Agent,
    bar: i64,
    earlier: &'a [Round],
    direct: &DirectTrust,
    names: &[String],
) -> Option<(&'a Arc<Link>, u32)> {
    let (previous, before) = (earlier.last()?, earlier.len().checked_sub(2).map(|k| &earlier[k]));
    let mut best: Option<(i64, &Arc<Link>, u32)> = None;
    for &(neighbour, pair) in &direct.neighbours[agent as usize] {
        let entry = &previous[neighbour as usize];
        // A neighbour who did not improve in the last round has made this offer already.
        let Some(link) = entry.as_ref().filter(|_| before.is_none_or(|round| !same(&round[neighbour as usize], entry)))
        else {
            continue;
        };
        let distance = comparable(direct.expect(neighbour, agent, pair, &link.onward));
        let name = |agent: Agent| &names[agent as usize];
        if distance < bar
            && best.is_none_or(|(least, other, _)| (distance, name(neighbour)) < (least, name(other.agent)))
        {
            best = Some((distance, link, pair));
        }
    }
    best.map(|(_, link, pair)| (link, pair))
}

/// Keeps the old link where nothing about it has changed, so that nothing behind it is recomputed.
fn extend(
    from: &Arc<Link>,
    agent: Agent,
    pair: u32,
    direct: &DirectTrust,
    old: &Option<Arc<Link>>,
    touched: bool,
) -> Arc<Link> {
    let old = old.as_ref().filter(|old| old.comes_from(from));
    if let Some(old) = old.filter(|_| !touched) {
        return Arc::clone(old);
    }
    let trust = from.trust.combine(&direct.trust(from.agent, agent, pair));
    old.filter(|old| old.trust == trust).map_or_else(|| Link::new(agent, Some(Arc::clone(from)), trust), Arc::clone)
}
