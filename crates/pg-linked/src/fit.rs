//! What a fit holds, and how it accounts for a grade.

use gradus_core::{Account, Class, Fit, Grades, Hearing, SubmissionId};
use serde::{Deserialize, Serialize};

use crate::settings::LinkedSettings;
use crate::shifts::Shifts;

/// The version of a stored fit. A fit keeps the one that it was made in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) struct Format(u32);

impl Default for Format {
    fn default() -> Self {
        Self(2)
    }
}

impl From<Format> for u32 {
    fn from(format: Format) -> Self {
        format.0
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let Self(latest) = Self::default();
        if (1..=latest).contains(&found) {
            Ok(Self(found))
        } else {
            Err(format!("saved in format {found}, but this release reads up to {latest}: upgrade"))
        }
    }
}

/// The result of fitting [`Linked`](crate::Linked): the grades, the graders' biases, and how much each review counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedFit {
    pub(crate) format: Format,
    pub(crate) settings: LinkedSettings,
    pub(crate) grades: Grades,
    #[serde(rename = "weights")]
    pub(crate) review_weights: Vec<f64>,
    /// What bounding its influence adds to each review, as a share of the scale. Format 1 has none, and weighed instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) temperings: Vec<f64>,
    pub(crate) plain_weight: f64,
    /// The share of each grader's bias that is taken off their marks.
    pub(crate) bias_share: f64,
    /// For each submission of the class, what is added to the corrected mean of its reviews.
    pub(crate) shifts: Vec<Shifts>,
}

impl LinkedFit {
    /// For each review in the class's order, the share of its distance from the consensus that counts, from 0 to 1.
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
        let mut indices = first_review..;
        let account = Account::new(class, submission, |review| {
            let index = indices.next().unwrap_or_default();
            let hearing = Hearing::less_bias(class, &self.grades, review, self.bias_share);
            match self.temperings.get(index) {
                Some(&tempering) => hearing.tempered(tempering),
                None => hearing.weighing(self.review_weights.get(index).copied().unwrap_or(1.0)),
            }
        });
        let Some(shifts) = self.shifts.get(submission.index()) else { return account };
        account
            .then(
                "a few reviews can be lucky or unlucky, so a grade moves a little toward the class's",
                shifts.shrinkage,
            )
            .then("how much the reviewers disagree", shifts.spread)
            .then("the author's other assignments", shifts.history)
            .then(Account::STANDARD, shifts.teacher_standard)
    }
}
