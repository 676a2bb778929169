//! Which assignments a table or a report is about.

use gradus_grade::{AssignmentResult, Basis, Results, SubmissionRef};

/// Some of a class's assignments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection<'a> {
    /// Every assignment.
    All,
    /// Every assignment that is graded from peer reviews.
    PeerReviewed,
    /// The assignment of this name.
    Assignment(&'a str),
}

impl Selection<'_> {
    /// The assignments that it stands for, in the order of their names.
    pub fn assignments(self, results: &Results) -> Vec<&AssignmentResult> {
        let all = results.assignments().iter();
        match self {
            Self::All => all.collect(),
            Self::PeerReviewed => all.filter(|assignment| assignment.basis == Basis::Reviews).collect(),
            Self::Assignment(name) => results.assignment(name).into_iter().collect(),
        }
    }

    /// The submissions of those assignments, in the order of their ids within each.
    pub fn submissions(self, results: &Results) -> impl Iterator<Item = SubmissionRef<'_>> + use<'_> {
        self.assignments(results).into_iter().flat_map(AssignmentResult::iter)
    }
}

/// What to call a submission among those of `assignments`: `ana`, or `hw1/ana` if there are several.
pub(crate) fn label(work: SubmissionRef<'_>, assignments: &[&AssignmentResult]) -> String {
    let name = work.submission.name_or_id();
    if assignments.len() == 1 { name.to_owned() } else { format!("{}/{name}", work.assignment.name) }
}
