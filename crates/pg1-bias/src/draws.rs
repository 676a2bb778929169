//! The draws of a run, and new reviews that are predicted from them.

use bayes_core::Posterior;
use gradus_core::{Class, Review, Scale};
use gradus_nuts::Mark;
use ndarray::{Array2, Array3, ArrayView1};
use rand::Rng;

use crate::density::DrawIndices;
use crate::sums::ReviewSums;

/// Every draw of a NUTS run on one class, from [`Pg1::draws`](crate::Pg1::draws).
pub struct Pg1Draws {
    pub(crate) class: Class,
    pub(crate) sums: ReviewSums,
    pub(crate) posterior: Posterior,
}

impl Pg1Draws {
    /// The draws, named as [`Pg1::density`](crate::Pg1::density) says.
    pub fn posterior(&self) -> &Posterior {
        &self.posterior
    }

    /// Draws `count` new sets of peer grades from the posterior predictive distribution (Eq. 19).
    ///
    /// Each set is a row, in the order of the class's reviews and on their scales. They are not cut at a scale's ends.
    pub fn predict_reviews(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        gradus_nuts::predict_reviews(&self.class, &self.posterior, |review, draw| self.mark(review, draw), count, rng)
    }

    /// The log-density of each review on its own scale, as chain × draw × review, for [`bayes_core::loo`].
    pub fn log_likelihood(&self) -> Array3<f64> {
        gradus_nuts::log_likelihood(&self.class, &self.posterior, |review, draw| self.mark(review, draw))
    }

    /// Eq. 13 at one draw.
    fn mark(&self, review: &Review, draw: ArrayView1<'_, f64>) -> Mark {
        let indices = DrawIndices::new(&self.sums);
        let true_grade = match self.sums.ungraded_index(review.submission) {
            Some(index) => draw[index],
            None => Scale::TEN.grade_at(self.class.teacher_share(review.submission).unwrap_or_default()),
        };
        Mark::new(true_grade + draw[indices.bias(review.grader)], draw[indices.noise_variance].sqrt())
    }
}
