//! The covariance of two essays' grades: a weighted sum of eight simple kernels.

use serde::{Deserialize, Serialize};

use crate::features::Features;
use crate::positional::saved_as_vector;
use crate::statistics::Standardiser;
use crate::vector::dot;

/// 2ℓ² of the radial basis function on the prior score, for a length ℓ of 1.2 standard deviations. Chosen by hand.
const PRIOR_SCORE_BANDWIDTH: f64 = 2.9;
/// 2ℓ² of the radial basis function on the features: the mean squared distance between two essays' z-scores.
const FEATURE_BANDWIDTH: f64 = 2.0 * Features::LEN as f64;

/// An essay as the Gaussian processes see it, apart from its wording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Point {
    #[serde(rename = "features")]
    pub z_scores: Features,
    /// The weighted sum of the z-scores.
    #[serde(rename = "guess")]
    pub prior_score: f64,
}

impl Point {
    /// Standardises an essay's features, and sums them by `weights`.
    pub fn new(features: &Features, standardisers: &[Standardiser; Features::LEN], weights: &Features) -> Self {
        let z_scores = features.z_scores(standardisers);
        Self { z_scores, prior_score: dot(&weights.to_array(), &z_scores.to_array()) }
    }
}

/// One number for each simple kernel: its value between two essays, or its weight in the sum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KernelTerms {
    /// Always 1: a shift of all grades.
    pub constant: f64,
    /// The product of the prior scores: another slope on the prior score.
    pub prior_score_linear: f64,
    /// The dot product of the z-scores: other weights for the features.
    pub features_linear: f64,
    /// The dot product of the z-scores of LSA and PLSA alone.
    pub topics_linear: f64,
    /// A radial basis function of the prior scores: a curve in place of a line.
    pub prior_score_rbf: f64,
    /// A radial basis function of the z-scores: similar essays get similar grades.
    pub features_rbf: f64,
    /// The TF-IDF cosine of words and bigrams.
    pub word_cosine: f64,
    /// The TF-IDF cosine of character n-grams.
    pub character_cosine: f64,
}

saved_as_vector!(KernelTerms {
    constant,
    prior_score_linear,
    features_linear,
    topics_linear,
    prior_score_rbf,
    features_rbf,
    word_cosine,
    character_cosine,
});

impl KernelTerms {
    /// The simple kernels between two essays, given the cosines of their wording.
    pub fn between(left: &Point, right: &Point, word_cosine: f64, character_cosine: f64) -> Self {
        let left_z = left.z_scores.to_array();
        let right_z = right.z_scores.to_array();
        let squared_distance: f64 = left_z.iter().zip(&right_z).map(|(x, y)| (x - y) * (x - y)).sum();
        let lsa_product = left.z_scores.lsa_score * right.z_scores.lsa_score;
        let plsa_product = left.z_scores.plsa_score * right.z_scores.plsa_score;
        Self {
            constant: 1.0,
            prior_score_linear: left.prior_score * right.prior_score,
            features_linear: dot(&left_z, &right_z),
            topics_linear: lsa_product + plsa_product,
            prior_score_rbf: (-(left.prior_score - right.prior_score).powi(2) / PRIOR_SCORE_BANDWIDTH).exp(),
            features_rbf: (-squared_distance / FEATURE_BANDWIDTH).exp(),
            word_cosine,
            character_cosine,
        }
    }

    /// The simple kernels between an essay and itself.
    pub fn with_itself(point: &Point) -> Self {
        Self::between(point, point, 1.0, 1.0)
    }
}

/// A covariance function of standardised grades, up to a common factor that each process learns.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Kernel {
    pub weights: KernelTerms,
    /// The variance of the teacher's own noise.
    #[serde(rename = "noise")]
    pub noise_variance: f64,
}

impl Kernel {
    /// The covariance of two essays' grades, without the noise.
    pub fn covariance(&self, terms: &KernelTerms) -> f64 {
        dot(&self.weights.to_array(), &terms.to_array())
    }
}
