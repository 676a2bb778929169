//! The forms of the model, and its priors.

use bayes_core::Nuts;
use gradus_core::SettingError;
use serde::{Deserialize, Serialize};

/// Which density is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// As published. It diverges, its grades huddle at the teacher's mean, and it needs two different known grades.
    Paper,
    /// The teacher's own density counts once, correlations are bounded, and those with the teacher are positive.
    #[default]
    Repaired,
    /// Repaired, with the graders' means, spreads and correlations drawn from populations that are learned too. Two
    /// students' correlation is the product of theirs with the teacher, so each grade counts once.
    Pooled,
}

/// Unchecked settings. The priors are the paper's, on 0..10; every class is moved onto that scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BivariateSettings {
    /// Which density.
    pub form: Form,
    /// Eq. 17: the prior mean of a grader's mean. Default 5.
    pub mean_location: f64,
    /// Its prior standard deviation. Default 10.
    pub mean_sd: f64,
    /// x₀ of Eq. 16: the location of the Cauchy prior on a grader's spread. Default 0.
    pub spread_location: f64,
    /// γ: its scale. Default 0.25.
    pub spread_scale: f64,
    /// The least spread, unless the rounding of the marks sets a higher one. Default 0.1.
    ///
    /// Without a floor, one grader who gives everyone the same mark makes the posterior improper.
    pub min_spread: f64,
    /// η, the shape of the LKJ prior. Default 1.
    pub eta: f64,
    /// The bound on correlations, except in the paper's form. Default 0.95.
    pub max_correlation: f64,
    /// The sampler. By default four chains of 500 draws, after 500 of warm-up.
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

impl BivariateSettings {
    /// Says which setting, if any, is outside its range.
    pub fn check(self) -> Result<Bivariate, SettingError> {
        SettingError::require((self.mean_location + self.spread_location).is_finite(), "the locations", "finite")?;
        SettingError::require_positive([
            ("mean_sd", self.mean_sd),
            ("spread_scale", self.spread_scale),
            ("min_spread", self.min_spread),
            ("eta", self.eta),
            ("max_correlation", self.max_correlation),
        ])?;
        SettingError::require(self.max_correlation <= 1.0, "max_correlation", "at most 1")?;
        self.nuts.check().map_err(SettingError::new)?;
        Ok(Bivariate { settings: self })
    }
}

/// The model with checked settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bivariate {
    pub(crate) settings: BivariateSettings,
}

impl From<Form> for Bivariate {
    fn from(form: Form) -> Self {
        Self { settings: BivariateSettings { form, ..BivariateSettings::default() } }
    }
}
