//! Eq. 7: the teacher's trust in students with whom the teacher has no submission in common.
//!
//! Round 0 holds the direct trusts. Round k gives each other student the best of their own round k − 1 and of each
//! neighbour's extended by one step. Two opposite biases can cancel, so this is no shortest path: a step must be
//! strictly better, the rounds are capped, and of equal steps the one from the first name wins.
//!
//! Every round is kept. A change then recomputes only what depends on it, and gives what a fresh start would.

use std::sync::Arc;

use crate::agent::{Agent, AgentSet, TEACHER};
use crate::direct::{DirectTrust, Pair};
use crate::path::{Path, RoundedDistance, is_same};
use crate::trust::Trust;

/// For each agent, the best path to them so far.
type Round = Vec<Option<Arc<Path>>>;

/// The best path from the teacher to each student.
#[derive(Clone, Debug)]
pub(crate) struct IndirectTrust {
    rounds: Vec<Round>,
    /// The distance of the flat trust, which a path must beat.
    ignorance_distance: RoundedDistance,
    /// The students whose direct trust with the teacher has changed since the last update.
    changed_with_teacher: AgentSet,
    /// The students whose direct trust with another student has changed since the last update.
    changed_with_student: AgentSet,
    /// The students to recompute in the round at hand. It is kept between rounds only to reuse the memory.
    stale: AgentSet,
}

impl IndirectTrust {
    pub fn new(rounds: usize, top_mark: usize) -> Self {
        Self {
            rounds: vec![Vec::new(); rounds + 1],
            ignorance_distance: RoundedDistance::new(Trust::ignorance(top_mark).distance()),
            changed_with_teacher: AgentSet::default(),
            changed_with_student: AgentSet::default(),
            stale: AgentSet::default(),
        }
    }

    /// The best path to a student, as of the last [`update`](Self::update).
    pub fn path_to(&self, student: Agent) -> Option<&Path> {
        self.rounds.last()?.get(student as usize)?.as_deref()
    }

    /// Notes that the direct trust between two agents has changed.
    pub fn note_change(&mut self, first: Agent, second: Agent) {
        if first == TEACHER {
            self.changed_with_teacher.insert(second);
        } else if second == TEACHER {
            self.changed_with_teacher.insert(first);
        } else {
            self.changed_with_student.insert(first);
            self.changed_with_student.insert(second);
        }
    }

    /// Notes that every direct trust of a student has changed.
    pub fn note_change_with_everyone(&mut self, student: Agent) {
        self.changed_with_student.insert(student);
        self.changed_with_teacher.insert(student);
    }

    /// Brings every round up to date with the noted changes. `names` has one name for each agent.
    pub fn update(&mut self, direct: &DirectTrust, names: &[String]) {
        for round in &mut self.rounds {
            round.resize(names.len(), None);
        }
        // The students whose path changed in the round before.
        let mut changed = self.changed_with_teacher.members().to_vec();
        for &student in &changed {
            let trust = direct.between(TEACHER, student);
            self.rounds[0][student as usize] = trust.map(|trust| Path::new(student, None, trust));
        }
        for round in 1..self.rounds.len() {
            self.find_stale(&changed, direct);
            changed.clear();
            for &student in self.stale.members() {
                let path = self.best_path(round, student, direct, names);
                let slot = &mut self.rounds[round][student as usize];
                if !is_same(path.as_ref(), slot.as_ref()) {
                    *slot = path;
                    changed.push(student);
                }
            }
            self.stale.clear();
        }
        self.changed_with_student.clear();
        self.changed_with_teacher.clear();
    }

    fn path_in(&self, round: usize, agent: Agent) -> Option<&Arc<Path>> {
        self.rounds[round][agent as usize].as_ref()
    }

    fn has_met_teacher(&self, student: Agent) -> bool {
        self.path_in(0, student).is_some()
    }

    /// Collects the students whose path may change in a round, given those whose path changed in the round before.
    fn find_stale(&mut self, changed: &[Agent], direct: &DirectTrust) {
        for &student in self.changed_with_student.members().iter().chain(changed) {
            self.stale.insert(student);
        }
        for neighbour in changed.iter().flat_map(|&student| direct.neighbours_of(student)) {
            if !self.has_met_teacher(neighbour.agent) && neighbour.agent != TEACHER {
                self.stale.insert(neighbour.agent);
            }
        }
    }

    /// Eq. 7 for one student in one round. A direct trust is never replaced.
    fn best_path(&self, round: usize, student: Agent, direct: &DirectTrust, names: &[String]) -> Option<Arc<Path>> {
        let step = if self.has_met_teacher(student) { None } else { self.best_step(round, student, direct, names) };
        match step {
            Some(step) => Some(self.take_step(round, student, &step, direct)),
            None => self.path_in(round - 1, student).cloned(),
        }
    }

    /// Eq. 4 over the neighbours: the step that comes closest to agreement, if any beats the student's path so far.
    fn best_step(&self, round: usize, student: Agent, direct: &DirectTrust, names: &[String]) -> Option<Step<'_>> {
        let previous_round = &self.rounds[round - 1];
        let round_before_that = round.checked_sub(2).map(|round| &self.rounds[round]);
        let to_beat = previous_round[student as usize].as_ref().map_or(self.ignorance_distance, |path| path.distance);

        let mut best: Option<Step<'_>> = None;
        for neighbour in direct.neighbours_of(student) {
            let index = neighbour.agent as usize;
            let Some(prefix) = &previous_round[index] else { continue };
            // A neighbour whose path did not improve in the previous round has been tried with it already.
            if round_before_that.is_some_and(|paths| is_same(paths[index].as_ref(), Some(prefix))) {
                continue;
            }
            let distance = direct.expectation(neighbour.agent, student, neighbour.pair, &prefix.onward_distances);
            let step = Step { prefix, pair: neighbour.pair, distance: RoundedDistance::new(distance) };
            if step.distance < to_beat && best.as_ref().is_none_or(|best| step.is_better_than(best, names)) {
                best = Some(step);
            }
        }
        best
    }

    /// The path that ends in this step. It is the round's old path if that is no different, so that nothing behind it
    /// is recomputed.
    fn take_step(&self, round: usize, student: Agent, step: &Step<'_>, direct: &DirectTrust) -> Arc<Path> {
        let same_route = self.path_in(round, student).filter(|old| old.extends(step.prefix));
        if let Some(old) = same_route
            && !self.changed_with_student.contains(student)
        {
            return Arc::clone(old);
        }
        let last_trust = direct.of_pair(step.prefix.student, student, step.pair);
        let trust = step.prefix.trust.combine(&last_trust);
        match same_route {
            Some(old) if old.trust == trust => Arc::clone(old),
            _ => Path::new(student, Some(Arc::clone(step.prefix)), trust),
        }
    }
}

/// A way to reach a student: the path to a neighbour, and then the direct trust between the two.
struct Step<'a> {
    prefix: &'a Arc<Path>,
    pair: Pair,
    /// The distance to agreement of the whole path.
    distance: RoundedDistance,
}

impl Step<'_> {
    /// Closer to agreement, or as close and through a neighbour whose name sorts first.
    fn is_better_than(&self, other: &Self, names: &[String]) -> bool {
        let neighbour_name = |step: &Self| &names[step.prefix.student as usize];
        self.distance.cmp(&other.distance).then_with(|| neighbour_name(self).cmp(neighbour_name(other))).is_lt()
    }
}
