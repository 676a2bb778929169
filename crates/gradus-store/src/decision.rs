//! What a teacher can decide about a course.

use std::sync::Arc;

use gradus_core::records::{Id, PublishedGrade};
use gradus_core::{Scale, Scales};

use crate::import::{AssignmentKey, Import};

/// The number of an entry, from 1. A course's revision is that of its last entry, or 0.
pub type Revision = i64;

/// One submission of one assignment.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkKey {
    /// The assignment that it first came into, even if that has since been joined to another.
    pub assignment: AssignmentKey,
    /// Its id.
    pub submission: Id,
}

/// A grade with the scale that it was given on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaledGrade {
    /// In points.
    pub value: f64,
    /// The teacher's scale at the time.
    pub scale: Scale,
}

/// Grades as their students were shown them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Publication {
    /// The scale that they were on.
    pub scale: Scale,
    /// What the model's grades were rounded to.
    pub step: Option<f64>,
    /// Each with its interval and its explanation.
    pub grades: Vec<(WorkKey, PublishedGrade)>,
}

impl Publication {
    /// Grades on a scale, rounded to a step.
    pub fn new(scale: Scale, step: Option<f64>, grades: Vec<(WorkKey, PublishedGrade)>) -> Self {
        Self { scale, step, grades }
    }
}

/// One thing that the teacher decided.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    /// Add files.
    Import(Arc<Import>),
    /// Give a grade, which outranks imported ones and earlier typed ones.
    Grade {
        /// What is graded.
        work: WorkKey,
        /// The grade.
        grade: ScaledGrade,
        /// Whether it is about more than the work's quality, so that no model learns from it.
        is_exception: bool,
    },
    /// Stop counting some of one grader's reviews.
    Strike {
        /// Who gave them.
        grader: Id,
        /// What they are reviews of.
        works: Vec<WorkKey>,
    },
    /// Show students their grades.
    Publish {
        /// Whose grades they are.
        assignment: AssignmentKey,
        /// What they were shown.
        publication: Arc<Publication>,
    },
    /// Round the model's grades, or stop rounding them.
    SetStep {
        /// Nothing for every assignment, later ones too.
        assignment: Option<AssignmentKey>,
        /// In points of the teacher's scale.
        step: Option<f64>,
    },
    /// Change an assignment's scales.
    SetScales {
        /// The assignment.
        assignment: AssignmentKey,
        /// Its scales from now on.
        scales: Scales,
    },
    /// Call an assignment otherwise.
    Rename {
        /// The assignment.
        assignment: AssignmentKey,
        /// Its name from now on.
        name: String,
    },
    /// Make one assignment of two.
    Join {
        /// The one that goes.
        assignment: AssignmentKey,
        /// The one that stays.
        into: AssignmentKey,
    },
    /// Put an assignment out of the course.
    RemoveAssignment {
        /// The assignment.
        assignment: AssignmentKey,
    },
    /// Go on as if an earlier decision had not been made. Taking this back in turn restores that decision.
    TakeBack {
        /// The earlier decision.
        revision: Revision,
        /// The one submission for which it is taken back, or nothing for all.
        only: Option<WorkKey>,
    },
    /// A line of a format 1 log whose data that format had deleted or overwritten. It decides nothing.
    Unrecorded,
}

impl Decision {
    /// The one assignment that it names. An import or a strike can have several, and a take-back names a decision.
    pub fn assignment(&self) -> Option<AssignmentKey> {
        match self {
            Self::Grade { work, .. } => Some(work.assignment),
            Self::SetStep { assignment, .. } => *assignment,
            Self::Publish { assignment, .. }
            | Self::SetScales { assignment, .. }
            | Self::Rename { assignment, .. }
            | Self::Join { assignment, .. }
            | Self::RemoveAssignment { assignment } => Some(*assignment),
            Self::Import(_) | Self::Strike { .. } | Self::TakeBack { .. } | Self::Unrecorded => None,
        }
    }
}
