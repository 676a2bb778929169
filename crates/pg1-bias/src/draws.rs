//! The draws of a run, and new reviews that are predicted from them.

use bayes_core::Posterior;
use gradus_core::{Class, Review, Scale};
use ndarray::{Array2, ArrayView1};
use rand::Rng;
use rand_distr::StandardNormal;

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
        let draws = self.posterior.draws();
        let (chain_count, chain_length, _) = draws.dim();
        let mut predicted = Array2::zeros((count, self.class.reviews().len()));
        for mut row in predicted.rows_mut() {
            let chain = rng.random_range(0..chain_count);
            let iteration = rng.random_range(0..chain_length);
            let draw = draws.slice(ndarray::s![chain, iteration, ..]);
            for (grade, review) in row.iter_mut().zip(self.class.reviews()) {
                *grade = self.predict_review(review, draw, rng);
            }
        }
        predicted
    }

    /// Eq. 13 at one draw, on the review's own scale.
    fn predict_review(&self, review: &Review, draw: ArrayView1<'_, f64>, rng: &mut impl Rng) -> f64 {
        let indices = DrawIndices::new(&self.sums);
        let true_grade = match self.sums.ungraded_index(review.submission) {
            Some(index) => draw[index],
            None => Scale::TEN.grade_at(self.class.teacher_share(review.submission).unwrap_or_default()),
        };
        let bias = draw[indices.bias(review.grader)];
        let noise = draw[indices.noise_variance].sqrt() * rng.sample::<f64, _>(StandardNormal);
        let share = Scale::TEN.share_of(true_grade + bias + noise);
        self.class.roster().scales(review.submission).peer.grade_at(share)
    }
}
