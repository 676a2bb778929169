//! A class together with the truth that no model may see.

use gradus_core::{Class, GraderId, Scale, SettingError, SubmissionId};

use crate::error::Error;

/// A review between two students, who are given by their indices.
pub(crate) struct InventedReview {
    pub author: usize,
    pub grader: usize,
    pub grade: f64,
}

/// An invented class, with the grade that the teacher would give each submission.
///
/// Its one assignment is `hw1`. In a class of 50 the students are `s01` to `s50`, and each has the same index, from 0,
/// as submission and as grader.
#[derive(Clone, Debug)]
pub struct Invented {
    class: Class,
    /// For each submission, the grade that the teacher would give.
    truth: Vec<f64>,
    /// For each grader. Empty where the class's model has no such parameters.
    pub(crate) graders: Vec<TrueGrader>,
}

/// The parameters that a grader was drawn with, in points of the class's scale.
///
/// They are those before any grade was rounded, or cut at an end of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrueGrader {
    /// How far above the teacher they mark on average.
    pub bias: f64,
    /// The standard deviation of their marks, over all possible work.
    pub spread: f64,
    /// The correlation of their marks with the teacher's. That of two students is the product of theirs.
    pub correlation: f64,
}

impl Invented {
    pub(crate) fn new(
        scale: Scale,
        truth: Vec<f64>,
        reviews: impl IntoIterator<Item = InventedReview>,
    ) -> Result<Self, Error> {
        let width = truth.len().to_string().len();
        let names: Vec<String> = (1..=truth.len()).map(|number| format!("s{number:0width$}")).collect();
        let mut class = Class::builder(scale);
        for InventedReview { author, grader, grade } in reviews {
            class.review("hw1", &names[author], &names[grader], grade)?;
        }
        Ok(Self { class: class.build()?, truth, graders: Vec::new() })
    }

    /// The class as a model sees it: the reviews, with no teacher's grade.
    pub fn class(&self) -> &Class {
        &self.class
    }

    /// The grade that the teacher would give a submission.
    ///
    /// # Panics
    /// If the submission is of another, larger class.
    pub fn truth(&self, submission: SubmissionId) -> f64 {
        self.truth[submission.index()]
    }

    /// The parameters of a grader of a class that was drawn from PG1-bias, PG-bivariate or PAAS.
    pub fn true_grader(&self, grader: GraderId) -> Option<TrueGrader> {
        self.graders.get(grader.index()).copied()
    }

    /// The class after the teacher has graded these submissions.
    ///
    /// # Errors
    /// A submission is not of this class.
    pub fn revealing(&self, submissions: impl IntoIterator<Item = SubmissionId>) -> Result<Class, Error> {
        let mut class = self.class.clone();
        for id in submissions {
            SettingError::require(id.index() < self.truth.len(), "each submission", "of this class")?;
            class.set_teacher_grade(id, Some(self.truth(id)))?;
        }
        Ok(class)
    }
}
