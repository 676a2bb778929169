//! The whole course at one revision.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_core::Records;
use gradus_core::records::{Assignment, Id, Weighting};
use gradus_store::{AssignmentKey, Decision, Entry, Import, ImportedAssignment, Revision, WorkKey};

use super::contents::AssignmentState;
use super::layout::{Joins, Layout};
use super::pulls::replaced_pulls;
use super::taken_back::TakenBack;
use crate::error::{CourseError, Result};

/// An import that has not been removed, or replaced by a later pull.
#[derive(Clone, Copy)]
pub(crate) struct LiveImport<'a> {
    pub entry: &'a Entry,
    pub import: &'a Import,
}

/// A course's entries, and what they add up to. A clone shares the large parts.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    entries: Vec<Arc<Entry>>,
    taken_back: Arc<TakenBack>,
    replaced_pulls: BTreeSet<Revision>,
    joins: Joins,
    dormant: BTreeMap<AssignmentKey, String>,
    course_step: Option<f64>,
    standard: Option<Id>,
    weighting: Weighting,
    /// The people alone, with no assignment.
    people: Arc<Records>,
    assignments: BTreeMap<AssignmentKey, AssignmentState>,
}

impl State {
    fn of(entries: Vec<Arc<Entry>>) -> Self {
        let taken_back = TakenBack::among(&entries);
        let Layout { joins, headings, dormant, course_step } = Layout::of(&entries, &taken_back);
        let mut state = Self {
            entries: Vec::new(),
            replaced_pulls: replaced_pulls(&entries, &taken_back),
            taken_back: Arc::new(taken_back),
            joins,
            dormant,
            course_step,
            standard: None,
            weighting: Weighting::default(),
            people: Arc::default(),
            assignments: headings.into_iter().map(|heading| (heading.key, AssignmentState::new(heading))).collect(),
        };
        for entry in entries {
            state.add_contents(entry);
        }
        state
    }

    /// The state after more entries.
    pub fn followed_by(&self, later: impl IntoIterator<Item = Entry>) -> Self {
        let later: Vec<Arc<Entry>> = later.into_iter().map(Arc::new).collect();
        let keeps_layout =
            |entry: &Arc<Entry>| entry.decision.work().is_some() || matches!(entry.decision, Decision::Publish { .. });
        if !later.iter().all(keeps_layout) {
            return Self::of([&self.entries[..], &later].concat());
        }
        // Typing a grade must not wait for a large class's imports to be laid over each other again.
        let mut state = self.clone();
        for entry in later {
            state.add_contents(entry);
        }
        state
    }

    /// The state as it was at an earlier revision.
    pub fn at(&self, revision: Revision) -> Self {
        Self::of(self.entries.iter().take_while(|entry| entry.revision <= revision).cloned().collect())
    }

    fn add_contents(&mut self, entry: Arc<Entry>) {
        if self.counts(entry.revision) {
            match &entry.decision {
                Decision::Import(import) => self.add_import(entry.revision, import),
                Decision::Moderate { standard } => self.standard.clone_from(standard),
                Decision::Weigh { weights, reviewing_share, reviews_each } => {
                    let name = |key: AssignmentKey| Some(self.assignments.get(&key)?.heading.name.clone());
                    self.weighting.weights =
                        weights.iter().filter_map(|&(key, weight)| Some((name(key)?, weight))).collect();
                    self.weighting.reviewing_share = *reviewing_share;
                    self.weighting.reviews_each = *reviews_each;
                }
                Decision::Strike { grader, works } => {
                    for work in works {
                        if self.is_in_force_for(entry.revision, work)
                            && let Some(assignment) = self.assignments.get_mut(&self.joins.root(work.assignment))
                        {
                            assignment.add_struck(&work.submission, grader);
                        }
                    }
                }
                Decision::Publish { publication, .. } => {
                    let excepted: BTreeSet<&WorkKey> = self.taken_back.exceptions(entry.revision).iter().collect();
                    for (work, published) in publication.grades.iter().filter(|(work, _)| !excepted.contains(work)) {
                        if let Some(assignment) = self.assignments.get_mut(&self.joins.root(work.assignment)) {
                            assignment.add_published(&work.submission, published, publication.scale);
                        }
                    }
                }
                other => {
                    if let Some(work) = other.work()
                        && let Some(assignment) = self.assignments.get_mut(&self.joins.root(work.assignment))
                    {
                        assignment.follow(&work.submission, other);
                    }
                }
            }
        }
        self.entries.push(entry);
    }

    fn add_import(&mut self, revision: Revision, import: &Import) {
        let people = &mut Arc::make_mut(&mut self.people).people;
        for (id, person) in &import.people {
            people.entry(Arc::clone(id)).or_default().update(person);
        }
        for part in &import.assignments {
            let root = self.joins.root(part.key);
            let exceptions = self.taken_back.exceptions(revision).iter();
            let here = exceptions.filter(|work| self.joins.root(work.assignment) == root);
            let excepted: BTreeSet<&str> = here.map(|work| &*work.submission).collect();
            if let Some(assignment) = self.assignments.get_mut(&root) {
                assignment.add_import(part, &excepted);
            }
        }
    }

    pub fn revision(&self) -> Revision {
        self.entries.last().map_or(0, |entry| entry.revision)
    }

    /// The earliest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().map(|entry| &**entry)
    }

    /// The entries after a revision, the latest first.
    pub fn entries_since(&self, revision: Revision) -> impl Iterator<Item = &Entry> {
        self.entries().rev().take_while(move |entry| entry.revision > revision)
    }

    pub fn entry(&self, revision: Revision) -> Option<&Entry> {
        let index = self.entries.binary_search_by_key(&revision, |entry| entry.revision).ok()?;
        Some(&self.entries[index])
    }

    /// The decision that an entry is about: its own or, through any chain of take-backs, the one at the start.
    pub fn original<'a>(&'a self, mut entry: &'a Entry) -> &'a Entry {
        while let Decision::TakeBack { revision, .. } = entry.decision
            && let Some(earlier) = self.entry(revision).filter(|earlier| earlier.revision < entry.revision)
        {
            entry = earlier;
        }
        entry
    }

    /// Whether a decision has not been taken back as a whole.
    pub fn is_in_force(&self, revision: Revision) -> bool {
        self.taken_back.is_in_force(revision)
    }

    /// Whether a decision is in force, and is no pull that a later one replaces.
    fn counts(&self, revision: Revision) -> bool {
        self.is_in_force(revision) && !self.replaced_pulls.contains(&revision)
    }

    /// Whether a decision has been taken back neither as a whole nor for this submission.
    pub fn is_in_force_for(&self, revision: Revision, work: &WorkKey) -> bool {
        let is_excepted = self.taken_back.exceptions(revision).iter().any(|other| self.is_same_work(other, work));
        self.is_in_force(revision) && !is_excepted
    }

    /// Whether two keys stand for one submission, as they may after a join.
    pub fn is_same_work(&self, first: &WorkKey, second: &WorkKey) -> bool {
        first.submission == second.submission && self.joins.root(first.assignment) == self.joins.root(second.assignment)
    }

    /// In the order in which they first came.
    pub fn assignments(&self) -> impl DoubleEndedIterator<Item = &AssignmentState> + Clone {
        self.assignments.values()
    }

    /// The assignment that has this key, or that it has been joined to, if the course has it now.
    pub fn by_key(&self, key: AssignmentKey) -> Option<&AssignmentState> {
        self.assignments.get(&self.joins.root(key))
    }

    pub fn by_name(&self, name: &str) -> Option<&AssignmentState> {
        self.assignments().find(|assignment| assignment.heading.name == name)
    }

    /// The assignment of this name, which a caller takes to exist.
    pub fn require(&self, name: &str) -> Result<&AssignmentState> {
        self.by_name(name).ok_or_else(|| CourseError::no_assignment(name))
    }

    /// The key of a submission that a caller takes to exist.
    pub fn require_work(&self, assignment: &str, submission: &str) -> Result<WorkKey> {
        let work = self.require(assignment)?.work_key(submission);
        work.ok_or_else(|| CourseError::no_submission(assignment, submission))
    }

    /// The name of an assignment that went with its imports, and would come back with one.
    pub fn dormant_name(&self, key: AssignmentKey) -> Option<&str> {
        self.dormant.get(&key).map(String::as_str)
    }

    /// The step of the assignments that have none of their own.
    pub fn course_step(&self) -> Option<f64> {
        self.course_step
    }

    /// The highest key that any import, removed ones too, has given to an assignment. It is 0 before the first.
    pub fn last_key(&self) -> AssignmentKey {
        let keys = self.all_imports().flat_map(|import| &import.assignments).map(|part| part.key);
        keys.max().unwrap_or(AssignmentKey(0))
    }

    /// Every import, removed ones too, the earliest first.
    pub fn all_imports(&self) -> impl DoubleEndedIterator<Item = &Import> {
        self.entries().filter_map(|entry| match &entry.decision {
            Decision::Import(import) => Some(&**import),
            _ => None,
        })
    }

    /// The earliest first.
    pub fn live_imports(&self) -> impl DoubleEndedIterator<Item = LiveImport<'_>> {
        self.entries().filter_map(|entry| match &entry.decision {
            Decision::Import(import) if self.counts(entry.revision) => Some(LiveImport { entry, import }),
            _ => None,
        })
    }

    /// What each import that has not been removed brought to an assignment.
    pub fn parts_of(&self, key: AssignmentKey) -> impl Iterator<Item = &ImportedAssignment> {
        let parts = self.live_imports().flat_map(|live| &live.import.assignments);
        parts.filter(move |part| self.joins.root(part.key) == key)
    }

    /// The people, with no assignment.
    pub fn people(&self) -> &Records {
        &self.people
    }

    /// What to call a submission. Nothing if the course does not have it now.
    pub fn title(&self, work: &WorkKey) -> Option<String> {
        let submission = self.by_key(work.assignment)?.imported.submissions.get(&work.submission)?;
        Some(self.people.submission_title(&work.submission, submission))
    }

    /// Everything that grading starts from.
    pub fn records(&self) -> Records {
        let with_decisions = |assignment: &AssignmentState| -> (String, Arc<Assignment>) {
            (assignment.heading.name.clone(), assignment.records())
        };
        let mut records = Records::clone(&self.people);
        records.assignments = self.assignments().map(with_decisions).collect();
        records.standard.clone_from(&self.standard);
        records.weighting.clone_from(&self.weighting);
        records
    }
}
