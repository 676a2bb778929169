//! The names in a class, and the typed indices that stand for them.

use serde::{Deserialize, Serialize};

use crate::Scales;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its place among the names in text order, from 0.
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
    pub(crate) assignments: Vec<(String, Scales)>,
    pub(crate) submissions: Vec<(AssignmentId, String)>,
    pub(crate) graders: Vec<String>,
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
        &self.assignments[assignment.index()].0
    }

    /// The assignment that a submission answers.
    pub fn assignment_of(&self, submission: SubmissionId) -> AssignmentId {
        self.submissions[submission.index()].0
    }

    /// A submission's assignment and its own name.
    pub fn submission_name(&self, submission: SubmissionId) -> (&str, &str) {
        (self.assignment_name(self.assignment_of(submission)), &self.submissions[submission.index()].1)
    }

    /// A submission's name, behind its assignment's if the class has several: `ana` or `hw1/ana`.
    pub fn label(&self, submission: SubmissionId) -> String {
        let (assignment, name) = self.submission_name(submission);
        if self.assignments.len() == 1 { name.to_owned() } else { format!("{assignment}/{name}") }
    }

    /// A grader's name.
    pub fn grader_name(&self, grader: GraderId) -> &str {
        &self.graders[grader.index()]
    }

    /// The scales of a submission's assignment.
    pub fn scales(&self, submission: SubmissionId) -> Scales {
        self.assignments[self.assignment_of(submission).index()].1
    }

    /// Finds a submission by name.
    pub fn submission(&self, assignment: &str, name: &str) -> Option<SubmissionId> {
        let assignment = self.assignments.binary_search_by(|(other, _)| other.as_str().cmp(assignment)).ok()?;
        let found =
            self.submissions.binary_search_by(|(a, other)| (a.index(), other.as_str()).cmp(&(assignment, name)));
        found.ok().map(|index| SubmissionId(index as u32))
    }

    /// Finds a grader by name.
    pub fn grader(&self, name: &str) -> Option<GraderId> {
        self.graders.binary_search_by(|other| other.as_str().cmp(name)).ok().map(|index| GraderId(index as u32))
    }
}
