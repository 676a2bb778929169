//! What a fit holds.

use bayes_core::ChainState;
use gradus_core::{Fit, FormatVersion, Grades, Scale};
use serde::{Deserialize, Serialize};

use crate::settings::{Method, Pg1Settings};

/// The result of fitting [`Pg1`](crate::Pg1): the grades, the graders' biases and the noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pg1Fit {
    pub(crate) format: FormatVersion<1>,
    pub(crate) settings: Pg1Settings,
    pub(crate) seed: u64,
    pub(crate) method: Method,
    pub(crate) grades: Grades,
    pub(crate) noise_variance: f64,
    /// Where the chains ended, for a refit to start from. Empty after the Gaussian path.
    pub(crate) states: Vec<ChainState>,
}

impl Pg1Fit {
    /// The computation that ran: never [`Method::Auto`].
    pub fn method(&self) -> Method {
        self.method
    }

    /// σ², the variance of a review about the true grade plus its grader's bias, in squared points on 0..10.
    pub fn noise_variance(&self) -> f64 {
        self.noise_variance
    }

    /// σ, in points of the scale on which the peers mark an assignment.
    pub fn noise_sd(&self, assignment: &str) -> Option<f64> {
        let scale = self.grades.roster().find_scales(assignment)?.peer;
        Some(self.noise_variance.sqrt() * scale.range() / Scale::TEN.range())
    }
}

impl Fit for Pg1Fit {
    fn grades(&self) -> &Grades {
        &self.grades
    }
}
