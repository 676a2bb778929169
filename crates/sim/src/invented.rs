//! A class together with the truth that no model may see.

use gradus_core::{Class, Scale, SubmissionId};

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
        Ok(Self { class: class.build()?, truth })
    }

    /// The class as a model sees it: the reviews, with no teacher's grade.
    pub fn class(&self) -> &Class {
        &self.class
    }

    /// The grade that the teacher would give a submission.
    pub fn truth(&self, submission: SubmissionId) -> f64 {
        self.truth[submission.index()]
    }

    /// The class after the teacher has graded these submissions.
    pub fn revealing(&self, submissions: impl IntoIterator<Item = SubmissionId>) -> Result<Class, Error> {
        let mut class = self.class.clone();
        for id in submissions {
            class.set_teacher_grade(id, Some(self.truth(id)))?;
        }
        Ok(class)
    }
}
