//! A class that is updated as each review arrives.

use std::collections::HashMap;

use crate::agent::{Agent, Assessment, TEACHER};
use crate::direct::DirectTrust;
use crate::indirect::IndirectTrust;
use crate::opinion::{Opinion, Prediction};
use crate::settings::{MAX_TOP_MARK, PaasSettings, Ties};
use crate::trust::{Trust, TrustPath};

/// Who gives a mark. A name converts into a student.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grader<'a> {
    /// The grader whose marks are to be predicted.
    Teacher,
    /// A student, by name.
    Student(&'a str),
}

impl<'a> From<&'a str> for Grader<'a> {
    fn from(name: &'a str) -> Self {
        Self::Student(name)
    }
}

/// Why a classroom could not be opened, or did not take a mark. A classroom that refuses a mark stays as it was.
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
///
/// [`Paas::classroom`](crate::Paas::classroom) opens one.
#[derive(Clone, Debug)]
pub struct Classroom {
    ties: Ties,
    direct: DirectTrust,
    indirect: IndirectTrust,
    /// Each agent's name. The teacher's is empty.
    names: Vec<String>,
    agent_by_name: HashMap<String, Agent>,
    /// Each submission's index in `assessments`.
    submission_by_name: HashMap<String, usize>,
    /// For each submission, its marks in the order of their arrival.
    assessments: Vec<Vec<Assessment>>,
}

impl Classroom {
    pub(crate) fn new(settings: PaasSettings, top_mark: usize) -> Result<Self, Error> {
        if !(1..=MAX_TOP_MARK).contains(&top_mark) {
            return Err(Error::TopMark(top_mark));
        }
        Ok(Self {
            ties: settings.ties,
            direct: DirectTrust::new(settings, top_mark),
            indirect: IndirectTrust::new(settings.rounds, top_mark),
            names: vec![String::new()],
            agent_by_name: HashMap::new(),
            submission_by_name: HashMap::new(),
            assessments: Vec::new(),
        })
    }

    /// Takes one mark, and updates the direct and the indirect trusts.
    ///
    /// With a `time`, the trusts that the mark changes first decay up to then. The rest wait for
    /// [`advance_to`](Self::advance_to).
    ///
    /// # Errors
    /// The mark is above the top mark, or this grader has marked this submission before.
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
        let index = match self.submission_by_name.get(submission) {
            Some(&index) if self.mark_by(agent, index).is_some() => return Err(Error::Twice(submission.to_owned())),
            Some(&index) => index,
            None => {
                let index = self.assessments.len();
                self.submission_by_name.insert(submission.to_owned(), index);
                index
            }
        };
        self.record(index, Assessment { agent, mark }, time);
        self.update_paths();
        Ok(())
    }

    /// Lets every trust decay up to `time`.
    pub fn advance_to(&mut self, time: i64) {
        if Some(time) > self.direct.now && self.direct.fades_by(time) {
            for student in TEACHER + 1..self.names.len() as Agent {
                self.indirect.note_change_with_everyone(student);
            }
        }
        self.direct.now = self.direct.now.max(Some(time));
        self.update_paths();
    }

    /// What the teacher would give, or has given. Nothing for a submission with no mark.
    pub fn predict(&self, submission: &str) -> Option<Prediction> {
        self.submission_by_name.get(submission).map(|&index| self.predict_at(index))
    }

    /// The teacher's trust in a student and the path behind it. Nothing while no path says more than ignorance.
    pub fn trust_in(&self, student: &str) -> Option<TrustPath> {
        let agent = self.find_agent(Grader::Student(student))?;
        let path = self.indirect.path_to(agent)?;
        let via = path.intermediaries().into_iter().map(|agent| self.names[agent as usize].clone()).collect();
        Some(TrustPath { trust: path.trust.clone(), via })
    }

    /// The direct trust of one grader in another, if they have marked a submission in common.
    pub fn direct_trust<'a>(&self, from: impl Into<Grader<'a>>, to: impl Into<Grader<'a>>) -> Option<Trust> {
        let from = self.find_agent(from.into())?;
        let to = self.find_agent(to.into())?;
        self.direct.between(from, to)
    }

    fn find_agent(&self, grader: Grader<'_>) -> Option<Agent> {
        match grader {
            Grader::Teacher => Some(TEACHER),
            Grader::Student(name) => self.agent_by_name.get(name).copied(),
        }
    }

    fn mark_by(&self, agent: Agent, submission: usize) -> Option<usize> {
        let assessment = self.assessments[submission].iter().find(|assessment| assessment.agent == agent)?;
        Some(assessment.mark)
    }

    /// The agent of the student with this name, who is added if they are new.
    pub(crate) fn enrol(&mut self, name: &str) -> Agent {
        if let Some(&agent) = self.agent_by_name.get(name) {
            return agent;
        }
        let agent = self.names.len() as Agent;
        self.agent_by_name.insert(name.to_owned(), agent);
        self.names.push(name.to_owned());
        self.direct.add_agent();
        agent
    }

    /// Stores a mark and updates the direct trusts. The indirect ones wait for [`update_paths`](Self::update_paths).
    pub(crate) fn record(&mut self, submission: usize, assessment: Assessment, time: Option<i64>) {
        if self.assessments.len() <= submission {
            self.assessments.resize(submission + 1, Vec::new());
        }
        for &earlier in &self.assessments[submission] {
            self.direct.observe(earlier, assessment, time);
            self.indirect.note_change(earlier.agent, assessment.agent);
        }
        self.assessments[submission].push(assessment);
    }

    /// Brings the indirect trusts up to date with the direct ones.
    pub(crate) fn update_paths(&mut self) {
        self.indirect.update(&self.direct, &self.names);
    }

    /// The prediction for the submission that was recorded with this index.
    pub(crate) fn predict_at(&self, submission: usize) -> Prediction {
        let top_mark = self.direct.top_mark();
        if let Some(mark) = self.mark_by(TEACHER, submission) {
            return Prediction::certain(mark, top_mark);
        }
        let opinion = |&Assessment { agent, mark }: &Assessment| Opinion { mark, path: self.indirect.path_to(agent) };
        Prediction::from_opinions(self.assessments[submission].iter().map(opinion), top_mark, self.ties)
    }
}
