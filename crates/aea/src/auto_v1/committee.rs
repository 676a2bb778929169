//! Gaussian processes that are averaged by their posterior probabilities.

use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, KernelTerms};
use crate::positional::saved_as_tuple;
use crate::prediction::Predictive;
use crate::vector::dot;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Committee {
    members: Vec<Member>,
}

#[derive(Clone, Debug)]
struct Member {
    weight: f64,
    process: GaussianProcess,
}

saved_as_tuple!(Member { weight, process });

/// The targets y have the covariance s·K, where K is the kernel matrix with the noise on its diagonal.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct GaussianProcess {
    kernel: Kernel,
    /// K⁻¹ y
    alpha: Vec<f64>,
    /// The rows of L⁻¹ up to the diagonal, where K = L Lᵀ.
    #[serde(rename = "whitener")]
    inverse_cholesky: Vec<Vec<f64>>,
    /// The posterior mean of s.
    #[serde(rename = "scale")]
    common_factor: f64,
}

impl GaussianProcess {
    fn predict(&self, with_scored: &[KernelTerms], with_itself: &KernelTerms) -> Predictive {
        let covariances: Vec<f64> = with_scored.iter().map(|terms| self.kernel.covariance(terms)).collect();
        let prior_variance = self.kernel.covariance(with_itself);
        let explained_variance: f64 = self.inverse_cholesky.iter().map(|row| dot(row, &covariances).powi(2)).sum();
        Predictive {
            mean: dot(&self.alpha, &covariances),
            model_variance: self.common_factor * (prior_variance - explained_variance).max(0.0),
            noise_variance: self.common_factor * self.kernel.noise_variance,
        }
    }
}

impl Committee {
    /// The departure from the prior mean, from an essay's kernel terms with each scored essay and with itself.
    pub fn predict(&self, with_scored: &[KernelTerms], with_itself: &KernelTerms) -> Predictive {
        let weighted = |member: &Member| (member.weight, member.process.predict(with_scored, with_itself));
        Predictive::mixture(&self.members.iter().map(weighted).collect::<Vec<_>>())
    }
}
