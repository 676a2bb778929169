//! What a teacher can decide about a course.

use std::sync::Arc;

use gradus_core::records::{Adjustment, Id, Points, PublishedGrade};
use gradus_core::{Scale, Scales};

use crate::import::{AssignmentKey, Digest, Import};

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

/// What a typed grade has beside its number.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GradeDetails {
    /// The assistant who gave it. Nothing for the teacher.
    pub assistant: Option<Id>,
    /// What the student is told.
    pub comment: Option<Arc<str>>,
    /// By criterion. Empty for a grade that was given as a total.
    pub points: Vec<Points>,
}

/// Where a course is on its platform.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlatformLink {
    /// `canvas` or `moodle`.
    pub platform: String,
    /// The site's address.
    pub site: String,
    /// The platform's id for the course.
    pub course: String,
    /// What the platform called the course.
    pub course_name: String,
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
        /// Who gave it, with what words and points.
        details: Arc<GradeDetails>,
    },
    /// Mark work that another of the staff has graded. It changes no grade.
    SecondMark {
        /// What is marked.
        work: WorkKey,
        /// The mark.
        grade: ScaledGrade,
        /// Who gave it.
        assistant: Id,
    },
    /// Add a penalty, a bonus, a zero or an excusal to those that a submission has.
    Adjust {
        /// What is adjusted.
        work: WorkKey,
        /// How, and why.
        adjustment: Adjustment,
        /// The teacher's scale at the time, which its points are on.
        scale: Scale,
    },
    /// Keep what a grader wrote from a submission's authors, or show it again.
    HideComment {
        /// What the comment is on.
        work: WorkKey,
        /// Who wrote it.
        grader: Id,
        /// Whether it is hidden from now on.
        is_hidden: bool,
    },
    /// Move the staff's grades to one marker's standard, or stop that.
    Moderate {
        /// The marker.
        standard: Option<Id>,
    },
    /// Say how the assignments add up.
    Weigh {
        /// An assignment that has none weighs 1.
        weights: Vec<(AssignmentKey, f64)>,
        /// The share of the marks for reviewing, from 0 to 1.
        reviewing_share: f64,
        /// How many reviews are due, where no allocation says so.
        reviews_each: Option<usize>,
    },
    /// Let an assistant grade. Taking this back revokes their link.
    Invite {
        /// What the log and their grades call them.
        name: Id,
        /// Of the secret in their link, which is not kept.
        digest: Digest,
        /// Whether they also mark some work that others have graded.
        gives_second_marks: bool,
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
    /// Say what an assignment's essays are held against, and what they are read with.
    SetScoring {
        /// The assignment.
        assignment: AssignmentKey,
        /// A model answer, or the points that earn marks.
        model_answer: Option<Arc<str>>,
        /// An encoder's name or folder.
        encoder: Option<String>,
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
    /// Tie the course to a platform.
    Connect(Arc<PlatformLink>),
    /// End that tie. What has been pulled stays.
    Disconnect,
    /// Send grades or reviews to be done to the platform. It changes nothing here, and cannot be taken back.
    Push {
        /// Whose they are.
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
    /// The submission, for the kinds of decision that are always about one.
    pub fn work(&self) -> Option<&WorkKey> {
        match self {
            Self::Grade { work, .. }
            | Self::SecondMark { work, .. }
            | Self::Adjust { work, .. }
            | Self::HideComment { work, .. } => Some(work),
            _ => None,
        }
    }

    /// Whether a later decision can take it back.
    pub fn is_reversible(&self) -> bool {
        !matches!(self, Self::Push { .. } | Self::Unrecorded)
    }

    /// The one assignment that it names. An import or a strike can have several, and a take-back names a decision.
    pub fn assignment(&self) -> Option<AssignmentKey> {
        match self {
            Self::Grade { .. } | Self::SecondMark { .. } | Self::Adjust { .. } | Self::HideComment { .. } => {
                self.work().map(|work| work.assignment)
            }
            Self::Moderate { .. } | Self::Weigh { .. } | Self::Invite { .. } => None,
            Self::Connect(_) | Self::Disconnect => None,
            Self::SetStep { assignment, .. } => *assignment,
            Self::Publish { assignment, .. }
            | Self::SetScales { assignment, .. }
            | Self::SetScoring { assignment, .. }
            | Self::Rename { assignment, .. }
            | Self::Join { assignment, .. }
            | Self::Push { assignment }
            | Self::RemoveAssignment { assignment } => Some(*assignment),
            Self::Import(_) | Self::Strike { .. } | Self::TakeBack { .. } | Self::Unrecorded => None,
        }
    }
}
