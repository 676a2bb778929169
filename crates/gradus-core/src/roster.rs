//! The names in a class, and the typed indices that stand for them.

use serde::{Deserialize, Serialize, Serializer};

use crate::Scales;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The id's place among the names of its kind in text order, from 0.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An assignment of one class.
    AssignmentId,
    /// A submission of one class.
    SubmissionId,
    /// Someone who gave a peer review in one class.
    GraderId,
}

/// A class's names, each kind in text order, so that ids do not depend on the order of the input.
///
/// An id belongs to the roster that gave it out; with another's, a method that takes it may panic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    pub(crate) assignments: Vec<AssignmentEntry>,
    pub(crate) submissions: Vec<SubmissionEntry>,
    pub(crate) graders: Vec<String>,
}

/// An assignment in a roster. It is saved as the pair of its fields.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "(String, Scales)")]
pub(crate) struct AssignmentEntry {
    pub name: String,
    pub scales: Scales,
}

impl From<(String, Scales)> for AssignmentEntry {
    fn from((name, scales): (String, Scales)) -> Self {
        Self { name, scales }
    }
}

impl Serialize for AssignmentEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, self.scales).serialize(serializer)
    }
}

/// A submission in a roster. It is saved as the pair of its fields.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "(AssignmentId, String)")]
pub(crate) struct SubmissionEntry {
    pub assignment: AssignmentId,
    pub name: String,
}

impl From<(AssignmentId, String)> for SubmissionEntry {
    fn from((assignment, name): (AssignmentId, String)) -> Self {
        Self { assignment, name }
    }
}

impl Serialize for SubmissionEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.assignment, &self.name).serialize(serializer)
    }
}

impl Roster {
    /// Every assignment.
    pub fn assignments(&self) -> impl ExactSizeIterator<Item = AssignmentId> + Clone + use<> {
        (0..self.assignments.len() as u32).map(AssignmentId)
    }

    /// Every submission, assignment by assignment.
    pub fn submissions(&self) -> impl ExactSizeIterator<Item = SubmissionId> + Clone + use<> {
        (0..self.submissions.len() as u32).map(SubmissionId)
    }

    /// Every peer grader.
    pub fn graders(&self) -> impl ExactSizeIterator<Item = GraderId> + Clone + use<> {
        (0..self.graders.len() as u32).map(GraderId)
    }

    /// An assignment's name.
    pub fn assignment_name(&self, assignment: AssignmentId) -> &str {
        &self.assignments[assignment.index()].name
    }

    /// The assignment that a submission answers.
    pub fn assignment_of(&self, submission: SubmissionId) -> AssignmentId {
        self.submissions[submission.index()].assignment
    }

    /// The name of a submission's assignment, and the submission's own name.
    pub fn submission_name(&self, submission: SubmissionId) -> (&str, &str) {
        let entry = &self.submissions[submission.index()];
        (self.assignment_name(entry.assignment), &entry.name)
    }

    /// A submission's name, behind its assignment's if the class has several: `ana` or `hw1/ana`.
    pub fn label(&self, submission: SubmissionId) -> String {
        let (assignment, name) = self.submission_name(submission);
        if self.assignments.len() == 1 { name.to_owned() } else { format!("{assignment}/{name}") }
    }

    /// The scales of an assignment, found by its name.
    pub fn find_scales(&self, assignment: &str) -> Option<Scales> {
        self.assignments.iter().find(|entry| entry.name == assignment).map(|entry| entry.scales)
    }

    /// A grader's name.
    pub fn grader_name(&self, grader: GraderId) -> &str {
        &self.graders[grader.index()]
    }

    /// The scales of a submission's assignment.
    pub fn scales(&self, submission: SubmissionId) -> Scales {
        self.assignments[self.assignment_of(submission).index()].scales
    }

    /// Finds a submission by its assignment's name and its own.
    pub fn submission(&self, assignment: &str, name: &str) -> Option<SubmissionId> {
        let assignment_index = self.assignments.binary_search_by(|entry| entry.name.as_str().cmp(assignment)).ok()?;
        let compare = |entry: &SubmissionEntry| {
            entry.assignment.index().cmp(&assignment_index).then_with(|| entry.name.as_str().cmp(name))
        };
        let index = self.submissions.binary_search_by(compare).ok()?;
        Some(SubmissionId(index as u32))
    }

    /// Finds a grader by name.
    pub fn grader(&self, name: &str) -> Option<GraderId> {
        let index = self.graders.binary_search_by(|grader| grader.as_str().cmp(name)).ok()?;
        Some(GraderId(index as u32))
    }
}
