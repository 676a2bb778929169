//! The priors, and how the posterior is computed.

use bayes_core::Nuts;
use gradus_core::SettingError;
use serde::{Deserialize, Serialize};

/// How the posterior is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// The Gaussian path from 5,000 reviews on, if they pin down the noise; otherwise NUTS.
    #[default]
    Auto,
    /// NUTS, whatever the size.
    Nuts,
    /// The Gaussian posterior given the most probable noise. It ignores the doubt about the noise.
    Gaussian,
}

/// Unchecked settings. The priors are the authors', on 0..10; every class is moved onto that scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pg1Settings {
    /// μ₀ of Eq. 11: the prior mean of a true grade. Default 5.
    pub grade_mean: f64,
    /// The prior standard deviation of a true grade. Default 10.
    pub grade_sd: f64,
    /// The prior standard deviation of a grader's bias (Eq. 10). Default 1.
    pub bias_sd: f64,
    /// α₀ of Eq. 12: the shape of the inverse gamma prior on the noise's variance. Default 0.01.
    pub noise_shape: f64,
    /// β₀: its scale. Default 0.01.
    pub noise_scale: f64,
    /// Which computation runs.
    pub method: Method,
    /// The sampler.
    pub nuts: Nuts,
}

impl Default for Pg1Settings {
    fn default() -> Self {
        let (method, nuts) = Default::default();
        Self { grade_mean: 5.0, grade_sd: 10.0, bias_sd: 1.0, noise_shape: 0.01, noise_scale: 0.01, method, nuts }
    }
}

impl Pg1Settings {
    /// Says which setting, if any, is outside its range.
    pub fn check(self) -> Result<Pg1, SettingError> {
        SettingError::require(self.grade_mean.is_finite(), "grade_mean", "finite")?;
        SettingError::require_positive([
            ("grade_sd", self.grade_sd),
            ("bias_sd", self.bias_sd),
            ("noise_shape", self.noise_shape),
            ("noise_scale", self.noise_scale),
        ])?;
        self.nuts.check().map_err(SettingError::new)?;
        Ok(Pg1 { settings: self })
    }
}

/// The model with checked settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pg1 {
    pub(crate) settings: Pg1Settings,
}
