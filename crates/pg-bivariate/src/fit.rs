//! What a fit holds, and how it accounts for a grade.

use bayes_core::ChainState;
use gradus_core::{Account, Class, Fit, FormatVersion, GraderId, Grades, Hearing, Review, Scale, SubmissionId};
use serde::{Deserialize, Serialize};

use crate::graders::{Grader, PairCorrelation};
use crate::settings::BivariateSettings;

/// The posterior means of one grader's parameters, on 0..10.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Habits {
    /// μ: the mark that the grader gives on average.
    pub mean: f64,
    /// σ: the standard deviation of the grader's marks.
    pub spread: f64,
    /// ρ: the correlation of the grader's marks with the teacher's, which is this model's notion of trust.
    pub correlation: f64,
}

/// The marks that are given on average, on 0..10. Format 1 stores them as an array, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub(crate) struct Levels {
    /// The mean of the students' μ.
    pub students: f64,
    /// The teacher's μ.
    pub teacher: f64,
}

impl From<[f64; 2]> for Levels {
    fn from([students, teacher]: [f64; 2]) -> Self {
        Self { students, teacher }
    }
}

impl From<Levels> for [f64; 2] {
    fn from(levels: Levels) -> Self {
        [levels.students, levels.teacher]
    }
}

/// The result of fitting [`Bivariate`](crate::Bivariate): the grades, and each grader's habits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BivariateFit {
    pub(crate) format: FormatVersion<1>,
    pub(crate) settings: BivariateSettings,
    pub(crate) seed: u64,
    pub(crate) grades: Grades,
    /// One for each grader of the class.
    pub(crate) habits: Vec<Habits>,
    /// Some saved fits of format 1 lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) levels: Option<Levels>,
    /// One for each grader of the class, on 0..10. Some saved fits of format 1 lack them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) graders: Vec<Grader>,
    /// Some saved fits of format 1 lack them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pairs: Vec<PairCorrelation>,
    /// Where the chains ended, for a refit to start from.
    pub(crate) states: Vec<ChainState>,
}

impl BivariateFit {
    /// What was learned of a student as a grader, on 0..10. [`find_grader`](Self::find_grader) has intervals too.
    pub fn habits(&self, grader: GraderId) -> Option<Habits> {
        self.habits.get(grader.index()).copied()
    }

    /// Corrects a review by how far its grader's mean lies from the students' level.
    fn correct_review(&self, class: &Class, review: &Review) -> Hearing {
        let Some((habits, levels)) = self.habits(review.grader).zip(self.levels) else { return Hearing::new(0.0, "") };
        let peer_scale = class.roster().scales(review.submission).peer;
        let grader_mean = peer_scale.grade_at(Scale::TEN.share_of(habits.mean));
        let class_mean = peer_scale.grade_at(Scale::TEN.share_of(levels.students));
        let correlation = habits.correlation;
        let review_count = class.reviews_by(review.grader).len();
        let basis = format!(
            "gives {grader_mean:.2} on average where the class gives {class_mean:.2}, and follows the teacher with \
             correlation {correlation:.2} (reviews: {review_count})"
        );
        Hearing::new((levels.students - habits.mean) / Scale::TEN.range(), basis)
    }
}

impl Fit for BivariateFit {
    fn grades(&self) -> &Grades {
        &self.grades
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        let levels = self.levels.unwrap_or_default();
        let shift_to_teacher = (levels.teacher - levels.students) / Scale::TEN.range();
        let account = Account::new(class, submission, |review| self.correct_review(class, review));
        account.then(Account::STANDARD, shift_to_teacher)
    }
}
