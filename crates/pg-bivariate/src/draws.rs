//! The draws of a run, and new reviews that are predicted from them.

use bayes_core::Posterior;
use gradus_core::{Class, Scale};
use ndarray::Array2;
use rand::Rng;
use rand_distr::StandardNormal;

use crate::density::DrawIndices;

/// Every draw of a NUTS run on one class, from [`Bivariate::draws`](crate::Bivariate::draws).
pub struct BivariateDraws {
    pub(crate) class: Class,
    pub(crate) indices: DrawIndices,
    pub(crate) posterior: Posterior,
}

impl BivariateDraws {
    /// The draws, named as [`Bivariate::density`](crate::Bivariate::density) says.
    pub fn posterior(&self) -> &Posterior {
        &self.posterior
    }

    /// Draws `count` new sets of peer grades from the posterior predictive distribution (Eq. 19, with Eq. 14).
    ///
    /// Each set is a row, in the order of the class's reviews and on their scales. They are not cut at a scale's ends.
    pub fn predict_reviews(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        let draws = self.posterior.draws();
        let (chain_count, chain_length, _) = draws.dim();
        let mut draw_of_row = Vec::with_capacity(count);
        for _ in 0..count {
            let chain = rng.random_range(0..chain_count);
            let iteration = rng.random_range(0..chain_length);
            draw_of_row.push(draws.slice(ndarray::s![chain, iteration, ..]));
        }

        let reviews = self.class.reviews();
        Array2::from_shape_fn((count, reviews.len()), |(row, column)| {
            let draw = &draw_of_row[row];
            let review = &reviews[column];
            let mean = draw[self.indices.mean(review.grader)];
            let spread = draw[self.indices.spread(review.grader)];
            let mark = mean + spread * rng.sample::<f64, _>(StandardNormal);
            self.class.roster().scales(review.submission).peer.grade_at(Scale::TEN.share_of(mark))
        })
    }
}
