//! A class on 0..10, reduced to the sums that the likelihood needs.

use gradus_core::{Class, Scale, SubmissionId, measures};

/// A reviewed submission with no teacher's grade.
pub(crate) struct Unknown {
    pub id: SubmissionId,
    pub mean: f64,
    pub count: usize,
}

/// A review's *gap* is its grade less the teacher's or, without one, less its submission's mean.
pub(crate) struct Marks {
    /// In the order of their ids.
    pub unknown: Vec<Unknown>,
    /// For each grader, the number of reviews and the sum of their gaps.
    pub counts: Vec<f64>,
    pub gaps: Vec<f64>,
    pub squared_gaps: f64,
}

impl Marks {
    pub fn new(class: &Class) -> Self {
        let graders = class.roster().graders().len();
        let mut marks =
            Self { unknown: Vec::new(), counts: vec![0.0; graders], gaps: vec![0.0; graders], squared_gaps: 0.0 };
        for id in class.roster().submissions() {
            let (reviews, teacher) = (class.reviews_of(id), class.teacher_share(id));
            let Some(mean) = measures::mean(reviews.iter().map(|review| review.share)) else { continue };
            if teacher.is_none() {
                marks.unknown.push(Unknown { id, mean: Scale::TEN.grade_at(mean), count: reviews.len() });
            }
            for review in reviews {
                let gap = (review.share - teacher.unwrap_or(mean)) * Scale::TEN.range();
                marks.counts[review.grader.index()] += 1.0;
                marks.gaps[review.grader.index()] += gap;
                marks.squared_gaps += gap * gap;
            }
        }
        marks
    }

    /// A submission's place in `unknown`.
    pub fn place(&self, id: SubmissionId) -> Option<usize> {
        self.unknown.binary_search_by_key(&id, |unknown| unknown.id).ok()
    }

    /// A guess at the noise's variance that ignores the biases.
    pub fn rough_noise(&self) -> f64 {
        (self.squared_gaps + 1.0) / (self.counts.iter().sum::<f64>() - self.unknown.len() as f64 + 1.0)
    }
}
