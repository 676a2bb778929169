//! A class that is updated as each review arrives.

use std::collections::HashMap;

use crate::direct::{Agent, DirectTrust, TEACHER};
use crate::indirect::IndirectTrust;
use crate::opinion::Prediction;
use crate::settings::{MAX_TOP_MARK, Paas, Ties};
use crate::trust::{Trust, TrustPath};

/// Who gives a mark. A name converts into a student.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grader<'a> {
    /// The one whose marks are to be predicted.
    Teacher,
    /// Anyone else.
    Student(&'a str),
}

impl<'a> From<&'a str> for Grader<'a> {
    fn from(name: &'a str) -> Self {
        Self::Student(name)
    }
}

/// Why a mark was not taken. The classroom stays as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The top mark is 0 or above 100.
    #[error("the top mark must be from 1 to {MAX_TOP_MARK}, not {0}")]
    TopMark(usize),
    /// The mark is above the top mark.
    #[error("mark {0} is above the top mark")]
    OffScale(usize),
    /// This grader has marked this submission before. Trust cannot unlearn, so replay the corrected reviews.
    #[error("that grader has already marked `{0}`")]
    Twice(String),
}

/// Trusts and predictions that follow each new mark. An update touches only the trusts that it changes.
#[derive(Clone, Debug)]
pub struct Classroom {
    ties: Ties,
    direct: DirectTrust,
    indirect: IndirectTrust,
    names: Vec<String>,
    agents: HashMap<String, Agent>,
    submissions: HashMap<String, usize>,
    marks: Vec<Vec<(Agent, usize)>>,
}

impl Paas {
    /// An empty classroom with marks from 0 to `top_mark`.
    pub fn classroom(&self, top_mark: usize) -> Result<Classroom, Error> {
        if !(1..=MAX_TOP_MARK).contains(&top_mark) {
            return Err(Error::TopMark(top_mark));
        }
        Ok(Classroom {
            ties: self.settings.ties,
            direct: DirectTrust::new(self.settings, top_mark),
            indirect: IndirectTrust::new(self.settings.rounds, top_mark),
            names: vec![String::new()],
            agents: HashMap::new(),
            submissions: HashMap::new(),
            marks: Vec::new(),
        })
    }
}

impl Classroom {
    /// Takes one mark, and updates the direct and the indirect trusts.
    ///
    /// With a `time`, the trusts that the mark changes first decay up to then. The rest wait for
    /// [`advance_to`](Self::advance_to).
    pub fn add<'a>(
        &mut self,
        submission: &str,
        grader: impl Into<Grader<'a>>,
        mark: usize,
        time: Option<i64>,
    ) -> Result<(), Error> {
        if mark > self.direct.top_mark() {
            return Err(Error::OffScale(mark));
        }
        let agent = match grader.into() {
            Grader::Teacher => TEACHER,
            Grader::Student(name) => self.enrol(name),
        };
        let index = self.submissions.get(submission).copied().unwrap_or(self.marks.len());
        if index == self.marks.len() {
            self.submissions.insert(submission.to_owned(), index);
        } else if self.marks[index].iter().any(|&(other, _)| other == agent) {
            return Err(Error::Twice(submission.to_owned()));
        }
        self.record(index, agent, mark, time);
        self.settle();
        Ok(())
    }

    /// Lets every trust decay up to `time`.
    pub fn advance_to(&mut self, time: i64) {
        if Some(time) > self.direct.now && self.direct.fades_by(time) {
            for student in 1..self.names.len() as Agent {
                self.indirect.touch(student, student);
                self.indirect.touch(TEACHER, student);
            }
        }
        self.direct.now = self.direct.now.max(Some(time));
        self.settle();
    }

    /// What the teacher would give, or has given. Nothing for a submission with no mark.
    pub fn predict(&self, submission: &str) -> Option<Prediction> {
        self.submissions.get(submission).map(|&index| self.predict_at(index))
    }

    /// The teacher's trust in a student and the path behind it. Nothing while no path says more than ignorance.
    pub fn trust_in(&self, student: &str) -> Option<TrustPath> {
        let link = self.indirect.get(*self.agents.get(student)?)?;
        let steps = std::iter::successors(link.before.as_deref(), |step| step.before.as_deref());
        let mut via: Vec<String> = steps.map(|step| self.names[step.agent as usize].clone()).collect();
        via.reverse();
        Some(TrustPath { trust: link.trust.clone(), via })
    }

    /// The direct trust of one grader in another, if they have marked a submission in common.
    pub fn direct_trust<'a>(&self, from: impl Into<Grader<'a>>, to: impl Into<Grader<'a>>) -> Option<Trust> {
        let agent = |grader: Grader<'_>| match grader {
            Grader::Teacher => Some(TEACHER),
            Grader::Student(name) => self.agents.get(name).copied(),
        };
        let (from, to) = (agent(from.into())?, agent(to.into())?);
        Some(Trust(self.direct.trust(from, to, self.direct.pair(from, to)?)))
    }

    pub(crate) fn enrol(&mut self, name: &str) -> Agent {
        self.agents.get(name).copied().unwrap_or_else(|| {
            let agent = self.names.len() as Agent;
            self.agents.insert(name.to_owned(), agent);
            self.names.push(name.to_owned());
            self.direct.neighbours.push(Vec::new());
            agent
        })
    }

    /// Updates the direct trusts alone; [`settle`](Self::settle) does the rest.
    pub(crate) fn record(&mut self, submission: usize, agent: Agent, mark: usize, time: Option<i64>) {
        if self.marks.len() <= submission {
            self.marks.resize(submission + 1, Vec::new());
        }
        for &earlier in &self.marks[submission] {
            self.direct.observe(earlier, (agent, mark), time);
            self.indirect.touch(earlier.0, agent);
        }
        self.marks[submission].push((agent, mark));
    }

    pub(crate) fn settle(&mut self) {
        self.indirect.settle(&self.direct, &self.names);
    }

    pub(crate) fn predict_at(&self, submission: usize) -> Prediction {
        let (marks, top) = (&self.marks[submission], self.direct.top_mark());
        if let Some(&(_, mark)) = marks.iter().find(|&&(agent, _)| agent == TEACHER) {
            return Prediction::certain(mark, top);
        }
        let opinions = marks.iter().map(|&(agent, mark)| (mark, self.indirect.get(agent).map(|link| &**link)));
        Prediction::from_opinions(opinions, top, self.ties)
    }
}
