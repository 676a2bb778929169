//! The mean and the median: what course platforms offer, and what a model has to beat.

use crate::measures::{mean_and_sd, median};
use crate::{Class, Estimate, FitError, Grades, Model, Review, Run};

/// The mean of the peers' grades, moved onto the teacher's scale. Its deviation is the standard error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean;

/// The median of the peers' grades, moved onto the teacher's scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct Median;

pub(crate) fn shares(reviews: &[Review]) -> impl Iterator<Item = f64> + Clone {
    reviews.iter().map(|review| review.share)
}

/// The spread of reviews about their submission's mean, pooled over the class, with one pseudo-review of 0.15.
pub(crate) fn pooled_sd(class: &Class) -> f64 {
    let (mut squares, mut dof) = (0.15_f64.powi(2), 1.0);
    for reviews in class.roster().submissions().map(|submission| class.reviews_of(submission)) {
        if let Some((_, sd)) = mean_and_sd(shares(reviews)) {
            squares += sd * sd * (reviews.len() - 1) as f64;
            dof += (reviews.len() - 1) as f64;
        }
    }
    (squares / dof).sqrt()
}

fn grade_by(class: &Class, inefficiency: f64, centre: impl Fn(&[Review]) -> Option<f64>) -> Grades {
    let sd = pooled_sd(class) * inefficiency;
    Grades::new(class, |submission, scale| {
        let reviews = class.reviews_of(submission);
        Some(Estimate::normal(scale, centre(reviews)?, sd / (reviews.len() as f64).sqrt()))
    })
}

impl Model for Mean {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        Ok(grade_by(class, 1.0, |reviews| Some(mean_and_sd(shares(reviews))?.0)))
    }
}

impl Model for Median {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        Ok(grade_by(class, std::f64::consts::FRAC_PI_2.sqrt(), |reviews| median(shares(reviews))))
    }
}
