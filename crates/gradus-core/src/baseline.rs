//! The mean and the median: what course platforms offer, and what a model has to beat.

use std::f64::consts::FRAC_PI_2;

use crate::measures::{mean, mean_and_sd, median};
use crate::{Class, Estimate, FitError, Grades, Model, Review, Run};

/// The spread of reviews that is assumed before any is seen, as a share of the scale. It counts as one review. Chosen
/// by hand, so that a class with one review a submission still gets intervals.
const PRIOR_REVIEW_SD: f64 = 0.15;

/// The model that grades by the mean of the peers' grades, moved onto the teacher's scale.
///
/// An estimate's standard deviation is the standard error σ/√n, with the spread σ of reviews pooled over the class.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean;

/// The model that grades by the median of the peers' grades, moved onto the teacher's scale.
///
/// An estimate's standard deviation is √(π/2) times the standard error of the mean, as it is for many normal reviews.
#[derive(Clone, Copy, Debug, Default)]
pub struct Median;

/// Each review's grade as a share of the peers' scale.
pub(crate) fn shares(reviews: &[Review]) -> impl Iterator<Item = f64> + Clone {
    reviews.iter().map(|review| review.share)
}

/// The standard deviation of reviews about their submission's mean, pooled over the class, as a share of the scale.
pub(crate) fn pooled_sd(class: &Class) -> f64 {
    let mut sum_of_squares = PRIOR_REVIEW_SD.powi(2);
    let mut degrees_of_freedom = 1.0;
    for submission in class.roster().submissions() {
        let reviews = class.reviews_of(submission);
        if let Some((_mean, sd)) = mean_and_sd(shares(reviews)) {
            sum_of_squares += sd * sd * (reviews.len() - 1) as f64;
            degrees_of_freedom += (reviews.len() - 1) as f64;
        }
    }
    (sum_of_squares / degrees_of_freedom).sqrt()
}

/// Grades by a `statistic` of each submission's reviews, whose standard error is `error_factor` times the mean's.
fn grade_by(class: &Class, error_factor: f64, statistic: impl Fn(&[Review]) -> Option<f64>) -> Grades {
    let sd_of_one_review = pooled_sd(class) * error_factor;
    Grades::new(class, |submission, scale| {
        let reviews = class.reviews_of(submission);
        let standard_error = sd_of_one_review / (reviews.len() as f64).sqrt();
        Some(Estimate::normal(scale, statistic(reviews)?, standard_error))
    })
}

impl Model for Mean {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        Ok(grade_by(class, 1.0, |reviews| mean(shares(reviews))))
    }
}

impl Model for Median {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        Ok(grade_by(class, FRAC_PI_2.sqrt(), |reviews| median(shares(reviews))))
    }
}
