//! Bayesian model averaging over four Gaussian processes, each of which stands for one kind of teacher.
//!
//! The kernels and their prior probabilities were chosen by hand on the three sets of essays in
//! `docs/essay-methods.md`, and on invented essays. No command fits them; `cargo xtask essays DIR --beyond` measures
//! the result.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, KernelTerms};
use super::process::{GaussianProcess, Predictive, ProcessFit};
use crate::positional::saved_as_tuple;
use crate::vector::add_scaled;

/// One way in which a teacher's grades may depart from the prior score.
struct Hypothesis {
    prior_probability: f64,
    kernel: Kernel,
}

/// The teacher grades as most do.
const TYPICAL_TEACHER: Hypothesis = Hypothesis {
    prior_probability: 0.85,
    kernel: Kernel {
        weights: KernelTerms {
            constant: 1.0,
            prior_score_linear: 0.02,
            features_linear: 0.001,
            topics_linear: 0.0,
            prior_score_rbf: 0.3,
            features_rbf: 0.2,
            word_cosine: 0.1,
            character_cosine: 0.17,
        },
        noise_variance: 0.55,
    },
};

/// The teacher weighs the features otherwise.
const WEIGHS_FEATURES_OTHERWISE: Hypothesis = Hypothesis {
    prior_probability: 0.05,
    kernel: Kernel {
        weights: KernelTerms {
            constant: 1.0,
            prior_score_linear: 0.4,
            features_linear: 0.02,
            topics_linear: 0.0,
            prior_score_rbf: 0.1,
            features_rbf: 0.2,
            word_cosine: 0.2,
            character_cosine: 0.2,
        },
        noise_variance: 0.45,
    },
};

/// The teacher grades by similarity to the material, as LSA and PLSA assume.
const GRADES_BY_THE_MATERIAL: Hypothesis = Hypothesis {
    prior_probability: 0.05,
    kernel: Kernel {
        weights: KernelTerms {
            constant: 1.0,
            prior_score_linear: 0.4,
            features_linear: 0.001,
            topics_linear: 0.4,
            prior_score_rbf: 0.1,
            features_rbf: 0.05,
            word_cosine: 0.05,
            character_cosine: 0.05,
        },
        noise_variance: 0.45,
    },
};

/// The teacher looks for certain words.
const LOOKS_FOR_KEYWORDS: Hypothesis = Hypothesis {
    prior_probability: 0.05,
    kernel: Kernel {
        weights: KernelTerms {
            constant: 1.0,
            prior_score_linear: 0.4,
            features_linear: 0.003,
            topics_linear: 0.0,
            prior_score_rbf: 0.1,
            features_rbf: 0.1,
            word_cosine: 2.5,
            character_cosine: 2.5,
        },
        noise_variance: 0.3,
    },
};

const HYPOTHESES: [Hypothesis; 4] =
    [TYPICAL_TEACHER, WEIGHS_FEATURES_OTHERWISE, GRADES_BY_THE_MATERIAL, LOOKS_FOR_KEYWORDS];

/// The posterior probability under which a process is left out. Chosen by hand: it would cost time and change little.
const MIN_POSTERIOR_PROBABILITY: f64 = 1e-3;

/// The processes that explain the scored essays, each with its weight. They predict the departure from a prior mean.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Committee {
    members: Vec<Member>,
}

#[derive(Clone, Debug)]
struct Member {
    /// The posterior probability of the process among those that are kept.
    weight: f64,
    process: GaussianProcess,
}
saved_as_tuple!(Member { weight, process });

/// A committee, with its predictions of the scored essays.
pub(super) struct CommitteeFit {
    pub committee: Committee,
    /// Each target as it is predicted from the other ones, with its prior mean.
    pub leave_one_out: Vec<f64>,
}

impl Committee {
    /// Fits each hypothesis to the targets less their prior means. `terms[i][j]` is between scored essays i and j.
    ///
    /// `None` if a kernel matrix is not positive definite.
    pub fn fit(terms: &[Vec<KernelTerms>], targets: &[f64], prior_means: &[f64]) -> Option<CommitteeFit> {
        let residuals: Vec<f64> = targets.iter().zip(prior_means).map(|(target, mean)| target - mean).collect();
        let fits = HYPOTHESES.par_iter().map(|hypothesis| GaussianProcess::fit(hypothesis.kernel, terms, &residuals));
        let fits: Vec<ProcessFit> = fits.collect::<Option<_>>()?;

        let odds = posterior_odds(&fits);
        tracing::debug!(?odds, "the committee");
        let min_odds = MIN_POSTERIOR_PROBABILITY * odds.iter().sum::<f64>();
        let kept_odds: f64 = odds.iter().filter(|&&odds| odds >= min_odds).sum();

        let mut members = Vec::new();
        let mut leave_one_out = prior_means.to_vec();
        for (fit, odds) in fits.into_iter().zip(odds) {
            if odds >= min_odds {
                let weight = odds / kept_odds;
                add_scaled(&mut leave_one_out, weight, &fit.leave_one_out);
                members.push(Member { weight, process: fit.process });
            }
        }
        Some(CommitteeFit { committee: Self { members }, leave_one_out })
    }

    /// The mixture of the members' predictions, from an essay's kernel terms with each scored essay and with itself.
    ///
    /// Disagreement among the members adds to the model's variance.
    pub fn predict(&self, with_scored: &[KernelTerms], with_itself: &KernelTerms) -> Predictive {
        let predictions: Vec<Predictive> =
            self.members.iter().map(|member| member.process.predict(with_scored, with_itself)).collect();
        let weighted_mean = |quantity: &dyn Fn(&Predictive) -> f64| -> f64 {
            self.members.iter().zip(&predictions).map(|(member, prediction)| member.weight * quantity(prediction)).sum()
        };
        let mean = weighted_mean(&|prediction| prediction.mean);
        Predictive {
            mean,
            model_variance: weighted_mean(&|prediction| prediction.model_variance + (prediction.mean - mean).powi(2)),
            noise_variance: weighted_mean(&|prediction| prediction.noise_variance),
        }
    }
}

/// Prior probability times evidence for each of [`HYPOTHESES`], up to a common factor that keeps them from
/// underflowing.
fn posterior_odds(fits: &[ProcessFit]) -> Vec<f64> {
    let max_ln_evidence = fits.iter().map(|fit| fit.ln_evidence).fold(f64::MIN, f64::max);
    let odds = |(fit, hypothesis): (&ProcessFit, Hypothesis)| {
        hypothesis.prior_probability * (fit.ln_evidence - max_ln_evidence).exp()
    };
    fits.iter().zip(HYPOTHESES).map(odds).collect()
}
