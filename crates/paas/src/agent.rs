//! Agents, as the paper calls those who give marks: the teacher and the students.

/// The teacher is agent 0, and the students follow in the order of their enrolment.
pub(crate) type Agent = u32;
pub(crate) const TEACHER: Agent = 0;

/// The mark that one agent gave to a submission.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    pub agent: Agent,
    pub mark: usize,
}

/// A set of agents that is listed and cleared in the time of its size, and not of the class's.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgentSet {
    members: Vec<Agent>,
    is_member: Vec<bool>,
}

impl AgentSet {
    pub fn insert(&mut self, agent: Agent) {
        let index = agent as usize;
        if self.is_member.len() <= index {
            self.is_member.resize(index + 1, false);
        }
        if !self.is_member[index] {
            self.is_member[index] = true;
            self.members.push(agent);
        }
    }

    pub fn contains(&self, agent: Agent) -> bool {
        self.is_member.get(agent as usize) == Some(&true)
    }

    /// The agents, in the order of their insertion.
    pub fn members(&self) -> &[Agent] {
        &self.members
    }

    pub fn clear(&mut self) {
        for agent in self.members.drain(..) {
            self.is_member[agent as usize] = false;
        }
    }
}
