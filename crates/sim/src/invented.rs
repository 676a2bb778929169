//! A class together with the truth that no model may see.

use gradus_core::{Class, ClassError, FitError, Scale, ScaleError, SettingError, SubmissionId};

/// Why a class could not be invented, or an experiment not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The numbers of students and reviews do not go together.
    #[error("{0}")]
    Design(String),
    /// A population's setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The top mark makes no scale.
    #[error(transparent)]
    Scale(#[from] ScaleError),
    /// A setting led to a grade that is no number.
    #[error(transparent)]
    Class(#[from] ClassError),
    /// A model broke down.
    #[error(transparent)]
    Fit(#[from] FitError),
}

/// An invented class. Student i is called `s` and i + 1, padded with zeros, and has index i as submission and as grader.
#[derive(Clone, Debug)]
pub struct Invented {
    class: Class,
    truth: Vec<f64>,
}

impl Invented {
    /// Each review is (author, grader, grade).
    pub(crate) fn new(
        scale: Scale,
        truth: Vec<f64>,
        reviews: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        let width = truth.len().to_string().len();
        let names: Vec<String> = (1..=truth.len()).map(|number| format!("s{number:0width$}")).collect();
        let mut class = Class::builder(scale);
        for (author, grader, grade) in reviews {
            class.review("hw1", &names[author], &names[grader], grade)?;
        }
        Ok(Self { class: class.build()?, truth })
    }

    /// The reviews, with no teacher's grade.
    pub fn class(&self) -> &Class {
        &self.class
    }

    /// The grade that the teacher would give.
    pub fn truth(&self, submission: SubmissionId) -> f64 {
        self.truth[submission.index()]
    }

    /// The class after the teacher has graded these submissions.
    pub fn revealing(&self, submissions: impl IntoIterator<Item = SubmissionId>) -> Result<Class, Error> {
        let mut class = self.class.clone();
        submissions.into_iter().try_for_each(|id| class.set_teacher_grade(id, Some(self.truth(id))))?;
        Ok(class)
    }
}
