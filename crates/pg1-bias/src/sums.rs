//! A class on 0..10, reduced to the sums that the likelihood needs.

use gradus_core::{Class, Scale, SubmissionId, measures};

/// A reviewed submission with no teacher's grade, whose true grade is to be inferred.
pub(crate) struct Ungraded {
    pub id: SubmissionId,
    /// The mean of its reviews, on 0..10.
    pub peer_mean: f64,
    pub review_count: usize,
}

/// The sufficient statistics of a class.
///
/// A review's *gap* is its grade less the teacher's or, without one, less its submission's peer mean.
pub(crate) struct ReviewSums {
    /// In the order of their ids.
    pub ungraded: Vec<Ungraded>,
    /// For each grader, the number of their reviews.
    pub review_counts: Vec<f64>,
    /// For each grader, the sum of their gaps.
    pub gap_sums: Vec<f64>,
    /// The sum of the squared gaps of all the reviews.
    pub squared_gaps: f64,
}

impl ReviewSums {
    pub fn new(class: &Class) -> Self {
        let grader_count = class.roster().graders().len();
        let mut sums = Self {
            ungraded: Vec::new(),
            review_counts: vec![0.0; grader_count],
            gap_sums: vec![0.0; grader_count],
            squared_gaps: 0.0,
        };
        for id in class.roster().submissions() {
            let reviews = class.reviews_of(id);
            let Some(mean_share) = measures::mean(reviews.iter().map(|review| review.share)) else { continue };
            let teacher_share = class.teacher_share(id);
            if teacher_share.is_none() {
                let peer_mean = Scale::TEN.grade_at(mean_share);
                sums.ungraded.push(Ungraded { id, peer_mean, review_count: reviews.len() });
            }
            let reference_share = teacher_share.unwrap_or(mean_share);
            for review in reviews {
                let gap = (review.share - reference_share) * Scale::TEN.range();
                sums.review_counts[review.grader.index()] += 1.0;
                sums.gap_sums[review.grader.index()] += gap;
                sums.squared_gaps += gap * gap;
            }
        }
        sums
    }

    /// A submission's index in `ungraded`. Nothing if it has a teacher's grade, or no review.
    pub fn ungraded_index(&self, id: SubmissionId) -> Option<usize> {
        self.ungraded.binary_search_by_key(&id, |submission| submission.id).ok()
    }

    /// A starting guess at the noise's variance. It ignores the biases, and adds one gap of 1 so as to stay positive.
    pub fn rough_noise_variance(&self) -> f64 {
        let degrees_of_freedom = self.review_counts.iter().sum::<f64>() - self.ungraded.len() as f64;
        (self.squared_gaps + 1.0) / (degrees_of_freedom + 1.0)
    }
}
