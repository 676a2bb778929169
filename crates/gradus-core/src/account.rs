//! How a model came to one grade.

use crate::{Class, Grades, Review, SubmissionId};

/// A correction of at least this share of a bias is told as a whole one. Chosen by hand.
const NEARLY_WHOLE_SHARE: f64 = 0.95;

/// How one review entered a grade: its weight, and the correction for its grader's habits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hearing {
    /// How much the review counts, from 0 to 1.
    pub weight: f64,
    /// What is added to the review for its grader's habits, as a share of the scale.
    pub correction: f64,
    /// What the correction rests on, in words that name nobody.
    pub basis: String,
    /// What is added to the review for lying far from the others, as a share of the scale.
    pub tempering: f64,
}

impl Hearing {
    /// A review that counts in full, with this correction and the words that justify it.
    pub fn new(correction: f64, basis: impl Into<String>) -> Self {
        Self { weight: 1.0, correction, basis: basis.into(), tempering: 0.0 }
    }

    /// Sets the review's weight, from 0 to 1.
    pub fn weighing(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Moves the review toward the others by this share of the scale. Where that outweighs the correction, the
    /// correction's basis is dropped, as it would understate the grader's habit.
    #[must_use]
    pub fn tempered(self, tempering: f64) -> Self {
        let basis = if tempering.abs() > self.correction.abs() { String::new() } else { self.basis };
        Self { tempering, basis, ..self }
    }

    /// A review that counts in full, less this share of the bias that a model found in its grader, if it found any.
    pub fn less_bias(class: &Class, grades: &Grades, review: &Review, share: f64) -> Self {
        let Some(bias) = grades.bias(review.grader) else { return Self::new(0.0, "") };
        let peer_scale = class.roster().scales(review.submission).peer;
        let points = (bias.mean * peer_scale.range()).abs();
        let direction = if bias.mean < 0.0 { "lower" } else { "higher" };
        let reviews = match class.reviews_by(review.grader).len() {
            1 => "this one review".to_owned(),
            count => format!("{count} reviews"),
        };
        let mut basis = format!("marks about {points:.2} {direction} than others, going by {reviews}");
        if share < NEARLY_WHOLE_SHARE {
            basis += &format!(", and {:.0}% of that is corrected", 100.0 * share);
        }
        Self::new(-share * bias.mean, basis)
    }
}

/// How a model came to one grade.
///
/// The weighted mean of the tempered and corrected reviews, plus the steps, is the grade but for a remainder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// How each review entered the grade, in the order of the submission's reviews.
    pub hearings: Vec<Hearing>,
    /// What the model added to the reviews' mean: each step in words, with its size as a share of the scale.
    pub steps: Vec<(&'static str, f64)>,
}

impl Account {
    /// The words for the step from the peers' level to the teacher's.
    pub const STANDARD: &str = "the shift to the teacher's standard";

    /// An account with no step yet. `hear` says how each review of the submission entered its grade.
    pub fn new(class: &Class, submission: SubmissionId, hear: impl FnMut(&Review) -> Hearing) -> Self {
        Self { hearings: class.reviews_of(submission).iter().map(hear).collect(), steps: Vec::new() }
    }

    /// Adds a step: its words, and its size as a share of the scale.
    pub fn then(mut self, words: &'static str, share: f64) -> Self {
        self.steps.push((words, share));
        self
    }
}
