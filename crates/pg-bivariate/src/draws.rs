//! The draws of a run, and new reviews that are predicted from them.

use bayes_core::Posterior;
use gradus_core::{Class, Review, Scale, SubmissionId};
use gradus_nuts::Mark;
use ndarray::{Array2, Array3, ArrayView1};
use rand::Rng;

use crate::density::DrawIndices;

/// Every draw of a NUTS run on one class, from [`Bivariate::draws`](crate::Bivariate::draws).
pub struct BivariateDraws {
    pub(crate) class: Class,
    /// The submissions whose teacher's marks come first in a draw.
    pub(crate) ungraded: Vec<SubmissionId>,
    pub(crate) indices: DrawIndices,
    pub(crate) posterior: Posterior,
}

impl BivariateDraws {
    /// The draws, named as [`Bivariate::density`](crate::Bivariate::density) says.
    pub fn posterior(&self) -> &Posterior {
        &self.posterior
    }

    /// Draws `count` new sets of peer grades of the same submissions, from the posterior predictive distribution.
    ///
    /// Each grade is drawn given the teacher's mark of its submission, known or inferred (Eq. 15). Each set is a row,
    /// in the order of the class's reviews and on their scales. They are not cut at a scale's ends.
    pub fn predict_reviews(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        gradus_nuts::predict_reviews(&self.class, &self.posterior, |review, draw| self.mark(review, draw), count, rng)
    }

    /// As [`predict_reviews`](Self::predict_reviews), but each grade is of new work, of which nothing is known.
    ///
    /// So it follows its grader's mean and spread alone. This is the paper's prediction: Eq. 19, with Eq. 14.
    pub fn predict_reviews_of_new_work(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        let mark = |review: &Review, draw: ArrayView1<'_, f64>| {
            Mark::new(draw[self.indices.mean(review.grader)], draw[self.indices.spread(review.grader)])
        };
        gradus_nuts::predict_reviews(&self.class, &self.posterior, mark, count, rng)
    }

    /// The log-density of each review given the teacher's mark, on its own scale, as chain × draw × review.
    ///
    /// Only in [`Form::Pooled`](crate::Form::Pooled) is their product the likelihood, as [`bayes_core::loo`] assumes.
    /// The other forms count a review once for each pair that it is in.
    pub fn log_likelihood(&self) -> Array3<f64> {
        gradus_nuts::log_likelihood(&self.class, &self.posterior, |review, draw| self.mark(review, draw))
    }

    /// With the teacher's standardised mark t, a student's is Normal(ρ·t, 1 − ρ²).
    fn mark(&self, review: &Review, draw: ArrayView1<'_, f64>) -> Mark {
        let teacher_mark = match self.ungraded.binary_search(&review.submission) {
            Ok(index) => draw[index],
            Err(_) => Scale::TEN.grade_at(self.class.teacher_share(review.submission).unwrap_or_default()),
        };
        let t = (teacher_mark - draw[self.indices.teacher_mean()]) / draw[self.indices.teacher_spread()];
        let rho = draw[self.indices.teacher_correlation(review.grader)];
        let spread = draw[self.indices.spread(review.grader)];
        Mark::new(draw[self.indices.mean(review.grader)] + spread * rho * t, spread * (1.0 - rho * rho).sqrt())
    }
}
