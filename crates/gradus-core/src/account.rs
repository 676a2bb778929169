//! How a model came to one grade.

use crate::{Class, Grades, Review, SubmissionId};

/// How one review entered a grade.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hearing {
    /// How much it counts, from 0 to 1.
    pub weight: f64,
    /// What is added to it for its grader's habits, as a share of the scale.
    pub correction: f64,
    /// What that rests on, in words that name nobody.
    pub basis: String,
}

impl Hearing {
    /// A review that counts in full.
    pub fn new(correction: f64, basis: impl Into<String>) -> Self {
        Self { weight: 1.0, correction, basis: basis.into() }
    }

    /// The same with another weight.
    pub fn weighing(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Takes off this share of the bias that a model found in the review's grader, if it found any.
    pub fn less_bias(class: &Class, grades: &Grades, review: &Review, share: f64) -> Self {
        let Some(bias) = grades.bias(review.grader) else { return Self::new(0.0, "") };
        let points = (bias.mean * class.roster().scales(review.submission).peer.range()).abs();
        let (count, side) = (class.reviews_by(review.grader).len(), if bias.mean < 0.0 { "lower" } else { "higher" });
        let reviews = if count == 1 { "this one review".to_owned() } else { format!("{count} reviews") };
        let part =
            if share < 0.95 { format!(", and {:.0}% of that is corrected", 100.0 * share) } else { String::new() };
        Self::new(-share * bias.mean, format!("marks about {points:.2} {side} than others, going by {reviews}{part}"))
    }
}

/// The weighted mean of the corrected reviews, plus the steps, is the grade but for a remainder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// In the order of the submission's reviews.
    pub hearings: Vec<Hearing>,
    /// Each in words, with its share of the scale.
    pub steps: Vec<(&'static str, f64)>,
}

impl Account {
    /// What the shift from the peers' level to the teacher's is called.
    pub const STANDARD: &str = "the shift to the teacher's standard";

    /// With no step yet.
    pub fn new(class: &Class, submission: SubmissionId, hear: impl FnMut(&Review) -> Hearing) -> Self {
        Self { hearings: class.reviews_of(submission).iter().map(hear).collect(), steps: Vec::new() }
    }

    /// Adds a step.
    pub fn then(mut self, words: &'static str, share: f64) -> Self {
        self.steps.push((words, share));
        self
    }
}
