//! The forms of the model, and its priors.

use bayes_core::Nuts;
use serde::{Deserialize, Serialize};

/// Which density is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// The model as published. Its sampler diverges, its grades huddle at the teacher's mean, and it needs two
    /// different known grades.
    Paper,
    /// The published model with three repairs: the teacher's own density counts once, correlations are bounded, and
    /// those with the teacher are positive.
    #[default]
    Repaired,
    /// The repaired model, with the graders' means, spreads and correlations drawn from populations that are learned
    /// too. Two students' correlation is the product of theirs with the teacher, so each grade counts once.
    Pooled,
}

/// The settings of [`Bivariate`](crate::Bivariate). Change the defaults, and [`check`](Self::check) gives the model.
///
/// The default priors are those of section 3.2.1 of the paper, in points on 0..10. Every class is moved onto that
/// scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BivariateSettings {
    /// Which density is sampled.
    pub form: Form,
    /// The prior mean of a grader's mean mark (Eq. 17). Default 5.
    pub mean_location: f64,
    /// The prior standard deviation of a grader's mean mark (Eq. 17). Default 10.
    pub mean_sd: f64,
    /// x₀ of Eq. 16: the location of the Cauchy prior on a grader's spread. Default 0.
    pub spread_location: f64,
    /// γ of Eq. 16: the scale of the Cauchy prior on a grader's spread. Default 0.25.
    pub spread_scale: f64,
    /// The least spread of a grader, unless the rounding of the marks sets a higher one. Default 0.1, chosen by hand.
    ///
    /// Without a floor, one grader who gives everyone the same mark makes the posterior improper.
    pub min_spread: f64,
    /// η, the shape of the LKJ prior on each correlation. Default 1, which is uniform.
    pub eta: f64,
    /// The bound on the size of a correlation, except in the paper's form. Default 0.95, chosen by hand: it keeps the
    /// sampler off the density's spikes at ±1.
    pub max_correlation: f64,
    /// The sampler's settings. By default four chains of 500 draws, after 500 of warm-up.
    pub nuts: Nuts,
}

impl Default for BivariateSettings {
    fn default() -> Self {
        Self {
            form: Form::default(),
            mean_location: 5.0,
            mean_sd: 10.0,
            spread_location: 0.0,
            spread_scale: 0.25,
            min_spread: 0.1,
            eta: 1.0,
            max_correlation: 0.95,
            nuts: Nuts::new(4, 500, 500),
        }
    }
}
