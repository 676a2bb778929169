//! A path of direct trusts from the teacher to a student.

use std::sync::Arc;

use crate::agent::Agent;
use crate::trust::Trust;

/// Distances are compared in whole billionths of a mark. Chosen by hand, far above the error of their sums.
const DISTANCE_UNITS_PER_MARK: f64 = 1e9;
/// Added, in those units, before the fraction is cut off. It is arbitrary, but no round number, so that round
/// distances do not fall on the edge between two units.
const ROUNDING_OFFSET: f64 = 0.37;

/// A distance to agreement, rounded so that distances that are equal on paper compare as equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoundedDistance(i64);

impl RoundedDistance {
    pub fn new(marks: f64) -> Self {
        Self((marks * DISTANCE_UNITS_PER_MARK + ROUNDING_OFFSET) as i64)
    }
}

/// A path, by its last step. Paths share their beginnings, and a path never changes: so one that has the same address
/// as before needs no new work.
#[derive(Debug)]
pub(crate) struct Path {
    /// The student at its end.
    pub student: Agent,
    /// The path up to the student before. Nothing if the trust is direct.
    pub prefix: Option<Arc<Path>>,
    /// The teacher's trust in the student along this path.
    pub trust: Trust,
    /// [`Trust::information`], computed once.
    pub information: f64,
    /// [`Trust::distance`], computed once.
    pub distance: RoundedDistance,
    /// [`Trust::onward_distances`], computed once.
    pub onward_distances: Vec<f64>,
}

impl Path {
    pub fn new(student: Agent, prefix: Option<Arc<Self>>, trust: Trust) -> Arc<Self> {
        Arc::new(Self {
            student,
            prefix,
            information: trust.information(),
            distance: RoundedDistance::new(trust.distance()),
            onward_distances: trust.onward_distances(),
            trust,
        })
    }

    /// Whether this path is that very one with one more step.
    pub fn extends(&self, other: &Arc<Self>) -> bool {
        self.prefix.as_ref().is_some_and(|prefix| Arc::ptr_eq(prefix, other))
    }

    /// The students between the teacher and the path's end, starting at the teacher.
    pub fn intermediaries(&self) -> Vec<Agent> {
        let prefixes = std::iter::successors(self.prefix.as_deref(), |path| path.prefix.as_deref());
        let mut students: Vec<Agent> = prefixes.map(|path| path.student).collect();
        students.reverse();
        students
    }
}

/// Whether both are the very same path, or both are none.
pub(crate) fn is_same(first: Option<&Arc<Path>>, second: Option<&Arc<Path>>) -> bool {
    first.map(Arc::as_ptr) == second.map(Arc::as_ptr)
}
