//! The priors, and how the posterior is computed.

use bayes_core::Nuts;
use serde::{Deserialize, Serialize};

/// How the posterior is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// The Gaussian path from 5,000 reviews on, if they pin down the noise; otherwise NUTS.
    #[default]
    Auto,
    /// The No-U-Turn sampler, whatever the size of the class.
    Nuts,
    /// The Gaussian posterior given the most probable noise variance. It ignores the uncertainty of that variance.
    Gaussian,
}

/// The settings of [`Pg1`](crate::Pg1). Change the defaults, and [`check`](Self::check) gives the model.
///
/// The default priors are those of section 3.2.1 of the paper, in points on 0..10. Every class is moved onto that
/// scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pg1Settings {
    /// μ₀ of Eq. 11: the prior mean of a true grade. Default 5.
    pub grade_mean: f64,
    /// γ₀ of Eq. 11, as the authors ran it: the prior standard deviation of a true grade. Default 10.
    pub grade_sd: f64,
    /// The prior standard deviation of a grader's bias (Eq. 10). Default 1.
    pub bias_sd: f64,
    /// α₀ of Eq. 12: the shape of the inverse gamma prior on the noise's variance. Default 0.01.
    pub noise_shape: f64,
    /// β₀ of Eq. 12: the scale of the inverse gamma prior on the noise's variance. Default 0.01.
    pub noise_scale: f64,
    /// How the posterior is computed.
    pub method: Method,
    /// The sampler's settings, for when NUTS runs.
    pub nuts: Nuts,
}

impl Default for Pg1Settings {
    fn default() -> Self {
        Self {
            grade_mean: 5.0,
            grade_sd: 10.0,
            bias_sd: 1.0,
            noise_shape: 0.01,
            noise_scale: 0.01,
            method: Method::default(),
            nuts: Nuts::default(),
        }
    }
}
