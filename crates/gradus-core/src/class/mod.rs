//! A class: who gave what to whom.

mod error;
mod parts;
mod peer_data;
mod review;

use std::sync::Arc;

pub use self::error::ClassError;
pub(crate) use self::error::MAX_ROWS;
pub(crate) use self::peer_data::{Author, PeerData};
pub use self::review::{Review, SelfReview};
use crate::{GraderId, Roster, SubmissionId};

/// The steps between grades that rubrics commonly use, in points, the coarsest first. Chosen by hand.
const USUAL_STEPS: [f64; 6] = [10.0, 5.0, 1.0, 0.5, 0.25, 0.1];
/// A step of over one point must cut the scale into at least this many parts. Chosen by hand: on 0..20, a few grades
/// may all be multiples of five by chance.
const MIN_PARTS_FOR_COARSE_STEP: f64 = 10.0;
/// How far, in steps, a grade may lie from a multiple of the step and count as one. Chosen by hand, for rounding noise.
const GRID_TOLERANCE: f64 = 1e-6;

/// The peer reviews and the teacher's grades of one class: what every model is fitted to.
///
/// It is valid by construction: [`Class::builder`] checks each row. A clone shares the reviews, and has its own copy of
/// the teacher's grades.
#[derive(Clone, Debug)]
pub struct Class {
    pub(crate) roster: Arc<Roster>,
    pub(crate) peers: Arc<PeerData>,
    /// One entry for each submission.
    pub(crate) teacher_grades: Vec<Option<f64>>,
}

impl Class {
    /// The class's names, ids and scales.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Every peer review, by submission and then by grader.
    pub fn reviews(&self) -> &[Review] {
        self.peers.reviews()
    }

    /// The peer reviews that a submission received.
    pub fn reviews_of(&self, submission: SubmissionId) -> &[Review] {
        self.peers.reviews_of(submission)
    }

    /// The peer reviews that a grader gave.
    pub fn reviews_by(&self, grader: GraderId) -> impl ExactSizeIterator<Item = &Review> + Clone {
        self.peers.reviews_by(grader)
    }

    /// A review's points by criterion, in words, if they are known.
    pub fn criteria(&self, review: &Review) -> Option<&str> {
        self.peers.criteria(review)
    }

    /// What a submission's own authors gave it.
    pub fn self_reviews_of(&self, submission: SubmissionId) -> &[SelfReview] {
        self.peers.self_reviews_of(submission)
    }

    /// Who wrote a submission: its own name, unless authors were given.
    pub fn authors(&self, submission: SubmissionId) -> impl Iterator<Item = &str> {
        let named = self.peers.named_authors_of(submission);
        let (_assignment, submission_name) = self.roster.submission_name(submission);
        let implied = named.is_empty().then_some(submission_name);
        named.iter().map(|author| author.name.as_str()).chain(implied)
    }

    /// The teacher's grade, on the teacher's scale.
    pub fn teacher_grade(&self, submission: SubmissionId) -> Option<f64> {
        self.teacher_grades[submission.index()]
    }

    /// The teacher's grade as a share of the teacher's scale, from 0 to 1.
    pub fn teacher_share(&self, submission: SubmissionId) -> Option<f64> {
        self.teacher_grade(submission).map(|grade| self.roster.scales(submission).teacher.share_of(grade))
    }

    /// The submissions with both a teacher's grade and a peer review: all that links the two standards.
    pub fn anchors(&self) -> impl Iterator<Item = SubmissionId> + Clone {
        self.roster.submissions().filter(|&id| self.is_anchor(id))
    }

    pub(crate) fn is_anchor(&self, submission: SubmissionId) -> bool {
        self.teacher_grade(submission).is_some() && !self.reviews_of(submission).is_empty()
    }

    /// Gives or changes the teacher's grade, or with `None` hides it.
    ///
    /// # Errors
    /// The grade is off the teacher's scale.
    pub fn set_teacher_grade(&mut self, submission: SubmissionId, grade: Option<f64>) -> Result<(), ClassError> {
        if let Some(grade) = grade {
            ClassError::check_on_scale(grade, self.roster.scales(submission).teacher)?;
        }
        self.teacher_grades[submission.index()] = grade;
        Ok(())
    }

    /// For each assignment, the coarsest step that all its peer grades are multiples of, as a share of its scale.
    ///
    /// It is 0 for an assignment whose grades lie on no usual grid.
    pub fn peer_steps(&self) -> Vec<f64> {
        let mut steps = vec![0.0; self.roster.assignments().len()];
        let assignment_of = |review: &Review| self.roster.assignment_of(review.submission);
        for reviews in self.reviews().chunk_by(|left, right| assignment_of(left) == assignment_of(right)) {
            let first = &reviews[0];
            let range = self.roster.scales(first.submission).peer.range();
            steps[assignment_of(first).index()] = coarsest_step(reviews, range).unwrap_or(0.0) / range;
        }
        steps
    }
}

/// The coarsest usual step, in points, that suits a scale of this range and that all these grades are multiples of.
fn coarsest_step(reviews: &[Review], range: f64) -> Option<f64> {
    let max_step = (range / MIN_PARTS_FOR_COARSE_STEP).max(1.0).min(range);
    let is_multiple = |grade: f64, step: f64| (grade / step - (grade / step).round()).abs() < GRID_TOLERANCE;
    USUAL_STEPS
        .into_iter()
        .find(|&step| step <= max_step && reviews.iter().all(|review| is_multiple(review.grade, step)))
}
