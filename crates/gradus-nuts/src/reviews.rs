//! What the draws say of each review, for a model in which a review is normal given the parameters.

use bayes_core::Posterior;
use bayes_core::distributions::Normal;
use gradus_core::{Class, Review, Scale};
use ndarray::{Array2, Array3, ArrayView1, s};
use rand::Rng;
use rand_distr::StandardNormal;

/// The normal distribution of one review's mark, on 0..10.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    mean: f64,
    sd: f64,
}

impl Mark {
    /// From the mean and the standard deviation.
    pub fn new(mean: f64, sd: f64) -> Self {
        Self { mean, sd }
    }

    /// The same distribution on the scale of a review.
    fn on(self, scale: Scale) -> Self {
        Self { mean: scale.grade_at(Scale::TEN.share_of(self.mean)), sd: self.sd * scale.range() / Scale::TEN.range() }
    }
}

/// Draws `count` new sets of a class's reviews, each at a random draw of the posterior.
///
/// Each set is a row, in the order of the class's reviews and on their scales. They are not cut at a scale's ends.
pub fn predict_reviews(
    class: &Class,
    posterior: &Posterior,
    mark: impl Fn(&Review, ArrayView1<'_, f64>) -> Mark,
    count: usize,
    rng: &mut impl Rng,
) -> Array2<f64> {
    let draws = posterior.draws();
    let (chain_count, chain_length, _) = draws.dim();
    let mut predicted = Array2::zeros((count, class.reviews().len()));
    for mut row in predicted.rows_mut() {
        let chain = rng.random_range(0..chain_count);
        let iteration = rng.random_range(0..chain_length);
        let draw = draws.slice(s![chain, iteration, ..]);
        for (grade, review) in row.iter_mut().zip(class.reviews()) {
            let Mark { mean, sd } = mark(review, draw).on(class.roster().scales(review.submission).peer);
            *grade = mean + sd * rng.sample::<f64, _>(StandardNormal);
        }
    }
    predicted
}

/// The log-density of each review on its own scale, as chain × draw × review.
pub fn log_likelihood(
    class: &Class,
    posterior: &Posterior,
    mark: impl Fn(&Review, ArrayView1<'_, f64>) -> Mark,
) -> Array3<f64> {
    let draws = posterior.draws();
    let (chain_count, chain_length, _) = draws.dim();
    let reviews = class.reviews();
    Array3::from_shape_fn((chain_count, chain_length, reviews.len()), |(chain, iteration, index)| {
        let review = &reviews[index];
        let scale = class.roster().scales(review.submission).peer;
        let Mark { mean, sd } = mark(review, draws.slice(s![chain, iteration, ..])).on(scale);
        Normal::new(mean, sd).map_or(f64::NAN, |normal| normal.ln_pdf(review.grade))
    })
}
