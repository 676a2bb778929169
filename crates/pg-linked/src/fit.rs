//! What a fit holds, and how it accounts for a grade.

use gradus_core::{Account, Class, Fit, FormatVersion, Grades, Hearing, SubmissionId};
use serde::{Deserialize, Serialize};

use crate::settings::LinkedSettings;
use crate::shifts::Shifts;

/// A review with less weight than this, of a full 1, is told why in the account. Chosen by hand.
const NEARLY_FULL_WEIGHT: f64 = 0.95;

/// The result of fitting [`Linked`](crate::Linked): the grades, the graders' biases, and how much each review counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedFit {
    pub(crate) format: FormatVersion<1>,
    pub(crate) settings: LinkedSettings,
    pub(crate) grades: Grades,
    #[serde(rename = "weights")]
    pub(crate) review_weights: Vec<f64>,
    pub(crate) plain_weight: f64,
    /// The share of each grader's bias that is taken off their marks.
    pub(crate) bias_share: f64,
    /// For each submission of the class, what is added to the corrected mean of its reviews.
    pub(crate) shifts: Vec<Shifts>,
}

impl LinkedFit {
    /// The weight of each review, from 0 to 1, in the order of the class's reviews.
    pub fn review_weights(&self) -> &[f64] {
        &self.review_weights
    }

    /// The posterior probability of the plain link, in which the teacher's grade is little more than the peers' mean
    /// plus an offset.
    pub fn plain_weight(&self) -> f64 {
        self.plain_weight
    }
}

impl Fit for LinkedFit {
    fn grades(&self) -> &Grades {
        &self.grades
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        let first_review = class.reviews().partition_point(|review| review.submission < submission);
        let mut weights = self.review_weights.iter().skip(first_review);
        let account = Account::new(class, submission, |review| {
            let weight = weights.next().copied().unwrap_or(1.0);
            let mut hearing = Hearing::less_bias(class, &self.grades, review, self.bias_share).weighing(weight);
            if weight < NEARLY_FULL_WEIGHT {
                hearing.basis += "; the mark may have been given to all, or as a favour";
            }
            hearing
        });
        let Some(shifts) = self.shifts.get(submission.index()) else { return account };
        account
            .then("a pull toward the class's level, since a few reviews can be lucky", shifts.shrinkage)
            .then(
                "how much the reviewers disagree: disputed work tends to do a little better with teachers",
                shifts.spread,
            )
            .then("the author's other assignments", shifts.history)
            .then(Account::STANDARD, shifts.teacher_standard)
    }
}
